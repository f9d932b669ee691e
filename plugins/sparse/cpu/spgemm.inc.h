/* Gustavson's sparse product, for the type `real`. Each thread has a dense accumulator, and marks
 * each column with the last row that had it. */
#include "sparse/cpu/kernels.h"
#include "sparse/matrix/sort.h"

enum { ROWS_PER_TASK = 32 };

/* A row with more than this fraction of all columns is sorted by scanning the marks. */
enum { DENSE_ROW_DIVISOR = 16 };

static int32_t *clear_thread_marks(const assay_spgemm *args, const cpu_plan *state) {
    int32_t *marks = state->column_indices + (int64_t)omp_get_thread_num() * args->b.cols;
    return memset(marks, -1, sizeof *marks * args->b.cols);
}

/* The symbolic phase: writes the length of each row to c_offsets[row + 1]. */
static void spgemm_symbolic(const void *arguments, const cpu_plan *state) {
    const assay_spgemm args = *(const assay_spgemm *)arguments;
    int32_t *marks = clear_thread_marks(&args, state);
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
    for (int32_t row = 0; row < args.a.rows; row++) {
        int32_t length = 0;
        for (int32_t i = args.a.offsets[row]; i < args.a.offsets[row + 1]; i++) {
            const int32_t end = args.b.offsets[args.a.columns[i] + 1];
            for (int32_t j = args.b.offsets[args.a.columns[i]]; j < end; j++) {
                length += marks[args.b.columns[j]] != row;
                marks[args.b.columns[j]] = row;
            }
        }
        args.c_offsets[row + 1] = length;
    }
}

static void sort_marked_columns(const int32_t *marks, int32_t cols, int32_t row, int32_t *columns,
                                int32_t length) {
    if (length < cols / DENSE_ROW_DIVISOR && sort_row(columns, NULL, 0, length)) {
        return;
    }
    for (int32_t column = 0, count = 0; count < length; column++) {
        columns[count] = column;
        count += marks[column] == row;
    }
}

static void spgemm_numeric(const void *arguments, const cpu_plan *state) {
    const assay_spgemm args = *(const assay_spgemm *)arguments;
    int32_t *marks = clear_thread_marks(&args, state);
    real *sums = (real *)state->column_sums + (int64_t)omp_get_thread_num() * args.b.cols;
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
    for (int32_t row = 0; row < args.a.rows; row++) {
        int32_t *columns = args.c_columns + args.c_offsets[row];
        int32_t length = 0;
        for (int32_t i = args.a.offsets[row]; i < args.a.offsets[row + 1]; i++) {
            const real factor = ((const real *)args.a.values)[i];
            const int32_t end = args.b.offsets[args.a.columns[i] + 1];
            for (int32_t j = args.b.offsets[args.a.columns[i]]; j < end; j++) {
                const int32_t column = args.b.columns[j];
                if (marks[column] != row) {
                    marks[column] = row;
                    sums[column] = 0;
                    columns[length++] = column;
                }
                sums[column] += factor * ((const real *)args.b.values)[j];
            }
        }
        sort_marked_columns(marks, args.b.cols, row, columns, length);
        for (int32_t i = 0; i < length; i++) {
            ((real *)args.c_values)[args.c_offsets[row] + i] = sums[columns[i]];
        }
    }
}
