/* spgemm: C = A B, where B is A or its transpose. The reference is Gustavson's algorithm with a
 * dense accumulator for each thread. */
#include "sparse/ops/spgemm.h"

#include "sparse/matrix/sort.h"
#include "sparse/ops/long_rows.h"
#include "sparse/ops/operations.h"
#include "sparse/ops/view.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS_PER_TASK = 64, MAX_ACCUMULATOR_BYTES = 1 << 30 };

typedef struct column_sum {
    double sum;
    double magnitude;
    int32_t term_count;
} column_sum;

/* Column j of `a` selects row j + shift of `b`, cyclically. */
typedef struct factor_pair {
    assay_type type;
    assay_csr a;
    assay_csr b;
    int32_t shift;
} factor_pair;

/* One thread's part of the state. */
typedef struct row_accumulator {
    column_sum *sums;
    int32_t *columns;
} row_accumulator;

static row_accumulator get_thread_accumulator(const spgemm_state *state) {
    const int64_t first = (int64_t)omp_get_thread_num() * state->input.op->cols;
    return (row_accumulator){state->sums + first, state->touched_columns + first};
}

/* Lists the columns of a row of C, unsorted, and returns their count. */
static inline int32_t accumulate_row(const factor_pair *factors, int32_t row, bool has_values,
                                     row_accumulator accumulator) {
    const assay_csr a = factors->a;
    const assay_csr b = factors->b;
    int32_t length = 0;
    for (int32_t i = a.offsets[row]; i < a.offsets[row + 1]; i++) {
        const int32_t shifted = a.columns[i] + factors->shift;
        const int32_t inner = shifted < b.rows ? shifted : shifted - b.rows;
        const double factor = has_values ? load_element(factors->type, a.values, i) : 0;
        for (int32_t j = b.offsets[inner]; j < b.offsets[inner + 1]; j++) {
            column_sum *element = &accumulator.sums[b.columns[j]];
            if (element->term_count++ == 0) {
                accumulator.columns[length++] = b.columns[j];
            }
            if (has_values) {
                const double term = factor * load_element(factors->type, b.values, j);
                element->sum += term;
                element->magnitude += fabs(term);
            }
        }
    }
    return length;
}

/* Stops counting once *total exceeds the index range. `lengths` may be NULL. */
static void count_thread_entries(const spgemm_state *state, const factor_pair *factors,
                                 int32_t *lengths, int64_t *total) {
    const row_accumulator accumulator = get_thread_accumulator(state);
    int64_t known_total = 0;
#pragma omp for schedule(dynamic) nowait
    for (int64_t first = 0; first < factors->a.rows; first += ROWS_PER_TASK) {
        const int64_t end =
            first + ROWS_PER_TASK < factors->a.rows ? first + ROWS_PER_TASK : factors->a.rows;
        int64_t count = 0;
        for (int32_t row = (int32_t)first; row < end && known_total < INT32_MAX; row++) {
            const int32_t length = accumulate_row(factors, row, false, accumulator);
            for (int32_t i = 0; i < length; i++) {
                accumulator.sums[accumulator.columns[i]].term_count = 0;
            }
            if (lengths) {
                lengths[row] = length;
            }
            count += length;
        }
#pragma omp atomic capture
        known_total = *total += count;
    }
}

/* As CALL_IN_PARALLEL, on the threads that have an accumulator. */
#define CALL_ON_ACCUMULATORS(state, call)                           \
    do {                                                            \
        if ((state)->thread_count > 1) {                            \
            const int32_t thread_count = (state)->thread_count;     \
            _Pragma("omp parallel num_threads(thread_count)") call; \
        } else {                                                    \
            call;                                                   \
        }                                                           \
    } while (0)

static int64_t count_entries(const spgemm_state *state, const factor_pair *factors,
                             int32_t *lengths) {
    int64_t total = 0;
    CALL_ON_ACCUMULATORS(state, count_thread_entries(state, factors, lengths, &total));
    return total;
}

