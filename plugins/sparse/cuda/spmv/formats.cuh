/* The formats of cuda.auto. Each setup re-lays a matrix that has at least one row, and keeps a plan
 * that no longer refers to it. They are instantiated for float and double. */
#ifndef SPARSE_CUDA_SPMV_FORMATS_CUH
#define SPARSE_CUDA_SPMV_FORMATS_CUH

#include "sparse/cuda/spmv/plan.cuh"

/* What a first pass over the matrix finds. */
struct matrix_survey {
    int32_t longest_row;
    int32_t empty_rows;
    int32_t sampled_entries;
    int32_t sampled_sectors; /* Distinct sectors of x under each sample, added up. */
    int32_t sampled_runs;    /* Runs of consecutive columns in the samples. */

    /* The sectors of x that an entry brings into L1: near 0 for a band, near 1 for a random graph.
     */
    double scatter() const {
        return sampled_sectors / (sampled_entries + 1.0);
    }
};

/* What strips hold: entries, and one of padding for each empty row. They skip 2^31 or more. */
inline int64_t strip_positions(const assay_csr &a, const matrix_survey &survey) {
    return int64_t{a.nnz} + survey.empty_rows;
}

using format_setup = assay_status(assay_call *, const assay_csr &, const matrix_survey &, void *);

/* Entries in row order, one chunk for each warp: for the least latency. */
template <typename Real>
assay_status short_strips_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                                void *state);

/* Entries in row order, several chunks for each warp: for the most bandwidth. */
template <typename Real>
assay_status long_strips_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                               void *state);

/* Entries in column order within panels of rows. Takes any matrix. */
template <typename Real>
assay_status panels_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                          void *state);

/* No columns at all. Skips, keeping nothing, unless the rows follow a few short patterns. */
template <typename Real>
assay_status patterns_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                            void *state);

#endif
