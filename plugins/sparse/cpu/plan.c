#include "sparse/cpu/plan.h"

#include "sparse/matrix/indices.h"

/* The work, in elements, from which threads are faster, including their wake-up latency. */
enum { MIN_PARALLEL_WORK = 1 << 17 };

void plan_threads(assay_call *call, double work) {
    cpu_plan *state = call->state;
    state->is_parallel =
        *(const bool *)call->data && work >= MIN_PARALLEL_WORK && omp_get_max_threads() > 1;
}

assay_status allocate_indices(assay_call *call, int32_t **indices, int64_t count) {
    return assay_allocate(call, indices, sizeof(int32_t) * count);
}

assay_status allocate_groups(assay_call *call, const int32_t *keys, int32_t count, int32_t groups,
                             int32_t **offsets, int32_t **order) {
    int32_t *cursors = NULL;
    ASSAY_TRY(allocate_indices(call, offsets, groups + 1));
    ASSAY_TRY(allocate_indices(call, order, count));
    ASSAY_TRY(allocate_indices(call, &cursors, groups));
    group_by_key(keys, count, groups, *offsets, cursors, *order);
    assay_release(call, cursors);
    return ASSAY_OK;
}

assay_status gather_entries(assay_call *call, assay_type type, const int32_t *columns,
                            const void *values, const int32_t *sources, assay_csr *result) {
    int32_t *new_columns = NULL;
    void *new_values = NULL;
    ASSAY_TRY(allocate_indices(call, &new_columns, result->nnz));
    ASSAY_TRY(assay_allocate(call, &new_values, assay_type_size(type) * result->nnz));
    gather_elements(new_columns, columns, sizeof(int32_t), sources, result->nnz);
    gather_elements(new_values, values, assay_type_size(type), sources, result->nnz);
    assay_release(call, sources);
    result->columns = new_columns;
    result->values = new_values;
    return ASSAY_OK;
}

assay_status plan_transpose(assay_call *call, assay_type type, const assay_csr *a, bool transpose) {
    cpu_plan *state = call->state;
    state->op = *a;
    if (!transpose) {
        return ASSAY_OK;
    }
    int32_t *offsets = NULL;
    int32_t *sources = NULL;
    int32_t *rows = NULL;
    ASSAY_TRY(allocate_groups(call, a->columns, a->nnz, a->cols, &offsets, &sources));
    ASSAY_TRY(allocate_indices(call, &rows, a->nnz));
    expand_offsets(a->offsets, a->rows, rows);
    state->op = (assay_csr){a->cols, a->rows, a->nnz, offsets};
    ASSAY_TRY(gather_entries(call, type, rows, a->values, sources, &state->op));
    assay_release(call, rows);
    return ASSAY_OK;
}
