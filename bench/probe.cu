/* For bench/rates: one memory-bound sum as it is, and the same stretched by a tenth. */
#include <assay/cuda.h>
#include <assay/sum.h>

#include <algorithm>

namespace {

constexpr int threads = 1024;

/* What events measure around a kernel beyond its blocks' own lives, in cycles of an H100. */
constexpr int64_t launch_cycles = 7000;

/* All blocks are resident at once, so stretching each stretches the kernel. */
__global__ void sum_kernel(assay_sum args, bool slowed) {
    __shared__ float partial[threads];
    const int64_t start = clock64();
    float sum = 0;
    for (int64_t at = int64_t{blockIdx.x} * threads + threadIdx.x; at < args.count;
         at += int64_t{gridDim.x} * threads) {
        sum += args.values[at];
    }
    partial[threadIdx.x] = sum;
    for (unsigned half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            partial[threadIdx.x] += partial[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        const int64_t now = clock64();
        while (slowed && clock64() - now < (now - start + launch_cycles) / 10) {
        }
        atomicAdd(args.total, partial[0]);
    }
}

assay_status run(assay_call *call) {
    const auto *args = static_cast<const assay_sum *>(call->args);
    const int64_t blocks = std::min<int64_t>(args->count / threads + 1,
                                             assay_cuda_attribute(cudaDevAttrMultiProcessorCount));
    sum_kernel<<<static_cast<unsigned>(blocks), threads, 0, assay_stream(call)>>>(*args,
                                                                                  call->data);
    return ASSAY_OK;
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "probe.plain", .operation = "sum", .device = "cuda", .run = run),
    ASSAY_IMPLEMENTATION(.name = "probe.slowed", .operation = "sum", .device = "cuda",
                         .data = "slowed", .run = run),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
