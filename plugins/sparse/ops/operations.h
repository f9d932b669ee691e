/* The functions of each sparse operation, for the table in plugin.c. */
#ifndef SPARSE_OPS_OPERATIONS_H
#define SPARSE_OPS_OPERATIONS_H

#include "sparse/ops/operand.h"

typedef assay_status prepare_function(assay_problem *problem, const void *data);
typedef void generate_function(assay_problem *problem);
typedef void reference_function(const assay_problem *problem, const void *bounds);

/* The reference of a wide product is compute-bound, so it is also compiled for wider SIMD. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE_VECTORS
#endif

/* product.c */
prepare_function spmv_prepare, spmm_prepare;
generate_function spmv_generate, spmm_generate;
reference_function spmv_reference, spmm_reference;

/* sddmm.c and spgemm.c */
prepare_function sddmm_prepare, spgemm_prepare;
generate_function sddmm_generate, spgemm_generate;
reference_function sddmm_reference, spgemm_reference;
void spgemm_release(assay_problem *problem);

/* solve.c */
prepare_function spsv_prepare;
generate_function spsv_generate;
reference_function spsv_reference;

/* vector.c */
prepare_function doti_prepare, roti_prepare;
generate_function doti_generate, roti_generate;
reference_function doti_reference, roti_reference;

/* convert.c */
prepare_function dense_nnz_prepare, csr2dense_prepare, dense2csr_prepare, csr2coo_prepare;
generate_function dense_nnz_generate, csr2dense_generate, dense2csr_generate, csr2coo_generate;
reference_function dense_nnz_reference, csr2dense_reference, dense2csr_reference, csr2coo_reference;
prepare_function csr2csc_prepare;
generate_function csr2csc_generate;
reference_function csr2csc_reference;
void dense2csr_normalise(const assay_problem *problem, const void *args);

#endif
