/* Rows that are split between blocks. The block in which a row ends writes it to y; every block
 * leaves the sum of its unfinished last row as a carry, which a second launch adds. */
#ifndef SPARSE_CUDA_SPMV_CARRIES_CUH
#define SPARSE_CUDA_SPMV_CARRIES_CUH

#include "sparse/cuda/spmv/lanes.cuh"
#include "sparse/cuda/spmv/plan.cuh"

template <typename Real>
__global__ void add_carries(const int32_t *rows, const Real *sums, int32_t count,
                            operands<Real> dense) {
    const int32_t block = blockIdx.x * warp_lanes + threadIdx.x;
    const int32_t row = block < count ? rows[block] : -1;
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    add_by_runs(dense.y, row, block < count ? dense.alpha * __ldcg(&sums[block]) : 0);
}

/* Null pointers mean that no row is split. */
template <typename Real>
struct carry_list {
    int32_t *rows; /* The first row that does not end in or before each block. */
    Real *sums;
    bool overlaps; /* The second launch may start early and wait on the device, as on Hopper. */

    assay_status allocate(assay_call *call, int32_t blocks) {
        cudaFuncAttributes attributes;
        ASSAY_TRY_CUDA(call, cudaFuncGetAttributes(&attributes, add_carries<Real>));
        overlaps = attributes.ptxVersion >= 90;
        ASSAY_TRY(device_allocate(call, &rows, blocks));
        return device_allocate(call, &sums, blocks);
    }

    /* For each block of the first launch to call as it starts. */
    __device__ void let_launch() const {
#if __CUDA_ARCH__ >= 900
        if (overlaps) {
            cudaTriggerProgrammaticLaunchCompletion();
        }
#endif
    }

    /* The last block leaves nothing unfinished. */
    void launch(int32_t blocks, const operands<Real> &dense, cudaStream_t stream) const {
        if (sums != nullptr && blocks > 1) {
            const uint32_t warps = divide_up(blocks - 1, warp_lanes);
            cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization};
            early.val.programmaticStreamSerializationAllowed = 1;
            const cudaLaunchConfig_t config = {.gridDim = warps,
                                               .blockDim = warp_lanes,
                                               .stream = stream,
                                               .attrs = &early,
                                               .numAttrs = overlaps ? 1U : 0U};
            cudaLaunchKernelEx(&config, add_carries<Real>, rows, sums, blocks - 1, dense);
        }
    }
};

#endif
