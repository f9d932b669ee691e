#include "traits.h"

/* A matrix with fewer entries than this for each multiprocessor is small. */
enum { SMALL_ENTRIES = 12 << 10 };

bool spmm_is_local(const assay_spmm *product, const spmm_profile *profile) {
    return profile->aligned + profile->near >= 0.75 * product->a.nnz;
}

entry_spread spread_of(const assay_spmm *product, const spmm_profile *profile) {
    if (profile->aligned >= 0.45 * product->a.nnz) {
        return ALIGNED;
    }
    if (spmm_is_local(product, profile)) {
        return NEAR;
    }
    return profile->far > 0.5 * product->a.nnz ? FAR : MIDDLING;
}

bool spmm_is_small(const assay_spmm *product, const spmm_plan *plan) {
    return product->a.nnz < (int64_t)SMALL_ENTRIES * plan->processors;
}

bool spmm_is_uneven(const assay_spmm *product, const spmm_profile *profile) {
    return profile->longest_row > 4 * (int64_t)mean_length(&product->a) + 16;
}

bool waits_for_long_rows(const assay_spmm *product, const spmm_profile *profile,
                         const spmm_plan *plan) {
    return spmm_is_small(product, plan) && spmm_is_uneven(product, profile);
}

bool relies_on_l1(const assay_spmm *product, const spmm_profile *profile, const spmm_plan *plan) {
    const bool wide = product->layout == ASSAY_ROW_MAJOR && row_bytes_of(product) > line_bytes;
    return spread_of(product, profile) == NEAR && !spmm_is_small(product, plan) &&
           !(wide && spmm_is_uneven(product, profile));
}

spmm_grid spmm_agreed_grid(const spmm_profile *profile) {
    for (int32_t sample = 0; sample < GRID_SAMPLES; sample++) {
        const spmm_grid grid = profile->grids[sample];
        int32_t votes = 0;
        for (int32_t other = 0; other < GRID_SAMPLES; other++) {
            votes += memcmp(&profile->grids[other], &grid, sizeof grid) == 0;
        }
        if (votes > GRID_SAMPLES / 2) {
            return grid;
        }
    }
    return (spmm_grid){0};
}
