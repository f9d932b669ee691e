/* Cuts a matrix into strips of a fixed capacity. A "position" counts entries in row order, with one
 * for each empty row. */
#ifndef SPARSE_CUDA_SPMV_CUTS_CUH
#define SPARSE_CUDA_SPMV_CUTS_CUH

#include "sparse/cuda/spmv/formats.cuh"

struct row_positions {
    const int32_t *starts; /* The position of each row, then the number of positions. */
    int32_t rows;

    /* `rows` for a position past the last. */
    __device__ int32_t row_at(int64_t position) const {
        return group_of(starts, rows + 1, position);
    }
};

struct strip_cuts {
    row_positions rows;
    int32_t *starts; /* The position at which each strip starts, then the number of positions. */
    int32_t strips;
    bool whole_rows; /* No row is split between strips. */
};

/* Keeps rows whole unless one exceeds `capacity` or the padding would cost more than carries. */
assay_status cut_strips(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                        int32_t capacity, strip_cuts *cuts);

void release_cuts(assay_call *call, const assay_csr &a, const strip_cuts &cuts);

#endif
