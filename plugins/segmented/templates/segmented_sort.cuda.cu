#include <assay/cuda.h>
#include <assay/segmented.h>

/* A block sorts a segment with a bitonic network. Its comparators all point the same way, so any
 * length works. */
static __global__ void kernel(const int32_t *offsets, float *out) {
    float *keys = out + offsets[blockIdx.x];
    const uint32_t length = offsets[blockIdx.x + 1] - offsets[blockIdx.x];
    for (uint32_t half = 1; half < length; half *= 2) {
        for (uint32_t step = half; step > 0; step /= 2, __syncthreads()) {
            for (uint32_t i = threadIdx.x; i < length; i += blockDim.x) {
                const uint32_t j = i ^ (step == half ? 2 * half - 1 : step);
                if (i < j && j < length && keys[j] < keys[i]) {
                    keys[i] = atomicExch(&keys[j], keys[i]);
                }
            }
        }
    }
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &[in, out] = *static_cast<const assay_segmented_sort *>(call->args);
    if (in.type != ASSAY_F32 || in.segments == 0) {
        return assay_skip(call->reason, "only f32, and at least one segment");
    }
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(out, in.values, sizeof(float) * in.items,
                                         cudaMemcpyDefault, assay_stream(call)));
    kernel<<<in.segments, 256, 0, assay_stream(call)>>>(in.offsets, static_cast<float *>(out));
    return ASSAY_OK;
}
