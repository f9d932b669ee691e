/* A host CSR matrix and its constructors. Results do not depend on the thread count. After a
 * failure the result may own memory, so call matrix_free in either case. */
#ifndef SPARSE_MATRIX_MATRIX_H
#define SPARSE_MATRIX_MATRIX_H

#include "sparse/matrix/indices.h"

#include <assay/operation.h>

/* Compressed sparse rows. */
typedef struct matrix {
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    int32_t *offsets;
    int32_t *columns;
    double *values; /* NULL where the values are drawn from the seed. */
    bool has_zeros; /* Some of the drawn values are explicit zeros. */
} matrix;

/* A matrix described row by row. Both functions are called from many threads. */
typedef struct row_source {
    double rows;
    double cols;
    double entries; /* An estimate, to reject an oversized matrix before allocating. */
    const void *context;
    int32_t (*length)(const void *context, int32_t row);
    /* Writes the row's column indices. Returns false if allocation fails. */
    bool (*write)(const void *context, int32_t row, int32_t length, int32_t *columns);
} row_source;

/* As malloc, with transparent huge pages for large sizes. */
void *allocate_large_buffer(size_t bytes);

/* Returns ASSAY_SKIP, with `bytes` in the reason. */
assay_status skip_out_of_memory(assay_problem *problem, double bytes);

/* Allocates `bytes` and stores the address in *pointer, or skips the case. Release it with free().
 */
typedef assay_status allocator(assay_problem *problem, void *pointer, double bytes);

/* Uses allocate_large_buffer. */
allocator require_large_buffer;

/* Uses normal pages, for a buffer that may stay mostly untouched. */
allocator require_lazy_buffer;

/* Skips the case if `count` exceeds the 32-bit index range. `field_name` names the quantity. */
assay_status require_index(assay_problem *problem, double count, const char *field_name);

/* Applies require_index to all three sizes of a matrix. */
assay_status require_shape(assay_problem *problem, double rows, double cols, double entries);

/* Builds the structure that `source` describes. */
assay_status matrix_build(assay_problem *problem, const row_source *source, matrix *result);

void matrix_free(matrix *a);

#endif
