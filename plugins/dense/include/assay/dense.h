/* The args of the dense operations. Matrices are row-major, with no padding between rows. */
#ifndef ASSAY_DENSE_H
#define ASSAY_DENSE_H

#include <assay/plugin.h>

/* gemm: C = alpha op(A) op(B) + beta C, where op(X) is X or its transpose. With beta = 0, C is not
 * read. All three matrices change between calls. f16 and bf16 are computed in f32, and the result
 * is rounded once, to the nearest. */
typedef struct assay_gemm {
    assay_type type; /* Of A, B and C: ASSAY_F16, ASSAY_BF16, ASSAY_F32 or ASSAY_F64. */
    int32_t m;
    int32_t n;
    int32_t k;
    bool transpose_a;
    bool transpose_b;
    double alpha;
    double beta;
    const void *a; /* m by k, or k by m with transpose_a. */
    const void *b; /* k by n, or n by k with transpose_b. */
    void *c;       /* m by n. */
} assay_gemm;

/* The index in `a` of op(A)[row][p]. */
ASSAY_HOST_DEVICE static inline int64_t assay_gemm_index_a(const assay_gemm *args, int64_t row,
                                                           int64_t p) {
    return args->transpose_a ? p * args->m + row : row * args->k + p;
}

/* The index in `b` of op(B)[p][column]. */
ASSAY_HOST_DEVICE static inline int64_t assay_gemm_index_b(const assay_gemm *args, int64_t p,
                                                           int64_t column) {
    return args->transpose_b ? column * args->k + p : p * args->n + column;
}

#endif
