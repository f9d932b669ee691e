/* Load-balanced partitioning of a CSR matrix among the threads of a parallel region. */
#ifndef SPARSE_MATRIX_PARTITION_H
#define SPARSE_MATRIX_PARTITION_H

#include "common/merge_path.h"

#include <omp.h>
#include <stdbool.h>
#include <stdint.h>

/* The half-open interval [first, end). */
typedef struct range {
    int32_t first;
    int32_t end;
} range;

/* The first index of partition `part` when `count` elements are divided evenly among the threads.
 */
static inline int64_t get_partition_start(int64_t count, int32_t part) {
    return count * part / omp_get_num_threads();
}

/* The calling thread's subrange of [0, count). */
static inline range get_thread_range(int32_t count) {
    const int32_t part = omp_get_thread_num();
    return (range){(int32_t)get_partition_start(count, part),
                   (int32_t)get_partition_start(count, part + 1)};
}

/* A range of the merge path: the rows that end in it, and its entries. The first row may begin in
 * an earlier partition, and the last entries may belong to a row that ends in a later one. */
typedef struct row_partition {
    range rows;
    range entries;
} row_partition;

/* The calling thread's partition of the merge path. */
static inline row_partition get_thread_partition(const int32_t *offsets, int32_t rows) {
    if (omp_get_num_threads() == 1) {
        return (row_partition){{0, rows}, {0, offsets[rows]}};
    }
    const int64_t steps = (int64_t)offsets[rows] + rows;
    const int64_t first = get_partition_start(steps, omp_get_thread_num());
    const int64_t end = get_partition_start(steps, omp_get_thread_num() + 1);
    const range ended_rows = {merge_path_search(offsets, rows, first),
                              merge_path_search(offsets, rows, end)};
    return (row_partition){ended_rows,
                           {(int32_t)(first - ended_rows.first), (int32_t)(end - ended_rows.end)}};
}

/* The calling thread's whole rows, balanced by entries. */
static inline range get_thread_rows(const int32_t *offsets, int32_t rows) {
    return get_thread_partition(offsets, rows).rows;
}

/* The row of `entry`, which is `row` or a later one. */
static inline int32_t find_entry_row(const int32_t *offsets, int32_t row, int32_t entry) {
    while (offsets[row + 1] <= entry) {
        row++;
    }
    return row;
}

static inline bool range_contains(range interval, int32_t index) {
    return (uint32_t)(index - interval.first) < (uint32_t)(interval.end - interval.first);
}

#endif
