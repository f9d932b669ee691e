/* The formats with one entry per line: Matrix Market and edge lists. */
#ifndef SPARSE_FORMATS_TEXT_MATRIX_H
#define SPARSE_FORMATS_TEXT_MATRIX_H

#include "sparse/formats/source.h"
#include "sparse/matrix/matrix.h"

typedef struct text_options {
    size_t block_bytes;
    bool needs_banner; /* Otherwise text without a Matrix Market banner is an edge list. */
} text_options;

/* Sets *line to the number of the line at which it stopped. */
assay_status read_text_matrix(assay_problem *problem, matrix_source *source, text_options options,
                              matrix *result, int64_t *line);

#endif