/* Returns the number of scalar products in A B, and sets `max_term_count`. */
static double count_products(spgemm_state *state) {
    const matrix *a = state->input.a;
    const int32_t *b_offsets = state->input.op->offsets;
    int64_t count = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t length = a->offsets[row + 1] - a->offsets[row];
        state->max_term_count = length > state->max_term_count ? length : state->max_term_count;
        for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
            count += b_offsets[a->columns[i] + 1] - b_offsets[a->columns[i]];
        }
    }
    return (double)count;
}

static assay_status allocate_accumulators(assay_problem *problem, double product_count) {
    spgemm_state *state = problem->state;
    const double width = state->input.op->cols + 1.0;
    const double affordable_count = fmax(1, MAX_ACCUMULATOR_BYTES / (width * sizeof(column_sum)));
    state->thread_count = product_count > PARALLEL_THRESHOLD
                              ? (int32_t)fmin(omp_get_max_threads(), affordable_count)
                              : 1;
    const double count = state->thread_count * width;
    ASSAY_TRY(require_lazy_buffer(problem, &state->touched_columns, count * sizeof(int32_t)));
    ASSAY_TRY(require_large_buffer(problem, &state->sums, count * sizeof(column_sum)));
    problem->services->set_bytes(state->sums, 0, (size_t)count * sizeof(column_sum));
    return ASSAY_OK;
}

/* Sets *nnz to the size of C, and *capacity to its greatest size in any round. */
static assay_status measure_result(assay_problem *problem, int64_t *nnz, int64_t *capacity) {
    spgemm_state *state = problem->state;
    const matrix *a = state->input.a;
    const matrix *b = state->input.op;
    factor_pair factors = {.a = {a->rows, a->cols, a->nnz, a->offsets, a->columns},
                           .b = {b->rows, b->cols, b->nnz, b->offsets, b->columns}};
    *nnz = count_entries(state, &factors, NULL);
    if (*nnz >= INT32_MAX) {
        return assay_skip(problem->reason,
                          "the product has too many entries: 32-bit indices allow at most %d",
                          INT32_MAX - 1);
    }
    factors.shift = b->rows > 1;
    const int64_t shifted_nnz = count_entries(state, &factors, NULL);
    const bool is_affordable = shifted_nnz <= 2 * *nnz && shifted_nnz < INT32_MAX;
    state->changed_shift = is_affordable ? factors.shift : 0;
    *capacity = is_affordable && shifted_nnz > *nnz ? shifted_nnz : *nnz;
    return ASSAY_OK;
}

static void declare_buffers(assay_problem *problem, int64_t capacity) {
    assay_spgemm *args = problem->args;
    const assay_type type = args->type;
    const matrix *b = ((const matrix_operand *)problem->state)->op;
    const uint32_t input = ASSAY_IN | ASSAY_CUSTOM;
    const uint32_t output = ASSAY_OUT | ASSAY_DYNAMIC;
    operand_declare(problem, &args->a, type, false);
    args->b = (assay_csr){b->rows, b->cols, b->nnz};
    assay_declare(problem, "b_offsets", &args->b.offsets, ASSAY_I32, (int64_t)b->rows + 1, input);
    assay_declare(problem, "b_columns", &args->b.columns, ASSAY_I32, b->nnz, input);
    assay_declare(problem, "b_values", &args->b.values, type, b->nnz, input | ASSAY_WIDE);
    assay_declare(problem, "c_offsets", &args->c_offsets, ASSAY_I32, (int64_t)args->a.rows + 1,
                  ASSAY_OUT);
    assay_declare(problem, "c_columns", &args->c_columns, ASSAY_I32, capacity, output);
    assay_declare(problem, "c_values", &args->c_values, type, capacity, output | ASSAY_ROUNDED);
}

