/* Counting and converting dense matrices, for the type `real`. A line is a row of a row-major
 * matrix or a column of a column-major one, so its elements are adjacent. */
#include "sparse/cpu/kernels.h"
#include "sparse/matrix/indices.h"

/* The strip width of a pass across lines: long enough for the prefetcher, and short enough for the
 * counters to stay in L1. */
enum { STRIP_WIDTH = 2048 };

/* A thread's submatrix. */
typedef struct tile {
    const real *elements;
    int64_t line_length;
    range lines;
    range positions; /* Within each line. */
} tile;

static void add_count(int32_t *counter, int32_t count, bool is_shared) {
    if (is_shared) {
#pragma omp atomic
        *counter += count;
    } else {
        *counter += count;
    }
}

static int32_t count_along_lines(tile partition, int32_t *counts, bool is_shared) {
    int32_t total = 0;
    for (int32_t line = partition.lines.first; line < partition.lines.end; line++) {
        const real *elements = partition.elements + line * partition.line_length;
        int32_t count = 0;
#pragma omp simd reduction(+ : count)
        for (int32_t i = partition.positions.first; i < partition.positions.end; i++) {
            count += elements[i] != 0;
        }
        add_count(&counts[line], count, is_shared);
        total += count;
    }
    return total;
}

static int32_t count_across_lines(tile partition, int32_t *counts, bool is_shared) {
    int32_t total = 0;
    for (int64_t first = partition.positions.first; first < partition.positions.end;
         first += STRIP_WIDTH) {
        const int64_t width = partition.positions.end - first < STRIP_WIDTH
                                  ? partition.positions.end - first
                                  : STRIP_WIDTH;
        int32_t strip[STRIP_WIDTH];
        memset(strip, 0, sizeof *strip * width);
        for (int32_t line = partition.lines.first; line < partition.lines.end; line++) {
            const real *elements = partition.elements + line * partition.line_length + first;
#pragma omp simd
            for (int64_t i = 0; i < width; i++) {
                strip[i] += elements[i] != 0;
            }
        }
        for (int64_t i = 0; i < width; i++) {
            add_count(&counts[first + i], strip[i], is_shared);
            total += strip[i];
        }
    }
    return total;
}

/* The longer dimension is partitioned, so thin matrices use all threads. Ends with a barrier. */
static void dense_nnz(const void *arguments, const cpu_plan *state) {
    const assay_dense_nnz *args = arguments;
    const bool row_major = args->layout == ASSAY_ROW_MAJOR;
    const int32_t lines = row_major ? args->rows : args->cols;
    const int32_t length = row_major ? args->cols : args->rows;
    const bool along = row_major != args->by_column;
    const range cleared = get_thread_range(along ? lines : length);
    memset(args->counts + cleared.first, 0, sizeof(int32_t) * (cleared.end - cleared.first));
#pragma omp single
    *args->total = 0;

    const bool splits_lines = lines >= length;
    const tile partition = {args->dense, length,
                            splits_lines ? get_thread_range(lines) : (range){0, lines},
                            splits_lines ? (range){0, length} : get_thread_range(length)};
    const bool is_shared = state->is_parallel && along != splits_lines;
    const int32_t total = along ? count_along_lines(partition, args->counts, is_shared)
                                : count_across_lines(partition, args->counts, is_shared);
    add_count(args->total, total, state->is_parallel);
#pragma omp barrier
}

static void csr2dense(const void *arguments, const cpu_plan *state) {
    (void)state;
    const assay_csr2dense *args = arguments;
    const assay_csr *a = &args->a;
    real *dense = args->dense;
    const int64_t elements = (int64_t)a->rows * a->cols;
    const int64_t first = get_partition_start(elements, omp_get_thread_num());
    const int64_t end = get_partition_start(elements, omp_get_thread_num() + 1);
    memset(dense + first, 0, sizeof(real) * (end - first));
#pragma omp barrier
    const int64_t row_stride = args->layout == ASSAY_ROW_MAJOR ? a->cols : 1;
    const int64_t column_stride = args->layout == ASSAY_ROW_MAJOR ? 1 : a->rows;
    const range partition = get_thread_rows(a->offsets, a->rows);
    for (int32_t row = partition.first; row < partition.end; row++) {
        for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
            dense[row * row_stride + a->columns[i] * column_stride] = ((const real *)a->values)[i];
        }
    }
}

static inline void append_if_nonzero(const assay_dense2csr *args, real value, int32_t column,
                                     int32_t *cursor) {
    if (value != 0) {
        args->columns[*cursor] = column;
        ((real *)args->values)[(*cursor)++] = value;
    }
}

static void compress_row_major(const assay_dense2csr *args, range rows) {
    for (int64_t row = rows.first; row < rows.end; row++) {
        const real *elements = (const real *)args->dense + row * args->cols;
        int32_t cursor = args->offsets[row];
        for (int32_t column = 0; column < args->cols; column++) {
            append_if_nonzero(args, elements[column], column, &cursor);
        }
    }
}

static void compress_column_major(const assay_dense2csr *args, range rows) {
    for (int64_t first = rows.first; first < rows.end; first += STRIP_WIDTH) {
        const int64_t height = rows.end - first < STRIP_WIDTH ? rows.end - first : STRIP_WIDTH;
        int32_t cursors[STRIP_WIDTH];
        memcpy(cursors, args->offsets + first, sizeof *cursors * height);
        for (int32_t column = 0; column < args->cols; column++) {
            const real *elements = (const real *)args->dense + (int64_t)column * args->rows + first;
            for (int64_t i = 0; i < height; i++) {
                append_if_nonzero(args, elements[i], column, &cursors[i]);
            }
        }
    }
}

static void dense2csr(const void *arguments, const cpu_plan *state) {
    const assay_dense2csr args = *(const assay_dense2csr *)arguments;
    /* The unused total is written to offsets[0], which is overwritten later. */
    const assay_dense_nnz lengths = {args.type, args.rows,  args.cols,        args.layout,
                                     false,     args.dense, args.offsets + 1, args.offsets};
    dense_nnz(&lengths, state);
#pragma omp single
    lengths_to_offsets(args.offsets, args.rows);

    if (args.layout == ASSAY_ROW_MAJOR) {
        compress_row_major(&args, get_thread_range(args.rows));
    } else {
        compress_column_major(&args, get_thread_range(args.rows));
    }
}
