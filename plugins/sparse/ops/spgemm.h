/* The state of spgemm. */
#ifndef SPARSE_OPS_SPGEMM_H
#define SPARSE_OPS_SPGEMM_H

#include "sparse/ops/operand.h"

typedef struct spgemm_state {
    matrix_operand input; /* Its `op` is B. */
    int32_t max_term_count;
    /* The changed round rotates B's rows by this many more than A's columns, which changes the
     * size of C. */
    int32_t changed_shift;
    int32_t thread_count;
    struct column_sum *sums;  /* For each thread and column of C; zero between rows. */
    int32_t *touched_columns; /* For each thread, room for one row of C. */
} spgemm_state;

#endif
