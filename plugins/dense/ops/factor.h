/* One factor of a GEMM, as vectors of k elements: the rows of op(A), or the columns of op(B).
 *
 * Only the first MAX_DISTINCT_VECTORS are independent. Each of the others is a random one of those,
 * with a random sign, drawn again for each round. So every element of the product is one of
 * MAX_DISTINCT_VECTORS^2 dot products, and the reference costs O(mn + mk + nk). */
#ifndef DENSE_OPS_FACTOR_H
#define DENSE_OPS_FACTOR_H

#include <assay/dense.h>

/* Loops over at most PARALLEL_THRESHOLD elements run on one thread. */
enum { MAX_DISTINCT_VECTORS = 128, PARALLEL_THRESHOLD = 1 << 16 };

/* The vector of which another is a multiple. */
typedef struct vector_source {
    uint8_t index;
    int8_t sign;
} vector_source;

typedef struct gemm_factor {
    const char *name; /* Of its buffer. */
    assay_type type;
    int32_t vector_count;
    int32_t distinct_count;
    int32_t k;
    bool is_contiguous;     /* A vector's elements are adjacent. */
    vector_source *sources; /* One for each vector. */
} gemm_factor;

/* The index of element `p` of a vector. */
static inline int64_t factor_get_index(const gemm_factor *factor, int64_t vector, int64_t p) {
    return factor->is_contiguous ? vector * factor->k + p : p * factor->vector_count + vector;
}

/* Completes `factor`, whose `sources` the caller must free, and declares its buffer. */
assay_status factor_prepare(assay_problem *problem, gemm_factor *factor, const void *field,
                            uint32_t flags);

/* Fills its buffer for this round. One element in every `nonzero_stride` of a vector is not zero.
 */
void factor_generate(const assay_problem *problem, gemm_factor *factor, int32_t nonzero_stride);

#endif
