/* spsv: op(A) y = alpha x, for one triangle of the matrix with a generated dominant diagonal. */
#include "sparse/matrix/derive.h"
#include "sparse/ops/long_rows.h"
#include "sparse/ops/operations.h"

#include <math.h>

/* In the exact round neither a diagonal entry nor, in f32, half its product with the unknown
 * exceeds this, so that the right-hand side and every partial sum fit in 24 bits. */
static const double MAX_EXACT_DIAGONAL = 0x1p20;

/* An element of the solution and its error bound. */
typedef struct unknown {
    double value;
    double error;
} unknown;

/* A row of op(A): its off-diagonal entries and its diagonal entry. */
typedef struct equation {
    range off_diagonal;
    int32_t diagonal;
} equation;

static bool is_forward_solve(const assay_spsv *args) {
    return args->lower != args->transpose;
}

static equation get_equation(const assay_spsv *args, const matrix *op, int32_t row) {
    const int32_t first = op->offsets[row];
    const int32_t last = op->offsets[row + 1] - 1;
    return is_forward_solve(args) ? (equation){{first, last}, last}
                                  : (equation){{first + 1, last + 1}, first};
}

assay_status spsv_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_spsv *args = problem->args;
    matrix_operand *input = problem->state;
    args->type = get_element_type(problem);
    args->lower = strcmp(assay_parameter_value(problem, "triangle")->text, "lower") == 0;
    args->transpose = assay_parameter_value(problem, "transpose")->integer;
    ASSAY_TRY(operand_load(problem));
    const int32_t rows = input->a->rows;
    if (rows != input->a->cols) {
        operand_report_facts(problem);
        return assay_skip(problem->reason, "needs a square matrix, and this is %d x %d", rows,
                          input->a->cols);
    }
    ASSAY_TRY(matrix_extract_triangle(problem, input->a, args->lower, &input->triangle));
    input->a = &input->triangle;
    operand_report_facts(problem);
    const double alpha = assay_parameter_value(problem, "alpha")->real;
    ASSAY_TRY(operand_require_range(problem, args->type, 2 * (1 + fabs(alpha)), 0));
    ASSAY_TRY(operand_apply_transpose(problem, args->transpose));

    operand_declare(problem, &args->a, args->type, true);
    assay_declare(problem, "x", &args->x, args->type, rows, ASSAY_IN | ASSAY_CUSTOM | ASSAY_WIDE);
    assay_declare(problem, "y", &args->y, args->type, rows, ASSAY_OUT | ASSAY_ROUNDED);
    problem->bytes =
        get_csr_bytes(&args->a, args->type) + 2.0 * rows * (double)assay_type_size(args->type);
    problem->flops = 2.0 * args->a.nnz - rows;
    return require_large_buffer(problem, &input->scratch, (double)rows * sizeof(unknown));
}

/* The power of two above `diagonal`, or the largest one that keeps `row` exact. In the exact round
 * `scratch` holds the solution, in which an f32 element may have 13 bits. */
static double get_exact_diagonal(assay_type type, const matrix_operand *input, int32_t row,
                                 double diagonal) {
    const double unknown_value =
        type == ASSAY_F32 ? fabs(load_element(type, input->scratch, row)) : 0;
    const int32_t shift = unknown_value > 2 ? ilogb(unknown_value) : 0;
    return fmin(ldexp(2, ilogb(diagonal)), ldexp(MAX_EXACT_DIAGONAL, -shift));
}

/* Sets each diagonal entry above twice the absolute sum of the rest of its row of op(A). In the
 * exact round it is a power of two, so that both division and multiplication by the reciprocal are
 * exact. */
static void generate_diagonal(const assay_problem *problem, void *values) {
    const assay_spsv *args = problem->args;
    const matrix_operand *input = problem->state;
    const random_stream random = get_value_stream(problem);
#pragma omp parallel if (args->a.nnz > PARALLEL_THRESHOLD)
    {
        const range rows = get_thread_rows(input->op->offsets, args->a.rows);
        for (int32_t row = rows.first; row < rows.end; row++) {
            const equation entries = get_equation(args, input->op, row);
            double absolute_sum = 0;
            for (int32_t i = entries.off_diagonal.first; i < entries.off_diagonal.end; i++) {
                absolute_sum +=
                    fabs(load_element(args->type, values, operand_get_source_index(input, i)));
            }
            const int32_t position = operand_get_source_index(input, entries.diagonal);
            double diagonal =
                2 * absolute_sum + 1 + word_to_unit(random_get_word(random, position));
            if (problem->round == ASSAY_ROUND_EXACT) {
                diagonal = get_exact_diagonal(args->type, input, row, diagonal);
            }
            store_element(args->type, values, position, diagonal);
        }
    }
}

/* Sets x = op(A) y / alpha for the integer y in `scratch`, so every step of a solve is exact. */
static void generate_exact_rhs(const assay_problem *problem, const void *values, void *x) {
    const assay_spsv *args = problem->args;
    const matrix_operand *input = problem->state;
    const matrix *op = input->op;
    const void *solution = input->scratch;
#pragma omp parallel if (op->nnz > PARALLEL_THRESHOLD)
    {
        const range rows = get_thread_rows(op->offsets, op->rows);
        for (int32_t row = rows.first; row < rows.end; row++) {
            double sum = 0;
            for (int32_t i = op->offsets[row]; i < op->offsets[row + 1]; i++) {
                sum += load_element(args->type, values, operand_get_source_index(input, i)) *
                       load_element(args->type, solution, op->columns[i]);
            }
            store_element(args->type, x, row, args->alpha == 0 ? sum : sum / args->alpha);
        }
    }
}

