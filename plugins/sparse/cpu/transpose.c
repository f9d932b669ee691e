/* csr2csc by a counting sort. Each thread counts the columns of its own entries, so it can scatter
 * them without atomics and in row order. */
#include "sparse/cpu/kernels.h"
#include "sparse/matrix/indices.h"

/* Turns each thread's count of a column into the number of its entries in earlier threads. */
static void sum_column_counts(const assay_csr2csc *args, int32_t *counts) {
    const int32_t thread_count = omp_get_num_threads();
#pragma omp for
    for (int32_t column = 0; column < args->a.cols; column++) {
        int32_t total = 0;
        for (int64_t thread = 0; thread < thread_count; thread++) {
            const int32_t count = counts[thread * args->a.cols + column];
            counts[thread * args->a.cols + column] = total;
            total += count;
        }
        args->offsets[column + 1] = total;
    }
}

void transpose_matrix(const void *arguments, const cpu_plan *state) {
    const assay_csr2csc args = *(const assay_csr2csc *)arguments;
    const assay_csr a = args.a;
    const row_partition partition = get_thread_partition(a.offsets, a.rows);
    int32_t *cursors = state->column_indices + (int64_t)omp_get_thread_num() * a.cols;
    memset(cursors, 0, sizeof *cursors * a.cols);
    for (int32_t i = partition.entries.first; i < partition.entries.end; i++) {
        cursors[a.columns[i]]++;
    }
#pragma omp barrier
    sum_column_counts(&args, state->column_indices);
#pragma omp single
    lengths_to_offsets(args.offsets, a.cols);

    for (int32_t column = 0; column < a.cols; column++) {
        cursors[column] += args.offsets[column];
    }
    const size_t size = assay_type_size(args.type);
    int32_t row = partition.rows.first;
    for (int32_t i = partition.entries.first; i < partition.entries.end; i++) {
        row = find_entry_row(a.offsets, row, i);
        const int32_t position = cursors[a.columns[i]]++;
        args.row_indices[position] = row;
        copy_element(args.values, position, a.values, i, size);
    }
}
