#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_csr2dense *args = call->args;
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_csr2dense *args = call->args;
    const double *values = args->a.values;
    double *dense = args->dense;
    memset(dense, 0, sizeof *dense * args->a.rows * args->a.cols);
    for (int64_t row = 0; row < args->a.rows; row++) {
        for (int32_t entry = args->a.offsets[row]; entry < args->a.offsets[row + 1]; entry++) {
            dense[row * args->a.cols + args->a.columns[entry]] = values[entry];
        }
    }
    return ASSAY_OK;
}
