#include <assay/cuda.h>
#include <assay/sum.h>

static __global__ void kernel(assay_sum args) {
    float sum = 0;
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < args.count;
         i += int64_t{gridDim.x} * blockDim.x) {
        sum += args.values[i];
    }
    atomicAdd(args.total, sum);
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_sum *>(call->args);
    kernel<<<128, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
