/* cuda.auto for the conversions. docs/kernels/conversions.md explains the designs. */
#include "sparse/cuda/convert/convert.cuh"

/* Notes the size of the device. */
static assay_status setup_conversion(assay_call *call) {
    auto &state = *static_cast<Conversion *>(call->state);
    state.processors = assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    state.resident_threads =
        state.processors * assay_cuda_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    return ASSAY_OK;
}

/* The same, with a word of scratch memory that starts at zero. */
static assay_status setup_with_word(assay_call *call) {
    auto &state = *static_cast<Conversion *>(call->state);
    ASSAY_TRY(assay_allocate(call, &state.scratch, sizeof(uint64_t)));
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(state.scratch, 0, sizeof(uint64_t), assay_stream(call)));
    return setup_conversion(call);
}

#define CONVERSION(OPERATION, SUMMARY, SETUP, RUN)                                           \
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = OPERATION, .summary = SUMMARY,    \
                         .device = "cuda", .state_size = sizeof(Conversion), .setup = SETUP, \
                         .run = RUN)

static const assay_implementation implementations[] = {
    CONVERSION("csr2coo", "Equal tiles of entries, each searching for its rows", setup_conversion,
               run_csr2coo),
    CONVERSION("csr2dense", "Writes zeros and entries together, or scatters where that is cheap",
               setup_with_word, run_csr2dense),
    CONVERSION("dense_nnz", "One pass in memory order for the counts and the total",
               setup_with_word, run_dense_nnz),
    CONVERSION("dense2csr", "One pass that makes a bitmap, then a gather of the entries",
               setup_dense2csr, run_dense2csr),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
