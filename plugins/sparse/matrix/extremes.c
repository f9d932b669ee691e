/* Shapes in which a row is either full or holds at most its diagonal entry. */
#include "sparse/matrix/generators.h"

static int32_t get_full_row_length(const void *context, int32_t row) {
    (void)row;
    return (int32_t)((const row_source *)context)->cols;
}

static int32_t get_empty_row_length(const void *context, int32_t row) {
    (void)context;
    (void)row;
    return 0;
}

static int32_t get_spike_row_length(const void *context, int32_t row) {
    const int32_t cols = get_full_row_length(context, row);
    return row == cols / 2 ? cols : 1;
}

static bool write_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    const bool is_full = length == get_full_row_length(context, row);
    for (int32_t i = 0; i < length; i++) {
        columns[i] = is_full ? i : row;
    }
    return true;
}

static assay_status build_matrix(assay_problem *problem, row_source source, matrix *result) {
    source.context = &source;
    source.write = write_row;
    return matrix_build(problem, &source, result);
}

assay_status generate_full(assay_problem *problem, const double *arguments, matrix *result) {
    const double rows = arguments[0];
    const double cols = get_column_count(arguments[1], rows);
    return build_matrix(
        problem, (row_source){rows, cols, rows * cols, .length = get_full_row_length}, result);
}

assay_status generate_empty(assay_problem *problem, const double *arguments, matrix *result) {
    const double rows = arguments[0];
    const double cols = get_column_count(arguments[1], rows);
    return build_matrix(problem, (row_source){rows, cols, 0, .length = get_empty_row_length},
                        result);
}

assay_status generate_spike(assay_problem *problem, const double *arguments, matrix *result) {
    const double rows = arguments[0];
    return build_matrix(
        problem, (row_source){rows, rows, 2 * rows - 1, .length = get_spike_row_length}, result);
}
