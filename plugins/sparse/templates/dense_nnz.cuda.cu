#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_dense_nnz args) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < int64_t{args.rows} * args.cols && static_cast<const double *>(args.dense)[i] != 0) {
        atomicAdd(&args.counts[args.by_column ? i % args.cols : i / args.cols], 1);
        atomicAdd(args.total, 1);
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_dense_nnz *>(call->args);
    const bool is_supported = args->type == ASSAY_F64 && args->layout == ASSAY_ROW_MAJOR;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "only f64 in row layout");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_dense_nnz *>(call->args);
    const size_t bytes = sizeof(int32_t) * (args.by_column ? args.cols : args.rows);
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.counts, 0, bytes, assay_stream(call)));
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.total, 0, sizeof(int32_t), assay_stream(call)));
    kernel<<<int64_t{args.rows} * args.cols / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
