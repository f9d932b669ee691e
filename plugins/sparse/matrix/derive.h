/* Matrices derived from another matrix. */
#ifndef SPARSE_MATRIX_DERIVE_H
#define SPARSE_MATRIX_DERIVE_H

#include "sparse/matrix/matrix.h"

/* The structure of `a`, repeated along the diagonal until it has at least `entries`. */
assay_status matrix_repeat(assay_problem *problem, const matrix *a, double entries, matrix *result);

/* Extracts one triangle of a square matrix, with an entry at every diagonal position. The diagonal
 * values are placeholders. */
assay_status matrix_extract_triangle(assay_problem *problem, const matrix *a, bool lower,
                                     matrix *result);

/* The structure of the transpose. Its entry i is entry (*sources)[i] of `a`; the caller frees
 * *sources. */
assay_status matrix_transpose(assay_problem *problem, const matrix *a, matrix *result,
                              int32_t **sources);

#endif
