/* spmv and spmm: C = alpha op(A) B + beta C. A vector is a matrix with one column. */
#include "sparse/matrix/dispatch.h"
#include "sparse/ops/long_rows.h"
#include "sparse/ops/operations.h"

#include <math.h>

/* Columns per pass of the reference over A. A column-major or 16-bit B is first packed into
 * row-major order and the accumulator type, in narrower panels to limit memory. */
enum { PANEL_WIDTH = 128, PACKED_PANEL_WIDTH = 16 };

/* Columns first..first+width-1 of B, with a row stride of `stride` elements. */
typedef struct panel {
    int32_t first;
    int32_t width;
    int64_t stride;
    const void *elements;
} panel;

static assay_spmm spmv_to_spmm(const assay_spmv *args) {
    return (assay_spmm){args->type, args->a,         args->transpose, args->alpha, args->beta,
                        1,          ASSAY_ROW_MAJOR, args->x,         args->y};
}

static bool needs_packing(const assay_spmm *args) {
    return (args->layout == ASSAY_COLUMN_MAJOR && args->k > 1) ||
           assay_accumulator_type(args->type) != args->type;
}

static assay_status load_matrix(assay_problem *problem, assay_type type, bool transpose) {
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    const double alpha = assay_parameter_value(problem, "alpha")->real;
    const double beta = assay_parameter_value(problem, "beta")->real;
    ASSAY_TRY(operand_require_range(problem, type, alpha, beta));
    ASSAY_TRY(operand_apply_transpose(problem, transpose));
    return type == ASSAY_F16 ? operand_require_f16_results(problem, alpha, beta) : ASSAY_OK;
}

/* Declares the dense operands, whose pointers are at `b` and `c`, and sets the work. */
static void declare_dense(assay_problem *problem, const assay_spmm *args, const char *b_name,
                          const void *b, const char *c_name, const void *c) {
    const matrix *op = ((const matrix_operand *)problem->state)->op;
    const int64_t b_count = (int64_t)op->cols * args->k;
    const int64_t c_count = (int64_t)op->rows * args->k;
    const bool reads_c = assay_parameter_value(problem, "beta")->real != 0;
    assay_declare(problem, b_name, b, args->type, b_count, ASSAY_IN | ASSAY_WIDE);
    assay_declare(problem, c_name, c, args->type, c_count,
                  (reads_c ? ASSAY_IN_OUT : ASSAY_OUT) | ASSAY_ROUNDED);
    const int64_t elements = b_count + c_count * (reads_c ? 2 : 1);
    problem->bytes = get_csr_bytes(&args->a, args->type) +
                     (double)elements * (double)assay_type_size(args->type);
    problem->flops = 2.0 * args->a.nnz * args->k;
}

assay_status spmv_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_spmv *args = problem->args;
    args->type = get_element_type(problem);
    args->transpose = assay_parameter_value(problem, "transpose")->integer;
    ASSAY_TRY(load_matrix(problem, args->type, args->transpose));
    operand_declare(problem, &args->a, args->type, true);
    const assay_spmm product = spmv_to_spmm(args);
    declare_dense(problem, &product, "x", &args->x, "y", &args->y);
    return ASSAY_OK;
}

assay_status spmm_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_spmm *args = problem->args;
    matrix_operand *input = problem->state;
    args->type = get_element_type(problem);
    args->transpose = assay_parameter_value(problem, "transpose")->integer;
    args->k = (int32_t)assay_parameter_value(problem, "k")->integer;
    args->layout = assay_parameter_value(problem, "layout")->choice;
    ASSAY_TRY(load_matrix(problem, args->type, args->transpose));
    operand_declare(problem, &args->a, args->type, true);
    declare_dense(problem, args, "b", &args->b, "c", &args->c);
    if (!needs_packing(args)) {
        return ASSAY_OK;
    }
    const double row_bytes = fmin(args->k, PACKED_PANEL_WIDTH) *
                             (double)assay_type_size(assay_accumulator_type(args->type));
    return require_large_buffer(problem, &input->scratch, row_bytes * input->op->cols);
}

