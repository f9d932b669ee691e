#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_spmv args) {
    const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row < args.a.rows) {
        const auto *values = static_cast<const double *>(args.a.values);
        auto *y = static_cast<double *>(args.y);
        double sum = 0;
        for (int32_t entry = args.a.offsets[row]; entry < args.a.offsets[row + 1]; entry++) {
            sum += values[entry] * static_cast<const double *>(args.x)[args.a.columns[entry]];
        }
        y[row] = args.alpha * sum + (args.beta == 0 ? 0 : args.beta * y[row]);
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_spmv *>(call->args);
    const bool is_supported = args->type == ASSAY_F64 && !args->transpose;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64, without transpose");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_spmv *>(call->args);
    kernel<<<args.a.rows / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
