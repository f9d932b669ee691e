#include <assay/segmented.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_segmented_sort *args = call->args;
    const bool is_supported = args->in.type == ASSAY_F32;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f32");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_segmented_sort *args = call->args;
    const int32_t *offsets = args->in.offsets;
    float *out = args->out;
    memcpy(out, args->in.values, sizeof *out * args->in.items);
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        qsort(out + offsets[segment], offsets[segment + 1] - offsets[segment], sizeof *out,
              ascending);
    }
    return ASSAY_OK;
}
