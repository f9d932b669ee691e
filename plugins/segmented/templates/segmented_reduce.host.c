#include <assay/segmented.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    const bool is_supported = args->in.type == ASSAY_F32 && args->reduction == ASSAY_SEGMENT_SUM;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only sums of f32");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    const float *values = args->in.values;
    float *out = args->out;
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        float sum = 0;
        for (int32_t index = args->in.offsets[segment]; index < args->in.offsets[segment + 1];
             index++) {
            sum += values[index];
        }
        out[segment] = sum;
    }
    return ASSAY_OK;
}
