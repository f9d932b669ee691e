#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_roti args) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    auto *values = static_cast<double *>(args.values);
    auto *y = static_cast<double *>(args.y);
    if (i < args.nnz) {
        const double v = values[i];
        const double w = y[args.indices[i]];
        values[i] = args.c * v + args.s * w;
        y[args.indices[i]] = args.c * w - args.s * v;
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_roti *>(call->args);
    const bool is_supported = args->type == ASSAY_F64;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_roti *>(call->args);
    kernel<<<args.nnz / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
