#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_doti args) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const auto *values = static_cast<const double *>(args.values);
    const auto *y = static_cast<const double *>(args.y);
    if (i < args.nnz) {
        atomicAdd(static_cast<double *>(args.result), values[i] * y[args.indices[i]]);
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_doti *>(call->args);
    const bool is_supported = args->type == ASSAY_F64;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_doti *>(call->args);
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.result, 0, sizeof(double), assay_stream(call)));
    kernel<<<args.nnz / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
