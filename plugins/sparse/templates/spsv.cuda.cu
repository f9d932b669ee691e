#include <assay/cuda.h>
#include <assay/sparse.h>

/* A single thread, since each row depends on earlier rows. Parallelize this. */
static __global__ void kernel(assay_spsv args) {
    const auto *values = static_cast<const double *>(args.a.values);
    auto *y = static_cast<double *>(args.y);
    for (int32_t row = 0; row < args.a.rows; row++) {
        const int32_t diagonal = args.a.offsets[row + 1] - 1;
        double residual = args.alpha * static_cast<const double *>(args.x)[row];
        for (int32_t entry = args.a.offsets[row]; entry < diagonal; entry++) {
            residual -= values[entry] * y[args.a.columns[entry]];
        }
        y[row] = residual / values[diagonal];
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_spsv *>(call->args);
    const bool is_supported = args->type == ASSAY_F64 && args->lower && !args->transpose;
    return is_supported ? ASSAY_OK
                        : assay_skip(call->reason, "only f64 and lower, without transpose");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_spsv *>(call->args);
    kernel<<<1, 1, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
