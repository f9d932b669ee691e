#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_spmv *args = call->args;
    const bool is_supported = args->type == ASSAY_F64 && !args->transpose;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64, without transpose");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_spmv *args = call->args;
    const double *values = args->a.values;
    const double *x = args->x;
    double *y = args->y;
    for (int32_t row = 0; row < args->a.rows; row++) {
        double sum = 0;
        for (int32_t entry = args->a.offsets[row]; entry < args->a.offsets[row + 1]; entry++) {
            sum += values[entry] * x[args->a.columns[entry]];
        }
        y[row] = args->alpha * sum + (args->beta == 0 ? 0 : args->beta * y[row]);
    }
    return ASSAY_OK;
}
