/* The CPU kernels. Every thread of a parallel region calls one and computes its own partition;
 * outside a parallel region that is the whole problem. */
#ifndef SPARSE_CPU_KERNELS_H
#define SPARSE_CPU_KERNELS_H

#include "sparse/cpu/plan.h"

typedef void kernel(const void *arguments, const cpu_plan *state);

/* The kernels for one element type. */
typedef struct kernel_set {
    kernel *spmv, *spmm, *spsv, *doti, *roti, *dense_nnz, *csr2dense, *dense2csr;
    kernel *spgemm_symbolic, *spgemm_numeric;
} kernel_set;

extern const kernel_set f32_kernels, f64_kernels;

/* The kernels of csr2csc, of sddmm, and of spmm in f16 and bf16. */
kernel transpose_matrix, sample_products, multiply_16_bit;

#endif
