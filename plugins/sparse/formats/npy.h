/* NumPy's .npy format: a header that is a Python dictionary, followed by raw elements. */
#ifndef SPARSE_FORMATS_NPY_H
#define SPARSE_FORMATS_NPY_H

#include "sparse/formats/source.h"
#include "sparse/matrix/matrix.h"

enum { MAX_DIMENSIONS = 3 };

typedef struct npy_array {
    void *elements; /* NULL until it is read. The caller frees it. */
    int64_t count;
    int32_t dimension_count;
    int64_t shape[MAX_DIMENSIONS];
    bool is_column_major;
} npy_array;

/* Reads the source's current member, and converts its elements to `type`: integers to ASSAY_I32,
 * real numbers to ASSAY_F64, or one string to ASSAY_U8 with a final zero. Skips the case for
 * complex or non-finite values, and for integers beyond 32 bits. */
assay_status read_npy(assay_problem *problem, matrix_source *source, assay_type type,
                      npy_array *array);

#endif
