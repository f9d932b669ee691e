/* The matrix of one round, for operations whose setup may not rely on it. After timing its rows are
 * rotated and its values negated, which changes the structure but no size, and exposes an
 * implementation that caches either. A timed input has a random rotation and a random sign for each
 * entry. */
#ifndef SPARSE_OPS_VIEW_H
#define SPARSE_OPS_VIEW_H

#include "sparse/ops/operand.h"

typedef struct matrix_view {
    const matrix *a;
    assay_type type;
    random_stream random;
    int32_t rotation;        /* The row of `a` that comes first. */
    int32_t column_rotation; /* The same for columns; only view_write_csr applies it. */
    double sign;
    uint64_t sign_key; /* If non-zero, the stream of the entries' signs. */
    bool is_thinned;   /* Zeroes every third entry, since rotation does not change column counts. */
} matrix_view;

/* This round's view of the case's matrix, with its columns in place. */
matrix_view view_create(const assay_problem *problem, assay_type type);

/* The same with the columns rotated in proportion. For a square matrix that is a symmetric
 * permutation, which keeps its bands and the work of its powers. */
matrix_view view_create_with_rotated_columns(const assay_problem *problem, assay_type type);

/* The entries of `a` that form `row` of the view. */
static inline range view_get_row(const matrix_view *view, int32_t row) {
    const int32_t wrap_row = view->a->rows - view->rotation;
    const int32_t original = row < wrap_row ? row + view->rotation : row - wrap_row;
    return (range){view->a->offsets[original], view->a->offsets[original + 1]};
}

/* Rounded to the type, in which a tiny value may be zero. */
static inline double view_get_value(const matrix_view *view, int32_t entry) {
    if (view->is_thinned && entry % 3 == 0) {
        return 0;
    }
    const double sign = view->sign_key
                            ? 1 - 2 * (double)(splitmix_get_word(view->sign_key, entry) & 1)
                            : view->sign;
    const double value = sign * get_matrix_value(view->a, view->random, entry);
    return view->type == ASSAY_F32 ? (float)value : value;
}

/* Writes the length of each row. Zeros count only with `keep_zeros`. */
void view_write_lengths(const matrix_view *view, bool keep_zeros, int32_t *lengths);

void view_write_offsets(const matrix_view *view, bool keep_zeros, int32_t *offsets);

/* The arrays of a CSR matrix, to write to. */
typedef struct csr_arrays {
    int32_t *offsets;
    int32_t *columns;
    void *values;
} csr_arrays;

/* In `generate`: the buffers of operand_declare. */
csr_arrays get_operand_arrays(const assay_problem *problem);

void view_write_csr(const matrix_view *view, bool keep_zeros, csr_arrays result);

/* Writes the transpose of the view, with its zeros. `transposed` and `sources` are as
 * matrix_transpose gives them for `a`. */
void view_write_transpose(const matrix_view *view, const matrix *transposed, const int32_t *sources,
                          csr_arrays result);

#endif
