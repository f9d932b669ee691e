/* csr2dense in contiguous tiles of the result: for a row-major one, or one with few rows. */
#ifndef SPARSE_CUDA_CSR2DENSE_TILES_CUH
#define SPARSE_CUDA_CSR2DENSE_TILES_CUH

#include "sparse/cuda/convert/csr2dense/common.cuh"

constexpr int32_t tile_blocks = 6; /* On one multiprocessor. */

/* Builds a contiguous tile of the result in shared memory and writes it 16 bytes a thread. The
 * threads divide themselves among the rows that reach into the tile. */
template <typename Word, int32_t batch>
__global__ void __launch_bounds__(block_threads, tile_blocks)
    tile_kernel(assay_csr2dense args, int32_t tile, Bursts bursts) {
    constexpr int32_t vector_words = sizeof(uint4) / sizeof(Word);
    Word *const words = reinterpret_cast<Word *>(vectors);
    const assay_csr &a = args.a;
    const int64_t first = int64_t{blockIdx.x} * tile;
    const int32_t count = min(int64_t{tile}, int64_t{a.rows} * a.cols - first);
    clear_vectors(tile / vector_words);
    const bool by_rows = args.layout == ASSAY_ROW_MAJOR;
    const int32_t row_stride = by_rows ? a.cols : 1;
    const int32_t column_stride = by_rows ? 1 : a.rows;
    const int32_t first_row = by_rows ? first / a.cols : 0;
    const uint32_t first_column = by_rows ? first - int64_t{first_row} * a.cols : first / a.rows;
    const int32_t rows = by_rows ? (first_column + count - 1) / a.cols + 1 : a.rows;
    const int32_t lanes = max(block_threads / rows, 1);
    const int32_t groups = block_threads / lanes;
    const int32_t group = threadIdx.x / lanes;
    __syncthreads();
    fetch_burst<Word>(a, bursts);

    for (int32_t index = group; index < rows && group < groups; index += groups) {
        const int32_t row = first_row + index;
        const int64_t origin = int64_t{row} * row_stride - first;
        const int32_t end = a.offsets[row + 1];
        uint32_t entry = a.offsets[row];
        if (origin < 0) {
            entry = seek(a.columns, entry, end, first_column, lanes);
        }
        int64_t at = 0;
        for (entry += threadIdx.x % lanes; entry < end && at < count; entry += batch * lanes) {
            const Entries<Word, batch> entries(a, entry, lanes, end);
#pragma unroll
            for (int32_t step = 0; step < batch; step++) {
                at = origin + int64_t{entries.columns[step]} * column_stride;
                if (at >= 0 && at < count && entries.columns[step] < a.cols) {
                    words[at] = entries.values[step];
                }
            }
        }
    }
    __syncthreads();

    Word *const out = static_cast<Word *>(args.dense) + first;
    for (int32_t vector = threadIdx.x; vector < count / vector_words; vector += block_threads) {
        __stcs(reinterpret_cast<uint4 *>(out) + vector, vectors[vector]);
    }
    if (threadIdx.x < count % vector_words) {
        out[count - 1 - threadIdx.x] = words[count - 1 - threadIdx.x];
    }
}

template <typename Word>
void launch_tiles(const assay_csr2dense &args, int64_t processors, cudaStream_t stream) {
    const assay_csr &a = args.a;
    const int64_t resident = processors * tile_blocks;
    const int64_t elements = int64_t{a.rows} * a.cols;
    const int64_t share = divide_up(elements * sizeof(Word), resident * least_tile_bytes);
    const int32_t bytes = std::min<int64_t>(share * least_tile_bytes, most_tile_bytes);
    const int32_t tile = bytes / sizeof(Word);
    const int64_t blocks = divide_up(elements, tile);
    const Bursts bursts =
        args.layout == ASSAY_ROW_MAJOR ? plan_bursts(a, blocks, resident) : Bursts{};
    const auto kernel = a.nnz > elements / 8 ? tile_kernel<Word, full_batch> : tile_kernel<Word, 1>;
    kernel<<<blocks, block_threads, bytes, stream>>>(args, tile, bursts);
}

#endif
