#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_roti *args = call->args;
    const bool is_supported = args->type == ASSAY_F64;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_roti *args = call->args;
    double *values = args->values;
    double *y = args->y;
    for (int32_t i = 0; i < args->nnz; i++) {
        const double v = values[i];
        const double w = y[args->indices[i]];
        values[i] = args->c * v + args->s * w;
        y[args->indices[i]] = args->c * w - args->s * v;
    }
    return ASSAY_OK;
}
