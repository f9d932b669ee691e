#include <assay/sum.h>

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_sum *args = call->args;
    double total = *args->total;
    for (int64_t i = 0; i < args->count; i++) {
        total += args->values[i];
    }
    *args->total = (float)total;
    return ASSAY_OK;
}
