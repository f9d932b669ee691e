#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_csr2dense args) {
    const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row < args.a.rows) {
        double *dense = static_cast<double *>(args.dense) + row * args.a.cols;
        for (int32_t entry = args.a.offsets[row]; entry < args.a.offsets[row + 1]; entry++) {
            dense[args.a.columns[entry]] = static_cast<const double *>(args.a.values)[entry];
        }
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_csr2dense *>(call->args);
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_csr2dense *>(call->args);
    const size_t bytes = sizeof(double) * args.a.rows * args.a.cols;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.dense, 0, bytes, assay_stream(call)));
    kernel<<<args.a.rows / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