/* In the exact round alpha and beta keep all terms on one integer grid, so that the 24 bits of f32
 * are left for the sum. */
static void generate_matrix_and_scalars(assay_problem *problem, assay_type type, double *alpha,
                                        double *beta) {
    *beta = get_round_scalar(problem, "beta", -4);
    *alpha = get_round_scalar(problem, "alpha", *beta == 1 ? -1 : 2);
    operand_generate(problem, type);
}

void spmv_generate(assay_problem *problem) {
    assay_spmv *args = problem->args;
    const matrix_operand *input = problem->state;
    generate_matrix_and_scalars(problem, args->type, &args->alpha, &args->beta);
    plant_dominant_elements(problem, "x", args->type, input->op->cols);
}

void spmm_generate(assay_problem *problem) {
    assay_spmm *args = problem->args;
    const matrix_operand *input = problem->state;
    generate_matrix_and_scalars(problem, args->type, &args->alpha, &args->beta);
    plant_dominant_elements(problem, "b", args->type, (int64_t)input->op->cols * args->k);
}

static void pack_panel(const assay_spmm *args, const matrix_operand *input, int32_t first,
                       int32_t width) {
    const int64_t rows = input->op->cols;
#pragma omp for nowait
    for (int64_t row = 0; row < rows; row++) {
        for (int32_t j = 0; j < width; j++) {
            const int64_t index = get_dense_index(args->layout, rows, args->k, row, first + j);
            assay_store(assay_accumulator_type(args->type), input->scratch, row * width + j,
                        assay_load(args->type, args->b, index));
        }
    }
}

static panel get_panel(const assay_spmm *args, const matrix_operand *input, int32_t first) {
    const int32_t max_width = needs_packing(args) ? PACKED_PANEL_WIDTH : PANEL_WIDTH;
    const int32_t width = args->k - first < max_width ? args->k - first : max_width;
    if (!needs_packing(args)) {
        return (panel){first, width, args->k,
                       (const char *)args->b + assay_type_size(args->type) * first};
    }
    CALL_IN_PARALLEL((int64_t)input->op->cols * width, pack_panel(args, input, first, width));
    return (panel){first, width, width, input->scratch};
}

/* Computes one row of op(A) B within the panel, and the sums of the terms' magnitudes. It is
 * inlined to specialize the loops for a constant `type` and `width`. */
static inline __attribute__((always_inline)) void
accumulate_terms(assay_type type, int32_t width, const void *values, const matrix_operand *input,
                 const panel *b, int32_t row, double *restrict sums, double *restrict magnitudes) {
    for (int32_t j = 0; j < width; j++) {
        sums[j] = magnitudes[j] = 0;
    }
    for (int32_t i = input->op->offsets[row]; i < input->op->offsets[row + 1]; i++) {
        const double value = assay_load(type, values, operand_get_source_index(input, i));
        const int64_t start = input->op->columns[i] * b->stride;
#pragma omp simd
        for (int32_t j = 0; j < width; j++) {
            const double term =
                value * assay_load(assay_accumulator_type(type), b->elements, start + j);
            sums[j] += term;
            magnitudes[j] += fabs(term);
        }
    }
}

/* Counts the dominant terms of each element of a row with f32 sums, and sums the magnitudes of the
 * rest. */
static inline __attribute__((always_inline)) void
partition_terms(assay_type type, int32_t width, const void *values, const matrix_operand *input,
                const panel *b, int32_t row, const double *restrict magnitudes,
                double *restrict dominant_counts, double *restrict minor_magnitudes) {
    for (int32_t j = 0; j < width; j++) {
        dominant_counts[j] = minor_magnitudes[j] = 0;
    }
    for (int32_t i = input->op->offsets[row]; i < input->op->offsets[row + 1]; i++) {
        const double value = assay_load(type, values, operand_get_source_index(input, i));
        const float *elements = (const float *)b->elements + input->op->columns[i] * b->stride;
#pragma omp simd
        for (int32_t j = 0; j < width; j++) {
            const double term = fabs(value * elements[j]);
            const bool is_dominant = term > DOMINANT_FRACTION * magnitudes[j];
            dominant_counts[j] += is_dominant ? 1 : 0;
            minor_magnitudes[j] += is_dominant ? 0 : term;
        }
    }
}

