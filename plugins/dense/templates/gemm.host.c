#include <assay/dense.h>

static assay_status setup(assay_call *call) {
    const assay_gemm *args = call->args;
    return args->type == ASSAY_F32 ? ASSAY_OK : assay_skip(call->reason, "needs dtype = f32");
}

/* The timed call: C = alpha op(A) op(B) + beta C. */
static assay_status run(assay_call *call) {
    const assay_gemm *args = call->args;
    const float *a = args->a;
    const float *b = args->b;
    float *c = args->c;
    for (int64_t row = 0; row < args->m; row++) {
        for (int64_t column = 0; column < args->n; column++) {
            float sum = 0;
            for (int64_t p = 0; p < args->k; p++) {
                sum += a[assay_gemm_index_a(args, row, p)] * b[assay_gemm_index_b(args, p, column)];
            }
            const int64_t index = row * args->n + column;
            c[index] = (float)(args->alpha * sum + (args->beta == 0 ? 0 : args->beta * c[index]));
        }
    }
    return ASSAY_OK;
}