assay_status spgemm_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_spgemm *args = problem->args;
    spgemm_state *state = problem->state;
    args->type = get_element_type(problem);
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    ASSAY_TRY(operand_require_range(problem, args->type, state->input.magnitude, 0));
    ASSAY_TRY(operand_apply_transpose(problem, state->input.a->rows != state->input.a->cols));
    const double product_count = count_products(state);
    assay_fact(problem, "products", product_count);
    ASSAY_TRY(allocate_accumulators(problem, product_count));
    int64_t nnz = 0;
    int64_t capacity = 0;
    ASSAY_TRY(measure_result(problem, &nnz, &capacity));
    assay_fact(problem, "result_nnz", (double)nnz);
    declare_buffers(problem, capacity);
    problem->bytes = get_csr_bytes(&args->a, args->type) + get_csr_bytes(&args->b, args->type) +
                     get_csr_bytes(&(assay_csr){args->a.rows, .nnz = (int32_t)nnz}, args->type);
    problem->flops = 2 * product_count;
    return ASSAY_OK;
}

static void generate_values(const assay_problem *problem, const char *name) {
    const assay_spgemm *args = problem->args;
    const spgemm_state *state = problem->state;
    const bool uses_integers = uses_integer_terms(problem, args->type, state->max_term_count);
    if (problem->round == ASSAY_ROUND_EXACT || uses_integers) {
        assay_fill(problem, name, 0, 0, args->a.nnz, assay_input(problem, name));
    }
    if (uses_integers) {
        replace_with_integers(problem, name, args->type, args->a.nnz);
    }
}

void spgemm_generate(assay_problem *problem) {
    const assay_spgemm *args = problem->args;
    const spgemm_state *state = problem->state;
    const matrix_operand *input = &state->input;
    matrix_view view = view_create_with_rotated_columns(problem, args->type);
    view_write_csr(&view, true, get_operand_arrays(problem));

    const csr_arrays b = {assay_input(problem, "b_offsets"), assay_input(problem, "b_columns"),
                          assay_input(problem, "b_values")};
    int32_t *b_rotation = input->sources ? &view.column_rotation : &view.rotation;
    if (is_changed_round(problem) && state->changed_shift > 0) {
        *b_rotation = (*b_rotation + state->changed_shift) % args->b.rows;
    }
    if (input->sources) {
        view_write_transpose(&view, input->op, input->sources, b);
    } else {
        view_write_csr(&view, true, b);
    }
    generate_values(problem, "values");
    generate_values(problem, "b_values");
}

static void write_thread_rows(const assay_problem *problem, const factor_pair *factors,
                              void *bounds) {
    const assay_spgemm *args = problem->args;
    const spgemm_state *state = problem->state;
    const bool is_exact = uses_integer_terms(problem, args->type, state->max_term_count);
    row_accumulator accumulator = get_thread_accumulator(state);
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
    for (int32_t row = 0; row < args->a.rows; row++) {
        accumulator.columns = args->c_columns + args->c_offsets[row];
        const int32_t length = accumulate_row(factors, row, true, accumulator);
        (void)sort_row(accumulator.columns, NULL, 0, length);
        for (int32_t i = args->c_offsets[row]; i < args->c_offsets[row + 1]; i++) {
            column_sum *element = &accumulator.sums[args->c_columns[i]];
            const double bound =
                is_exact ? 0 : assay_sum_bound(args->type, element->term_count, element->magnitude);
            assay_store_result(args->type, args->c_values, bounds, i, element->sum, bound);
            *element = (column_sum){0};
        }
    }
}

void spgemm_reference(const assay_problem *problem, const void *bounds) {
    const assay_spgemm *args = problem->args;
    const spgemm_state *state = problem->state;
    const factor_pair factors = {args->type, args->a, args->b};
    const int64_t nnz = count_entries(state, &factors, args->c_offsets + 1);
    lengths_to_offsets(args->c_offsets, args->a.rows);
    assay_set_output_count(problem, "c_columns", nnz);
    assay_set_output_count(problem, "c_values", nnz);
    void *value_bounds = bounds ? ((const assay_spgemm *)bounds)->c_values : NULL;
    CALL_ON_ACCUMULATORS(state, write_thread_rows(problem, &factors, value_bounds));
}

void spgemm_release(assay_problem *problem) {
    const spgemm_state *state = problem->state;
    free(state->sums);
    free(state->touched_columns);
    operand_release(problem);
}
