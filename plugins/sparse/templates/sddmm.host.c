#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_sddmm *args = call->args;
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_sddmm *args = call->args;
    for (int64_t row = 0; row < args->rows; row++) {
        const double *x = (const double *)args->x + row * args->k;
        for (int32_t entry = args->offsets[row]; entry < args->offsets[row + 1]; entry++) {
            const double *y = (const double *)args->y + (int64_t)args->columns[entry] * args->k;
            double sum = 0;
            for (int32_t j = 0; j < args->k; j++) {
                sum += x[j] * y[j];
            }
            ((double *)args->values)[entry] = sum;
        }
    }
    return ASSAY_OK;
}
