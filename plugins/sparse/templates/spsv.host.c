#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_spsv *args = call->args;
    const bool is_supported = args->type == ASSAY_F64 && args->lower && !args->transpose;
    return is_supported ? ASSAY_OK
                        : assay_skip(call->reason, "only f64 and lower, without transpose");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_spsv *args = call->args;
    const double *values = args->a.values;
    const double *x = args->x;
    double *y = args->y;
    for (int32_t row = 0; row < args->a.rows; row++) {
        const int32_t diagonal = args->a.offsets[row + 1] - 1;
        double residual = args->alpha * x[row];
        for (int32_t entry = args->a.offsets[row]; entry < diagonal; entry++) {
            residual -= values[entry] * y[args->a.columns[entry]];
        }
        y[row] = residual / values[diagonal];
    }
    return ASSAY_OK;
}
