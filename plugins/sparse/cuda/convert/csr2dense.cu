/* Chooses a method for csr2dense. Tiles and strips write zeros and entries together, so memory is
 * written once and never read back, as it is by a scatter into a cleared matrix. */
#include "sparse/cuda/convert/csr2dense/strips.cuh"
#include "sparse/cuda/convert/csr2dense/tiles.cuh"

namespace {

/* From this many rows, a column-major result keeps enough threads busy with one row each. */
constexpr int32_t least_strip_rows = 48;

/* A smaller result does not repay the scatter's launch. */
constexpr int64_t least_cleared_bytes = 24 << 20;

/* The elements for each entry from which a scatter pays if entries are clustered, and anyway. */
constexpr int64_t clustered_sparsity = 16;
constexpr int64_t any_sparsity = 512;

template <typename Word>
assay_status launch(assay_call *call, const assay_csr2dense &args) {
    const auto &device = *static_cast<const Conversion *>(call->state);
    const cudaStream_t stream = assay_stream(call);
    const assay_csr &a = args.a;
    const int64_t elements = int64_t{a.rows} * a.cols;
    const int64_t bytes = elements * sizeof(Word);
    const int64_t sparsity = elements / std::max(a.nnz, 1);
    if (args.layout == ASSAY_ROW_MAJOR || a.rows < least_strip_rows) {
        launch_tiles<Word>(args, device.processors, stream);
    } else if (bytes < least_cleared_bytes || sparsity < clustered_sparsity) {
        launch_strips<Word>(args, device.processors, nullptr, stream);
    } else if (sparsity >= any_sparsity || a.rows < block_threads) {
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.dense, 0, bytes, stream));
        scatter_kernel<Word><<<a.nnz / block_threads + 1, block_threads, 0, stream>>>(args);
    } else {
        auto *const cleared = static_cast<bool *>(device.scratch);
        clear_kernel<Word>
            <<<device.resident_threads / block_threads, block_threads, 0, stream>>>(args, cleared);
        launch_strips<Word>(args, device.processors, cleared, stream);
    }
    return ASSAY_OK;
}

} // namespace

assay_status run_csr2dense(assay_call *call) {
    auto args = *static_cast<const assay_csr2dense *>(call->args);
    if (args.a.cols == 1) {
        args.layout = ASSAY_ROW_MAJOR; /* The two layouts are the same, and this one is faster. */
    }
    if (args.a.rows > 0 && args.a.cols > 0) {
        return (args.type == ASSAY_F32 ? launch<uint32_t> : launch<unsigned long long>)(call, args);
    }
    return ASSAY_OK;
}