/* Spaces NaNs evenly in x. Every second one has all bits set, like many solvers' sentinels. */
static void insert_nans(const assay_spsv *args, int64_t nan_count, void *x) {
    const size_t size = assay_type_size(args->type);
    const int64_t count = nan_count < args->a.rows ? nan_count : args->a.rows;
    for (int64_t i = 0; i < count; i++) {
        const int64_t row = (i + 1) * args->a.rows / (count + 1);
        store_element(args->type, x, row, NAN);
        if (i % 2 == 0) {
            memset((char *)x + size * row, UINT8_MAX, size);
        }
    }
}

void spsv_generate(assay_problem *problem) {
    assay_spsv *args = problem->args;
    args->alpha = get_round_scalar(problem, "alpha", 2);
    operand_generate(problem, args->type);
    void *values = assay_input(problem, "values");
    void *x = assay_input(problem, "x");
    const bool is_exact = values && problem->round == ASSAY_ROUND_EXACT;
    if (is_exact) {
        assay_fill(problem, "x", 0, 0, args->a.rows,
                   ((const matrix_operand *)problem->state)->scratch);
    }
    if (values) {
        generate_diagonal(problem, values);
    }
    if (is_exact) {
        generate_exact_rhs(problem, values, x);
        return;
    }
    assay_fill(problem, "x", 0, 0, args->a.rows, x);
    plant_dominant_elements(problem, "x", args->type, args->a.rows);
    const assay_value *nans = assay_parameter_value(problem, "nans");
    insert_nans(args, nans->text ? nans->integer : 0, x);
}

/* Partitions the terms a_ij y_j of an f32 row, each with the error that it inherits. `magnitude` is
 * their total, and the result is scaled by `reciprocal`. */
static term_partition partition_terms(const float *values, const matrix_operand *input,
                                      range entries, double magnitude, double reciprocal) {
    const unknown *solved = input->scratch;
    term_partition terms = {entries.end - entries.first, magnitude * reciprocal, 0, 0};
    for (int32_t i = entries.first; i < entries.end; i++) {
        const unknown other = solved[input->op->columns[i]];
        const double term =
            fabsf(values[operand_get_source_index(input, i)]) * (fabs(other.value) + other.error);
        const bool is_dominant = term > DOMINANT_FRACTION * magnitude;
        terms.dominant_count += is_dominant;
        terms.minor_magnitude += is_dominant ? 0 : term * reciprocal;
    }
    return terms;
}

/* y_i = (alpha x_i - sum of a_ij y_j) / a_ii. The error is that propagated from the y_j plus that
 * of one sum. The extra roundings are those of alpha, of a reciprocal, of entries scaled by it, and
 * of this reference to the type. */
static unknown solve_row(const assay_spsv *args, const matrix_operand *input, int32_t row,
                         bool has_dominant_terms) {
    enum { EXTRA_ROUNDINGS = 5 };
    const unknown *solved = input->scratch;
    const equation entries = get_equation(args, input->op, row);
    double residual = args->alpha * load_element(args->type, args->x, row);
    double magnitude = fabs(residual);
    double propagated_error = 0;
    for (int32_t i = entries.off_diagonal.first; i < entries.off_diagonal.end; i++) {
        const double value =
            load_element(args->type, args->a.values, operand_get_source_index(input, i));
        const unknown other = solved[input->op->columns[i]];
        residual -= value * other.value;
        magnitude += fabs(value * other.value);
        propagated_error += fabs(value) * other.error;
    }
    const double reciprocal = 1 / load_element(args->type, args->a.values,
                                               operand_get_source_index(input, entries.diagonal));
    const double length = entries.off_diagonal.end - entries.off_diagonal.first;
    const double terms = length + EXTRA_ROUNDINGS;
    double sum_error =
        assay_sum_bound(args->type, terms, (magnitude + propagated_error) * reciprocal);
    if (has_dominant_terms && length > MAX_SHORT_ROW_LENGTH) {
        sum_error =
            get_dominant_sum_bound(partition_terms(args->a.values, input, entries.off_diagonal,
                                                   magnitude + propagated_error, reciprocal),
                                   EXTRA_ROUNDINGS);
    }
    const double underflow = (1 + 2 * fabs(args->alpha)) * assay_sum_bound(args->type, terms, 0);
    return (unknown){residual * reciprocal, propagated_error * reciprocal + sum_error + underflow};
}

static void store_solution(const assay_spsv *args, const unknown *solved, void *errors) {
#pragma omp for nowait
    for (int32_t row = 0; row < args->a.rows; row++) {
        store_element(args->type, args->y, row, solved[row].value);
        if (errors) {
            store_element(args->type, errors, row,
                          isnan(solved[row].error) ? 0 : solved[row].error);
        }
    }
}

void spsv_reference(const assay_problem *problem, const void *bounds) {
    const assay_spsv args = *(const assay_spsv *)problem->args;
    const matrix_operand input = *(const matrix_operand *)problem->state;
    const bool has_dominant_terms = uses_dominant_terms(problem, args.type);
    void *errors = bounds ? ((const assay_spsv *)bounds)->y : NULL;
    unknown *solved = input.scratch;
    for (int32_t step = 0; step < args.a.rows; step++) {
        const int32_t row = is_forward_solve(&args) ? step : args.a.rows - 1 - step;
        solved[row] = solve_row(&args, &input, row, has_dominant_terms);
    }
    CALL_IN_PARALLEL(args.a.rows, store_solution(&args, solved, errors));
}
