#include <assay/cuda.h>
#include <assay/dense.h>

/* One thread for each element of C = alpha op(A) op(B) + beta C. */
static __global__ void kernel(assay_gemm args) {
    const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index >= int64_t{args.m} * args.n) {
        return;
    }
    const auto *a = static_cast<const float *>(args.a);
    const auto *b = static_cast<const float *>(args.b);
    auto *c = static_cast<float *>(args.c);
    float sum = 0;
    for (int64_t p = 0; p < args.k; p++) {
        sum += a[assay_gemm_index_a(&args, index / args.n, p)] *
               b[assay_gemm_index_b(&args, p, index % args.n)];
    }
    c[index] = static_cast<float>(args.alpha * sum + (args.beta == 0 ? 0 : args.beta * c[index]));
}

static assay_status setup(assay_call *call) {
    const auto &args = *static_cast<const assay_gemm *>(call->args);
    return args.type == ASSAY_F32 ? ASSAY_OK : assay_skip(call->reason, "needs dtype = f32");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_gemm *>(call->args);
    const auto blocks = static_cast<unsigned>((int64_t{args.m} * args.n + 255) / 256);
    kernel<<<blocks, 256, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}
