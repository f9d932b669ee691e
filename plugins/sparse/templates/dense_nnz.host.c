#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_dense_nnz *args = call->args;
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_dense_nnz *args = call->args;
    const double *dense = args->dense;
    memset(args->counts, 0, sizeof(int32_t) * (args->by_column ? args->cols : args->rows));
    *args->total = 0;
    for (int64_t i = 0; i < (int64_t)args->rows * args->cols; i++) {
        if (dense[i] != 0) {
            args->counts[args->by_column ? i % args->cols : i / args->cols]++;
            ++*args->total;
        }
    }
    return ASSAY_OK;
}
