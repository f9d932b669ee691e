#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_dense2csr *args = call->args;
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_dense2csr *args = call->args;
    const double *dense = args->dense;
    double *values = args->values;
    args->offsets[0] = 0;
    for (int32_t row = 0, entry = 0; row < args->rows; args->offsets[++row] = entry) {
        for (int32_t column = 0; column < args->cols; column++, dense++) {
            if (*dense != 0) {
                args->columns[entry] = column;
                values[entry++] = *dense;
            }
        }
    }
    return ASSAY_OK;
}
