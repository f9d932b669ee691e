/* Rows of random length with random columns. */
#include "sparse/matrix/generators.h"
#include "sparse/matrix/random.h"

#include <math.h>

typedef struct row_distribution {
    uint64_t seed;
    int32_t rows;
    int32_t cols;
    int64_t max_length; /* Lengths are uniform in 1..max_length, clamped to the window. */
    int64_t band;
} row_distribution;

static range get_column_window(const row_distribution *shape, int32_t row) {
    const int64_t first = row - shape->band;
    const int64_t end = row + shape->band + 1;
    return (range){first > 0 ? (int32_t)first : 0, end < shape->cols ? (int32_t)end : shape->cols};
}

static int32_t draw_row_length(const row_distribution *shape, int32_t row, int32_t limit) {
    random_stream random = random_create_stream(shape->seed, STREAM_LENGTHS, row);
    const int64_t length = 1 + random_next_below(&random, shape->max_length);
    return length < limit ? (int32_t)length : limit;
}

static int32_t get_scattered_row_length(const void *context, int32_t row) {
    const range allowed = get_column_window(context, row);
    return draw_row_length(context, row, allowed.end - allowed.first);
}

static bool write_scattered_row(const void *context, int32_t row, int32_t length,
                                int32_t *columns) {
    const row_distribution *shape = context;
    return random_draw_subset(random_create_stream(shape->seed, STREAM_COLUMNS, row),
                              get_column_window(shape, row), row, length, columns);
}

/* The first and last rows, the second quarter and every third remaining row are empty. Only odd
 * columns are used. */
static int32_t get_patchy_row_length(const void *context, int32_t row) {
    const row_distribution *shape = context;
    const bool in_gap = row >= shape->rows / 4 && row < shape->rows / 2;
    if (in_gap || row % 3 == 0 || row == shape->rows - 1) {
        return 0;
    }
    return draw_row_length(shape, row, shape->cols / 2);
}

static bool write_patchy_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    const row_distribution *shape = context;
    if (!random_draw_subset(random_create_stream(shape->seed, STREAM_COLUMNS, row),
                            (range){0, shape->cols / 2}, -1, length, columns)) {
        return false;
    }
    for (int32_t i = 0; i < length; i++) {
        columns[i] = 2 * columns[i] + 1;
    }
    return true;
}

/* `source` provides `cols` and the callbacks; `arguments` begins with rows and per_row. */
static assay_status build_matrix(assay_problem *problem, row_source source, const double *arguments,
                                 double band, matrix *result) {
    const double per_row = arguments[1];
    source.rows = arguments[0];
    source.entries = source.rows * fmin(per_row, fmin(source.cols, 2 * band + 1));
    ASSAY_TRY(require_shape(problem, source.rows, source.cols, source.entries));
    const row_distribution shape = {.seed = problem->seed,
                                    .rows = (int32_t)source.rows,
                                    .cols = (int32_t)source.cols,
                                    .max_length = (int64_t)fmin(2 * per_row - 1, UINT32_MAX),
                                    .band = (int64_t)fmin(band, INT32_MAX)};
    source.context = &shape;
    return matrix_build(problem, &source, result);
}

assay_status generate_banded(assay_problem *problem, const double *arguments, matrix *result) {
    const row_source source = {
        .cols = arguments[0], .length = get_scattered_row_length, .write = write_scattered_row};
    return build_matrix(problem, source, arguments, arguments[2], result);
}

assay_status generate_uniform(assay_problem *problem, const double *arguments, matrix *result) {
    const row_source source = {.cols = get_column_count(arguments[2], arguments[0]),
                               .length = get_scattered_row_length,
                               .write = write_scattered_row};
    return build_matrix(problem, source, arguments, INFINITY, result);
}

assay_status generate_patchy(assay_problem *problem, const double *arguments, matrix *result) {
    const row_source source = {.cols = get_column_count(arguments[2], arguments[0]),
                               .length = get_patchy_row_length,
                               .write = write_patchy_row};
    result->has_zeros = true;
    return build_matrix(problem, source, arguments, INFINITY, result);
}
