/* What the conversion kernels share. Their `setup` looks at sizes only, never at the data. */
#ifndef SPARSE_CUDA_CONVERT_CUH
#define SPARSE_CUDA_CONVERT_CUH

#include "common/warp.cuh"

#include <assay/cuda.h>
#include <assay/sparse.h>

constexpr int32_t block_threads = 256;
constexpr int32_t block_warps = block_threads / warp_lanes;

struct Conversion {
    int32_t processors;
    int32_t resident_threads; /* How many threads fill the device. */
    void *scratch;
};

/* The sum of a value from every thread of the block, for all of them. */
__device__ inline int32_t block_sum(int32_t value) {
    __shared__ int32_t sums[block_warps];
    const int32_t lane = lane_index();
    value = __reduce_add_sync(all_lanes, value);
    if (lane == 0) {
        sums[threadIdx.x / warp_lanes] = value;
    }
    __syncthreads();
    return __reduce_add_sync(all_lanes, lane < block_warps ? sums[lane] : 0);
}

assay_status setup_dense2csr(assay_call *call);

assay_status run_csr2coo(assay_call *call);
assay_status run_csr2dense(assay_call *call);
assay_status run_dense_nnz(assay_call *call);
assay_status run_dense2csr(assay_call *call);

#endif
