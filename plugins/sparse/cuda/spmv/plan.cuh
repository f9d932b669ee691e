/* What setup hands to run, and the dense side of a product. */
#ifndef SPARSE_CUDA_SPMV_PLAN_CUH
#define SPARSE_CUDA_SPMV_PLAN_CUH

#include "common/warp.cuh"
#include "sparse/cuda/common/setup.cuh"
#include "sparse/cuda/spmv/spmv.h"

#include <algorithm>
#include <type_traits>

/* The vectors and scalars of y = alpha A x + beta y. */
template <typename Real>
struct operands {
    const Real *x;
    Real *y;
    Real alpha;
    Real beta;
    bool reads_y;

    explicit operands(const assay_spmv &args)
        : x(static_cast<const Real *>(args.x)), y(static_cast<Real *>(args.y)), alpha(args.alpha),
          beta(args.beta), reads_y(args.beta != 0) {
    }

    /* Stores a row of the result, given that row of A x. */
    __device__ void finish_row(int64_t row, Real sum) const {
        Real result = alpha * sum;
        if (reads_y) {
            result += beta * y[row];
        }
        y[row] = result;
    }
};

/* The contents of a state: a plan of any type, behind the function that launches it. */
struct stored_plan {
    void (*launch)(const void *plan, const assay_spmv &args, cudaStream_t stream);
    alignas(8) char plan[SPMV_STATE_SIZE - 8];
};

/* Ends a setup. spmv_launch will then call `plan.launch(args, stream)`. */
template <typename Plan>
assay_status keep_plan(void *state, const Plan &plan) {
    static_assert(sizeof plan <= sizeof stored_plan::plan && std::is_trivially_copyable_v<Plan>);
    auto *stored = static_cast<stored_plan *>(state);
    memcpy(stored->plan, &plan, sizeof plan);
    stored->launch = [](const void *kept, const assay_spmv &args, cudaStream_t stream) {
        static_cast<const Plan *>(kept)->launch(args, stream);
    };
    return ASSAY_OK;
}

/* Lets a kernel use as much dynamic shared memory as the device allows, and gives that amount. */
template <typename Kernel>
assay_status allow_shared_memory(assay_call *call, Kernel kernel, int32_t *bytes) {
    cudaFuncAttributes attributes;
    ASSAY_TRY_CUDA(call, cudaFuncGetAttributes(&attributes, kernel));
    *bytes =
        assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - attributes.sharedSizeBytes;
    ASSAY_TRY_CUDA(
        call, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, *bytes));
    return ASSAY_OK;
}

/* op(A) as CSR: the operand itself, or a transposed copy. */
assay_status applied_matrix(assay_call *call, const assay_spmv &args, assay_csr *matrix);

#endif
