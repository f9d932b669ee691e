#include <assay/cuda.h>
#include <assay/sparse.h>

static __global__ void kernel(assay_sddmm args) {
    const int64_t row = blockIdx.x;
    const double *x = static_cast<const double *>(args.x) + row * args.k;
    for (int64_t i = args.offsets[row] + threadIdx.x; i < args.offsets[row + 1]; i += blockDim.x) {
        const double *y = static_cast<const double *>(args.y) + int64_t{args.columns[i]} * args.k;
        double sum = 0;
        for (int32_t j = 0; j < args.k; j++) {
            sum += x[j] * y[j];
        }
        static_cast<double *>(args.values)[i] = sum;
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_sddmm *>(call->args);
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_sddmm *>(call->args);
    if (args.rows > 0) {
        kernel<<<args.rows, 32, 0, assay_stream(call)>>>(args);
    }
    return ASSAY_OK;
}
