#include <assay/segmented.h>

/* Not timed: analyse, allocate or decline here. */
static assay_status setup(assay_call *call) {
    const assay_segmented_scan *args = call->args;
    const bool suits = args->in.type == ASSAY_F32;
    return suits ? ASSAY_OK : assay_skip(call->reason, "only f32");
}

/* One call: this is what is timed. */
static assay_status run(assay_call *call) {
    const assay_segmented_scan *args = call->args;
    const float *values = args->in.values;
    float *out = args->out;
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        float sum = 0;
        for (int32_t at = args->in.offsets[segment]; at < args->in.offsets[segment + 1]; at++) {
            out[at] = args->inclusive ? sum + values[at] : sum;
            sum += values[at];
        }
    }
    return ASSAY_OK;
}
