#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_csr2coo args) {
    const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row < args.rows) {
        for (int32_t entry = args.offsets[row]; entry < args.offsets[row + 1]; entry++) {
            args.row_indices[entry] = static_cast<int32_t>(row);
        }
    }
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_csr2coo *>(call->args);
    kernel<<<args.rows / 256 + 1, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
