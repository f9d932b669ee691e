/* What setup code is written with: typed allocations, and a parallel loop for where clarity counts
 * for more than the last few percent. */
#ifndef SPARSE_CUDA_SETUP_CUH
#define SPARSE_CUDA_SETUP_CUH

#include "common/search.cuh"
#include "sparse/cuda/common/analysis.h"

template <typename Body>
__global__ void for_each_kernel(int64_t count, Body body) {
    const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index < count) {
        body(index);
    }
}

/* Runs the device lambda `body(index)` for every index below `count`. Each 32 consecutive indices,
 * from 0, share a warp. */
template <typename Body>
assay_status device_for_each(assay_call *call, int64_t count, Body body) {
    constexpr int32_t threads = 256;
    if (count > 0) {
        const auto blocks = static_cast<uint32_t>((count + threads - 1) / threads);
        for_each_kernel<<<blocks, threads, 0, assay_stream(call)>>>(count, body);
    }
    return assay_cuda_status(call->reason, cudaGetLastError(), "launching a setup kernel");
}

/* assay_allocate for `count` elements of the pointer's type, and never fewer than one. */
template <typename Element>
assay_status device_allocate(assay_call *call, Element **pointer, int64_t count) {
    return assay_allocate(call, pointer, (count > 0 ? count : 1) * sizeof(Element));
}

template <typename Element>
assay_status device_allocate_zeros(assay_call *call, Element **pointer, int64_t count) {
    ASSAY_TRY(device_allocate(call, pointer, count));
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(*pointer, 0, count * sizeof(Element), assay_stream(call)));
    return ASSAY_OK;
}

/* Waits for a result that setup kernels left on the device, reads it and releases it. */
template <typename Result>
assay_status device_take(assay_call *call, Result *host, const Result *device) {
    ASSAY_TRY_CUDA(call, cudaGetLastError());
    ASSAY_TRY(device_read(call, host, device, sizeof *host));
    assay_release(call, device);
    return ASSAY_OK;
}

#endif
