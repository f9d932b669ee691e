#include <assay/cuda.h>
#include <assay/sparse.h>

/* A counting sort on a single thread, which fills each column from its end. Parallelize this. */
static __global__ void kernel(assay_csr2csc args) {
    const assay_csr a = args.a;
    memset(args.offsets, 0, sizeof(int32_t) * (a.cols + size_t{1}));
    for (int32_t i = 0; i < a.nnz; i++) {
        args.offsets[a.columns[i]]++;
    }
    for (int32_t i = 0; i < a.cols; i++) {
        args.offsets[i + 1] += args.offsets[i];
    }
    for (int32_t row = a.rows - 1; row >= 0; row--) {
        for (int32_t i = a.offsets[row]; i < a.offsets[row + 1]; i++) {
            const int32_t index = --args.offsets[a.columns[i]];
            args.row_indices[index] = row;
            static_cast<double *>(args.values)[index] = static_cast<const double *>(a.values)[i];
        }
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_csr2csc *>(call->args);
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. It only enqueues work on the stream. */
static assay_status run(assay_call *call) {
    kernel<<<1, 1, 0, assay_stream(call)>>>(*static_cast<const assay_csr2csc *>(call->args));
    return ASSAY_OK;
}
