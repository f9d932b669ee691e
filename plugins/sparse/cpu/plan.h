/* The analysis that the CPU implementations do in setup. */
#ifndef SPARSE_CPU_PLAN_H
#define SPARSE_CPU_PLAN_H

#include "sparse/matrix/partition.h"

#include <assay/sparse.h>

typedef enum solve_method { BY_ROWS, BY_LEVELS, SPECULATIVE, BY_BLOCKS } solve_method;

/* The state of an implementation. */
typedef struct cpu_plan {
    bool is_parallel;
    assay_csr op;  /* op(A). For a solve by levels, its rows are in the order of `order`. */
    void *carries; /* Products: k sums for each thread, of a row that a later thread ends. */

    /* csr2csc and spgemm: for each thread, one element for each column. */
    int32_t *column_indices;
    void *column_sums;

    solve_method method;

    /* A solve by levels. A stage is one wide level, or a run of narrow ones for a single thread. */
    const int32_t *order; /* The unknown that each row of `op` solves. */
    int32_t stage_count;
    int32_t *stage_ends;
    bool *stage_is_wide;

    /* A speculative solve. */
    int32_t bandwidth;  /* The maximum distance of an entry from the diagonal; at least 1. */
    bool *tail_changed; /* For each thread. */

    /* A solve by blocks. */
    int32_t block_rows;
    int32_t
        *splits; /* For each row, the boundary between the entries inside and outside its block. */
} cpu_plan;

assay_status allocate_indices(assay_call *call, int32_t **indices, int64_t count);

/* Groups `count` keys; *offsets and *order are as group_by_key gives them. */
assay_status allocate_groups(assay_call *call, const int32_t *keys, int32_t count, int32_t groups,
                             int32_t **offsets, int32_t **order);

/* Gathers the columns and values at the indices `sources` into `result`, and releases `sources`. */
assay_status gather_entries(assay_call *call, assay_type type, const int32_t *columns,
                            const void *values, const int32_t *sources, assay_csr *result);

/* Sets `is_parallel` if the implementation is cpu.openmp and `work`, in elements, is large enough.
 */
void plan_threads(assay_call *call, double work);

/* Sets `op`, transposing if asked to. */
assay_status plan_transpose(assay_call *call, assay_type type, const assay_csr *a, bool transpose);

/* A chunk has at least 2 * `bandwidth` rows. */
static inline int32_t count_chunks(const cpu_plan *state, int32_t threads) {
    const int32_t max_count = state->op.rows / 2 / state->bandwidth;
    return max_count < threads ? max_count : threads;
}

/* The row that is solved at `step`. The mapping is its own inverse. */
static inline int32_t get_row_at_step(const assay_csr *op, bool forward, int32_t step) {
    return forward ? step : op->rows - 1 - step;
}

/* The entries of a row of a triangle, without the diagonal. */
static inline range get_off_diagonal(const assay_csr *op, bool forward, int32_t row) {
    return (range){op->offsets[row] + !forward, op->offsets[row + 1] - forward};
}

/* Prepares the fastest `method`, and clears `is_parallel` if that is BY_ROWS. */
assay_status plan_solve(assay_call *call, assay_type type, bool forward);

#endif
