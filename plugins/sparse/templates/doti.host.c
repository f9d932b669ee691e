#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_doti *args = call->args;
    const bool is_supported = args->type == ASSAY_F64;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_doti *args = call->args;
    const double *values = args->values;
    const double *y = args->y;
    double sum = 0;
    for (int32_t i = 0; i < args->nnz; i++) {
        sum += values[i] * y[args->indices[i]];
    }
    *(double *)args->result = sum;
    return ASSAY_OK;
}
