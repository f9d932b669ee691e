/* The parts of setup and run that all the implementations share. */
#include "sparse/cuda/spmv/plan.cuh"

assay_status applied_matrix(assay_call *call, const assay_spmv &args, assay_csr *matrix) {
    *matrix = args.a;
    return args.transpose ? device_transpose(call, args.type, &args.a, matrix) : ASSAY_OK;
}

/* A product without rows has no plan. */
void spmv_launch(const void *state, const assay_spmv *args, cudaStream_t stream) {
    const auto *stored = static_cast<const stored_plan *>(state);
    if (stored->launch != nullptr) {
        stored->launch(stored->plan, *args, stream);
    }
}
