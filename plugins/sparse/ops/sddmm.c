/* sddmm: the elements of X Y^T at the entries of a sparse matrix. */
#include "sparse/matrix/dispatch.h"
#include "sparse/ops/long_rows.h"
#include "sparse/ops/operations.h"

#include <math.h>

assay_status sddmm_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_sddmm *args = problem->args;
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    *args = (assay_sddmm){get_element_type(problem), a->rows, a->cols, a->nnz,
                          (int32_t)assay_parameter_value(problem, "k")->integer};
    const uint32_t structure = ASSAY_IN | ASSAY_CUSTOM | ASSAY_CONSTANT;
    const int64_t x_count = (int64_t)a->rows * args->k;
    const int64_t y_count = (int64_t)a->cols * args->k;
    assay_declare(problem, "offsets", &args->offsets, ASSAY_I32, (int64_t)a->rows + 1, structure);
    assay_declare(problem, "columns", &args->columns, ASSAY_I32, a->nnz, structure);
    assay_declare(problem, "x", &args->x, args->type, x_count, ASSAY_IN | ASSAY_WIDE);
    assay_declare(problem, "y", &args->y, args->type, y_count, ASSAY_IN);
    assay_declare(problem, "values", &args->values, args->type, a->nnz, ASSAY_OUT | ASSAY_ROUNDED);
    problem->bytes = get_csr_bytes(&(assay_csr){.rows = a->rows, .nnz = a->nnz}, args->type) +
                     (double)(x_count + y_count) * (double)assay_type_size(args->type);
    problem->flops = 2.0 * a->nnz * args->k;
    return ASSAY_OK;
}

void sddmm_generate(assay_problem *problem) {
    const assay_sddmm *args = problem->args;
    operand_generate_structure(problem);
    if (uses_integer_terms(problem, args->type, args->k)) {
        replace_with_integers(problem, "x", args->type, (int64_t)args->rows * args->k);
        replace_with_integers(problem, "y", args->type, (int64_t)args->cols * args->k);
    }
}

/* Inlined to specialize the loop for a constant `type`. */
static inline __attribute__((always_inline)) void
sample_products_as(assay_type type, const assay_sddmm *args, void *bounds, bool is_exact) {
    const row_partition partition = get_thread_partition(args->offsets, args->rows);
    int32_t row = partition.rows.first;
    for (int32_t entry = partition.entries.first; entry < partition.entries.end; entry++) {
        row = find_entry_row(args->offsets, row, entry);
        const int64_t column = args->columns[entry];
        double sum = 0;
        double magnitude = 0;
#pragma omp simd reduction(+ : sum, magnitude)
        for (int64_t j = 0; j < args->k; j++) {
            const double term = assay_load(type, args->x, (int64_t)row * args->k + j) *
                                assay_load(type, args->y, column * args->k + j);
            sum += term;
            magnitude += fabs(term);
        }
        const double bound = assay_sum_bound(assay_accumulator_type(type), args->k, magnitude);
        assay_store_result(type, args->values, bounds, entry, sum, is_exact ? 0 : bound);
    }
}

WIDE_VECTORS static void sample_products(const assay_sddmm *args, void *bounds, bool is_exact) {
    CALL_WITH_CONSTANT_TYPE(args->type, sample_products_as, args, bounds, is_exact);
}

void sddmm_reference(const assay_problem *problem, const void *bounds) {
    const assay_sddmm *args = problem->args;
    CALL_IN_PARALLEL((int64_t)args->nnz * args->k,
                     sample_products(args, bounds ? ((const assay_sddmm *)bounds)->values : NULL,
                                     uses_integer_terms(problem, args->type, args->k)));
}
