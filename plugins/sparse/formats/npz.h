/* The archives that scipy.sparse.save_npz writes: CSR, CSC, COO, BSR and DIA. */
#ifndef SPARSE_FORMATS_NPZ_H
#define SPARSE_FORMATS_NPZ_H

#include "sparse/formats/source.h"
#include "sparse/matrix/matrix.h"

/* Whether a zip archive's member with this path is one of a sparse matrix's arrays. */
bool is_npz_member(const char *path);

assay_status read_npz(assay_problem *problem, matrix_source *source, matrix *result);

#endif
