#include <assay/cuda.h>
#include <assay/sparse.h>

/* A single thread, since each row offset depends on the previous row. Parallelize this. */
static __global__ void kernel(assay_dense2csr args) {
    const auto *dense = static_cast<const double *>(args.dense);
    args.offsets[0] = 0;
    for (int32_t row = 0, entry = 0; row < args.rows; args.offsets[++row] = entry) {
        for (int32_t column = 0; column < args.cols; column++, dense++) {
            if (*dense != 0) {
                args.columns[entry] = column;
                static_cast<double *>(args.values)[entry++] = *dense;
            }
        }
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_dense2csr *>(call->args);
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_dense2csr *>(call->args);
    kernel<<<1, 1, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
