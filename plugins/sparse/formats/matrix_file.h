/* Reads a matrix file of any supported format: plain, compressed or in an archive. */
#ifndef SPARSE_FORMATS_MATRIX_FILE_H
#define SPARSE_FORMATS_MATRIX_FILE_H

#include "sparse/matrix/matrix.h"

/* Text is parsed in blocks of this size, which is therefore the maximum length of an entry's line.
 * Larger blocks need fewer barriers; smaller ones stay in cache. */
enum { TEXT_BLOCK_BYTES = 4 << 20 };

/* Mirrors symmetric storage, sums duplicate entries and keeps explicit zeros. A pattern gets no
 * values. An invalid file or an unsupported format returns ASSAY_ERROR, and a valid matrix that is
 * oversized, complex or not finite ASSAY_SKIP. The reason begins "file:line: ", or "file: " where
 * no line applies. Call matrix_free on `result` in every case. */
assay_status read_matrix_file(assay_problem *problem, const char *path, size_t block_bytes,
                              matrix *result);

#endif
