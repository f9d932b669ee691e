/* csr2dense by clearing a column-major result and scattering the entries. A clear runs an eighth
 * faster than strips, and the scatter costs little if entries are few or land close together. */
#ifndef SPARSE_CUDA_CSR2DENSE_SCATTER_CUH
#define SPARSE_CUDA_CSR2DENSE_SCATTER_CUH

#include "common/search.cuh"
#include "sparse/cuda/convert/csr2dense/common.cuh"

/* Whether most of a sample of rows have their middle entry near that of the next row, as in a band
 * or a mesh. A whole warp calls it, and every warp gets the same answer. */
__device__ inline bool is_clustered(const assay_csr &a) {
    const int32_t lane = lane_index();
    const int32_t *const offsets = a.offsets + int64_t{a.rows - 1} * lane / warp_lanes;
    const auto middle = [&](int32_t row) {
        const int32_t start = __ldg(offsets + row);
        return __ldg(a.columns + min(start + (__ldg(offsets + row + 1) - start) / 2, a.nnz - 1));
    };
    const bool near = abs(middle(0) - middle(1)) <= a.cols / 128;
    return __popc(__ballot_sync(all_lanes, near)) > warp_lanes / 2;
}

/* Clears the result if the entries are clustered, and says whether it has. */
template <typename Word>
__global__ void __launch_bounds__(block_threads) clear_kernel(assay_csr2dense args, bool *cleared) {
    const bool clustered = is_clustered(args.a);
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *cleared = clustered;
    }
    if (!clustered) {
        return;
    }
    constexpr int32_t vector_words = sizeof(uint4) / sizeof(Word);
    const int64_t words = int64_t{args.a.rows} * args.a.cols;
    const int64_t thread = blockIdx.x * block_threads + threadIdx.x;
    for (int64_t vector = thread; vector < words / vector_words;
         vector += int64_t{gridDim.x} * block_threads) {
        static_cast<uint4 *>(args.dense)[vector] = {};
    }
    if (thread < words % vector_words) {
        static_cast<Word *>(args.dense)[words - 1 - thread] = 0;
    }
}

/* The whole grid calls it. */
template <typename Word>
__device__ void scatter_entries(const assay_csr2dense &args) {
    const assay_csr &a = args.a;
    for (uint32_t entry = blockIdx.x * block_threads + threadIdx.x; entry < a.nnz;
         entry += gridDim.x * block_threads) {
        const int64_t column = __ldg(a.columns + entry);
        const Word value = __ldg(static_cast<const Word *>(a.values) + entry);
        static_cast<Word *>(args.dense)[column * a.rows + group_of(a.offsets, a.rows, entry)] =
            value;
    }
}

template <typename Word>
__global__ void __launch_bounds__(block_threads) scatter_kernel(assay_csr2dense args) {
    scatter_entries<Word>(args);
}

#endif
