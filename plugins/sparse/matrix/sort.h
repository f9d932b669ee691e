/* Sorting of matrix entries, within a row and by row. */
#ifndef SPARSE_MATRIX_SORT_H
#define SPARSE_MATRIX_SORT_H

#include "sparse/matrix/matrix.h"

/* Stably sorts a row by column, with values of `value_size` 0, 4 or 8. Returns false if allocation
 * fails. */
bool sort_row(int32_t *columns, void *values, size_t value_size, int32_t length);

/* Merges equal columns of a sorted row, adding their values if any. Returns the new length. */
int32_t merge_duplicates(int32_t *columns, double *values, int32_t length);

/* Sorts every row and merges its duplicate columns. */
assay_status matrix_canonicalize(assay_problem *problem, matrix *a);

/* Groups result->nnz entries by their rows, stably. Allocates and sets result->offsets and *order:
 * the entry that belongs at position i is (*order)[i]. */
assay_status group_by_row(assay_problem *problem, const int32_t *rows, matrix *result,
                          int32_t **order);

/* Replaces the array *pointer, with elements of `size` 4 or 8, by a copy permuted by `order`. */
assay_status permute_array(assay_problem *problem, void *pointer, size_t size, const int32_t *order,
                           int32_t count);

#endif
