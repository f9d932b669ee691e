/* The expected result of gemm, from the dot products of the factors' distinct vectors. */
#ifndef DENSE_OPS_REFERENCE_H
#define DENSE_OPS_REFERENCE_H

#include "factor.h"

/* The operation's `state`. */
typedef struct gemm_state {
    gemm_factor a;
    gemm_factor b;
    int32_t term_count; /* The non-zero terms of a dot product in this round, at most. */
    double sums[MAX_DISTINCT_VECTORS][MAX_DISTINCT_VECTORS];
    double magnitudes[MAX_DISTINCT_VECTORS][MAX_DISTINCT_VECTORS]; /* Sums of |term|. */
} gemm_state;

void gemm_compute_reference(const assay_problem *problem, const void *bounds);

#endif
