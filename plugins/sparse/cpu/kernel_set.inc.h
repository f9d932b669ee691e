/* Defines KERNEL_SET for the type `real`. Included once for each type. */
#include "sparse/cpu/dense.inc.h"
#include "sparse/cpu/solve.inc.h"
#include "sparse/cpu/spgemm.inc.h"

const kernel_set KERNEL_SET = {
    spmv, spmm, spsv, doti, roti, dense_nnz, csr2dense, dense2csr, spgemm_symbolic, spgemm_numeric};
