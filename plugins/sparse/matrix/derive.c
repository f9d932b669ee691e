#include "sparse/matrix/derive.h"

#include "sparse/matrix/partition.h"
#include "sparse/matrix/sort.h"

#include <math.h>

static int32_t get_repeated_row_length(const void *context, int32_t row) {
    const matrix *a = context;
    return a->offsets[row % a->rows + 1] - a->offsets[row % a->rows];
}

static bool write_repeated_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    const matrix *a = context;
    const int32_t *original = a->columns + a->offsets[row % a->rows];
    const int32_t shift = row / a->rows * a->cols;
    for (int32_t i = 0; i < length; i++) {
        columns[i] = original[i] + shift;
    }
    return true;
}

assay_status matrix_repeat(assay_problem *problem, const matrix *a, double entries,
                           matrix *result) {
    if (a->nnz == 0) {
        return assay_skip(problem->reason, "a matrix with no entries cannot reach min_nnz");
    }
    const double copies = ceil(entries / a->nnz);
    const row_source source = {.rows = copies * a->rows,
                               .cols = copies * a->cols,
                               .entries = copies * a->nnz,
                               .context = a,
                               .length = get_repeated_row_length,
                               .write = write_repeated_row};
    result->has_zeros = a->has_zeros;
    return matrix_build(problem, &source, result);
}

typedef struct triangle_view {
    const matrix *a;
    bool lower;
} triangle_view;

static int32_t get_triangle_row_length(const void *context, int32_t row) {
    const triangle_view *view = context;
    const matrix *a = view->a;
    int32_t length = 1;
    for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        length += view->lower ? a->columns[i] < row : a->columns[i] > row;
    }
    return length;
}

/* Copies the elements of a row that lie strictly inside the triangle, and the diagonal's. */
static void copy_triangle_row(const triangle_view *view, int32_t row, int32_t length, size_t size,
                              const void *elements, const void *diagonal, void *to) {
    const int32_t off_diagonal_count = length - 1;
    const int32_t first =
        view->lower ? view->a->offsets[row] : view->a->offsets[row + 1] - off_diagonal_count;
    memcpy((char *)to + (view->lower ? 0 : size), (const char *)elements + size * first,
           size * off_diagonal_count);
    memcpy((char *)to + (view->lower ? size * off_diagonal_count : 0), diagonal, size);
}

static bool write_triangle_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    const triangle_view *view = context;
    copy_triangle_row(view, row, length, sizeof row, view->a->columns, &row, columns);
    return true;
}

assay_status matrix_extract_triangle(assay_problem *problem, const matrix *a, bool lower,
                                     matrix *result) {
    const triangle_view view = {a, lower};
    const row_source source = {.rows = a->rows,
                               .cols = a->cols,
                               .entries = a->rows,
                               .context = &view,
                               .length = get_triangle_row_length,
                               .write = write_triangle_row};
    result->has_zeros = a->has_zeros;
    ASSAY_TRY(matrix_build(problem, &source, result));
    if (!a->values) {
        return ASSAY_OK;
    }
    ASSAY_TRY(require_large_buffer(problem, &result->values, (double)result->nnz * sizeof(double)));
#pragma omp parallel for if (result->nnz > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t first = result->offsets[row];
        copy_triangle_row(&view, row, result->offsets[row + 1] - first, sizeof(double), a->values,
                          &(double){0}, result->values + first);
    }
    return ASSAY_OK;
}

assay_status matrix_transpose(assay_problem *problem, const matrix *a, matrix *result,
                              int32_t **sources) {
    *result = (matrix){.rows = a->cols, .cols = a->rows, .nnz = a->nnz};
    ASSAY_TRY(group_by_row(problem, a->columns, result, sources));
    ASSAY_TRY(require_large_buffer(problem, &result->columns, (double)a->nnz * sizeof(int32_t)));
    expand_offsets(a->offsets, a->rows, result->columns);
    return permute_array(problem, &result->columns, sizeof(int32_t), *sources, a->nnz);
}
