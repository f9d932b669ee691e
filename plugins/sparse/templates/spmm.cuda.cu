#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_spmm args) {
    const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const auto *values = static_cast<const double *>(args.a.values);
    for (int64_t j = 0; row < args.a.rows && j < args.k; j++) {
        const double *b = static_cast<const double *>(args.b) + j;
        double &c = static_cast<double *>(args.c)[row * args.k + j];
        double sum = 0;
        for (int32_t entry = args.a.offsets[row]; entry < args.a.offsets[row + 1]; entry++) {
            sum += values[entry] * b[int64_t{args.a.columns[entry]} * args.k];
        }
        c = args.alpha * sum + (args.beta == 0 ? 0 : args.beta * c);
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_spmm *>(call->args);
    const bool is_supported =
        args->type == ASSAY_F64 && !args->transpose && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK
                        : assay_skip(call->reason, "only f64 by rows, without transpose");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_spmm *>(call->args);
    kernel<<<args.a.rows / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
