#include "gemm_faults.h"

#include <assay/cuda.h>

namespace {

/* A block of one thread for each element. */
__global__ void gemm_kernel(const __grid_constant__ gemm_launch launch) {
    compute_gemm_element(&launch, blockIdx.x);
}

assay_status launch_kernel(assay_call *call) {
    const gemm_launch launch = begin_gemm_call(call);
    gemm_kernel<<<launch.args.m * launch.args.n, 1, 0, assay_stream(call)>>>(launch);
    return ASSAY_OK;
}

#define CUDA_ROW(name) GEMM_FAULT_ROW("cuda_faults", "cuda", launch_kernel, name)
const assay_implementation implementations[] = {GEMM_FAULTS(CUDA_ROW) ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