/* The output for error bounds. */
typedef struct bound_output {
    void *elements; /* NULL in the exact round. */
    bool has_dominant_terms;
} bound_output;

/* The extra roundings are those of alpha or beta to the accumulator type, of adding beta C, and of
 * this reference to that type. Alpha also scales the underflow error. */
static inline __attribute__((always_inline)) void
multiply_rows_as(assay_type type, int32_t width, assay_spmm args, const matrix_operand *input,
                 const panel *b, range rows, bound_output bounds) {
    enum { EXTRA_ROUNDINGS = 3 };
    const assay_type sum_type = assay_accumulator_type(type);
    const matrix *op = input->op;
    double sums[PANEL_WIDTH];
    double magnitudes[PANEL_WIDTH];
    double dominant_counts[PANEL_WIDTH] = {0};
    double minor_magnitudes[PANEL_WIDTH] = {0};
    for (int32_t row = rows.first; row < rows.end; row++) {
        accumulate_terms(type, width, args.a.values, input, b, row, sums, magnitudes);
        const double length = op->offsets[row + 1] - op->offsets[row];
        const bool is_partitioned = bounds.has_dominant_terms && length > MAX_SHORT_ROW_LENGTH;
        if (is_partitioned) {
            partition_terms(type, width, args.a.values, input, b, row, magnitudes, dominant_counts,
                            minor_magnitudes);
        }
        const double terms = length + EXTRA_ROUNDINGS;
        const double underflow = fmax(1, fabs(args.alpha)) * assay_sum_bound(sum_type, terms, 0);
        for (int32_t j = 0; j < width; j++) {
            const int64_t index = get_dense_index(args.layout, op->rows, args.k, row, b->first + j);
            const double scaled_c =
                args.beta == 0 ? 0 : args.beta * assay_load(type, args.c, index);
            const double magnitude = fabs(args.alpha) * magnitudes[j] + fabs(scaled_c);
            double bound = assay_sum_bound(sum_type, terms, magnitude);
            if (is_partitioned) {
                const term_partition partition = {length, magnitude, dominant_counts[j],
                                                  fabs(args.alpha) * minor_magnitudes[j]};
                bound = get_dominant_sum_bound(partition, EXTRA_ROUNDINGS);
            }
            assay_store_result(type, args.c, bounds.elements, index,
                               args.alpha * sums[j] + scaled_c, bound + underflow);
        }
    }
}

WIDE_VECTORS static void multiply_rows(const assay_spmm *args, const matrix_operand *input, panel b,
                                       range rows, bound_output bounds) {
    if (b.width > 1 || assay_accumulator_type(args->type) != args->type) {
        CALL_WITH_CONSTANT_TYPE(args->type, multiply_rows_as, b.width, *args, input, &b, rows,
                                bounds);
    } else if (args->type == ASSAY_F32) {
        multiply_rows_as(ASSAY_F32, 1, *args, input, &b, rows, bounds);
    } else {
        multiply_rows_as(ASSAY_F64, 1, *args, input, &b, rows, bounds);
    }
}

static void compute_product(const assay_problem *problem, const assay_spmm *args, void *bounds) {
    const matrix_operand *input = problem->state;
    const bound_output output = {bounds, uses_dominant_terms(problem, args->type)};
    const matrix *op = input->op;
    for (int32_t first = 0; first < args->k;) {
        const panel b = get_panel(args, input, first);
        CALL_IN_PARALLEL(
            ((int64_t)op->nnz + op->rows) * b.width,
            multiply_rows(args, input, b, get_thread_rows(op->offsets, op->rows), output));
        first += b.width;
    }
}

void spmv_reference(const assay_problem *problem, const void *bounds) {
    const assay_spmm product = spmv_to_spmm(problem->args);
    compute_product(problem, &product, bounds ? ((const assay_spmv *)bounds)->y : NULL);
}

void spmm_reference(const assay_problem *problem, const void *bounds) {
    compute_product(problem, problem->args, bounds ? ((const assay_spmm *)bounds)->c : NULL);
}
