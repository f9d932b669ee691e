#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_spmm *args = call->args;
    const bool is_supported =
        args->type == ASSAY_F64 && !args->transpose && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK
                        : assay_skip(call->reason, "only f64 by rows, without transpose");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_spmm *args = call->args;
    const double *values = args->a.values;
    const double *b = args->b;
    double *c = args->c;
    for (int64_t i = 0; i < (int64_t)args->a.rows * args->k; i++) {
        const int32_t *offsets = args->a.offsets + i / args->k;
        double sum = 0;
        for (int32_t entry = offsets[0]; entry < offsets[1]; entry++) {
            sum += values[entry] * b[(int64_t)args->a.columns[entry] * args->k + i % args->k];
        }
        c[i] = args->alpha * sum + (args->beta == 0 ? 0 : args->beta * c[i]);
    }
    return ASSAY_OK;
}
