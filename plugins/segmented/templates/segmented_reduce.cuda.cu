#include <assay/cuda.h>
#include <assay/segmented.h>

static __global__ void kernel(assay_segmented_reduce args) {
    const int64_t segment = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const auto *values = static_cast<const float *>(args.in.values);
    auto *out = static_cast<float *>(args.out);
    if (segment < args.in.segments) {
        float sum = 0;
        for (int32_t index = args.in.offsets[segment]; index < args.in.offsets[segment + 1];
             index++) {
            sum += values[index];
        }
        out[segment] = sum;
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_segmented_reduce *>(call->args);
    const bool is_supported = args->in.type == ASSAY_F32 && args->reduction == ASSAY_SEGMENT_SUM;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only sums of f32");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_segmented_reduce *>(call->args);
    kernel<<<args.in.segments / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
