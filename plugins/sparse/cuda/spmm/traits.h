/* What the planners ask of a product and its profile. */
#ifndef SPARSE_CUDA_SPMM_TRAITS_H
#define SPARSE_CUDA_SPMM_TRAITS_H

#include "spmm.h"

enum {
    SHORTEST_SPLIT = 16, /* The fewest steps of a piece whose row is split over warps. */

    /* A packed copy of B, or partial sums, may take this much whatever the size of the matrix. */
    FREE_BYTES = 16 << 20
};

/* Where most entries lie, in the terms of spmm_profile. MIDDLING is neither near nor far. */
typedef enum entry_spread { ALIGNED, NEAR, MIDDLING, FAR } entry_spread;

/* Whether few entries are neither aligned nor near. */
bool spmm_is_local(const assay_spmm *product, const spmm_profile *profile);

entry_spread spread_of(const assay_spmm *product, const spmm_profile *profile);

/* Whether the product is too small for more than a few bundles on every warp of the device, so that
 * its time is a chain of latencies. */
bool spmm_is_small(const assay_spmm *product, const spmm_plan *plan);

/* Whether some row is several times longer than the mean. */
bool spmm_is_uneven(const assay_spmm *product, const spmm_profile *profile);

/* Whether the time is that of the longest row, which should then be spread over many warps. */
bool waits_for_long_rows(const assay_spmm *product, const spmm_profile *profile,
                         const spmm_plan *plan);

/* Whether one large block on each multiprocessor should have L1 to itself, to catch near entries.
 * With wide, uneven rows it would lose more by waiting for its slowest warp. */
bool relies_on_l1(const assay_spmm *product, const spmm_profile *profile, const spmm_plan *plan);

/* The grid that most sampled rows agree on, or zeros. */
spmm_grid spmm_agreed_grid(const spmm_profile *profile);

static inline int32_t mean_length(const assay_csr *matrix) {
    return (int32_t)divide_up(matrix->nnz, matrix->rows);
}

static inline int64_t entry_bytes(const assay_spmm *product) {
    return (int64_t)(sizeof(int32_t) + assay_type_size(product->type));
}

#endif
