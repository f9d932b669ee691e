/* An implementation on the GPU, with a tunable. */
#include <assay/cuda.h>
#include <assay/sum.h>

namespace {

constexpr int threads = 256;
constexpr int warp = 32;
constexpr int loads = 4;

__device__ float warp_sum(float value) {
    for (int distance = warp / 2; distance > 0; distance /= 2) {
        value += __shfl_down_sync(~0U, value, distance);
    }
    return value;
}

/* A grid-stride loop over 16-byte loads, with four in flight per thread. Each block does one atomic
 * add, so no second kernel is needed. */
__global__ void sum_kernel(assay_sum args) {
    __shared__ float partial[threads / warp];
    const auto *quads = reinterpret_cast<const float4 *>(args.values);
    const int64_t quad_count = args.count / 4;
    const int64_t stride = int64_t{gridDim.x} * threads;
    const int64_t first = int64_t{blockIdx.x} * threads + threadIdx.x;
    float sum = first < args.count % 4 ? args.values[4 * quad_count + first] : 0;
    for (int64_t at = first; at < quad_count; at += loads * stride) {
        float4 loaded[loads];
#pragma unroll
        for (int i = 0; i < loads; i++) {
            loaded[i] = at + i * stride < quad_count ? __ldg(quads + at + i * stride) : float4{};
        }
#pragma unroll
        for (const float4 &quad : loaded) {
            sum += (quad.x + quad.y) + (quad.z + quad.w);
        }
    }
    sum = warp_sum(sum);
    if (threadIdx.x % warp == 0) {
        partial[threadIdx.x / warp] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int i = 1; i < threads / warp; i++) {
            sum += partial[i];
        }
        atomicAdd(args.total, sum);
    }
}

assay_status run(assay_call *call) {
    const auto *args = static_cast<const assay_sum *>(call->args);
    const int64_t blocks = assay_tunable(call, "blocks")->integer *
                           assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    sum_kernel<<<static_cast<unsigned>(blocks), threads, 0, assay_stream(call)>>>(*args);
    return ASSAY_OK;
}

const assay_parameter tunables[] = {ASSAY_PARAMETER(.name = "blocks", .summary = "blocks per SM",
                                                    .kind = ASSAY_INTEGER, .preset = "4",
                                                    .choices = "1, 2, 4, 8, 16"),
                                    ASSAY_END};

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.atomic", .operation = "sum",
                         .summary = "one kernel, with an atomic add for each block",
                         .device = "cuda", .tunables = tunables, .run = run),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
