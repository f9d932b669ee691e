/* The Deep Learning Matrix Collection's format, a pattern in three lines: "rows, cols, nnz", the
 * CSR offsets and the column indices. */
#ifndef SPARSE_FORMATS_SMTX_H
#define SPARSE_FORMATS_SMTX_H

#include "sparse/formats/source.h"
#include "sparse/matrix/matrix.h"

/* Sets *line to the number of the line at which it stopped. */
assay_status read_smtx(assay_problem *problem, matrix_source *source, matrix *result,
                       int64_t *line);

#endif
