/* csr2dense in strips of rows, for a column-major result. */
#ifndef SPARSE_CUDA_CSR2DENSE_STRIPS_CUH
#define SPARSE_CUDA_CSR2DENSE_STRIPS_CUH

#include "sparse/cuda/convert/csr2dense/scatter.cuh"

#include <cstring>

/* A longer walk spreads its searches over more stores, but the last blocks leave the device idle.
 */
constexpr int32_t most_walk_tiles = 8;
constexpr int32_t strip_blocks = 4; /* On one multiprocessor. */

/* The mean length from which most batches of a row lie wholly within it. */
constexpr int32_t least_long_row = 64;

/* A column-major result is cut into strips of rows, and a block walks along a strip for a few
 * tiles. A thread has one row. Strips overlap by a sector, so that in each column a block can write
 * whole sectors wherever the column starts: memory would read a partly written one back. */
constexpr int32_t strip_overlap = sector_bytes / sizeof(float);

struct Strips {
    int32_t rows;         /* From one strip to the next; a multiple of the overlap. */
    int32_t column_words; /* From one column to the next in shared memory. */
    int32_t tile_columns;
    int32_t walk_columns; /* Those of one block. */
    uint32_t walks;       /* In a strip. */
    uint32_t abreast; /* The strips whose blocks alternate, so that their writes are adjacent. */
};

/* A tile in shared memory. Each column is shifted so that it is aligned as it is in the result. */
template <typename Word>
struct Patch {
    static constexpr int32_t vector_words = sizeof(uint4) / sizeof(Word);
    Word *words;
    int32_t column_words;
    uint32_t rows; /* Of the matrix. */
    int32_t first_column;

    __device__ Word *column_at(int32_t column) const {
        return words + ((column - first_column) * column_words + column * rows % vector_words);
    }
    /* Has a warp write its block's rows of one column. */
    __device__ void write(int32_t column, int32_t first_row, int32_t strip_rows,
                          Word *dense) const {
        const int32_t skipped = -(column * rows) % (sector_bytes / sizeof(Word));
        const int32_t end = min(skipped + strip_rows, static_cast<int32_t>(rows) - first_row);
        const int32_t whole = max(end - skipped, 0) / vector_words;
        const int32_t lane = lane_index();
        const Word *const from = column_at(column);
        Word *const to = dense + (int64_t{column} * rows + first_row);
#pragma unroll
        for (int32_t step = 0; step < block_warps / vector_words; step++) {
            const int32_t vector = step * warp_lanes + lane;
            if (vector < whole) {
                __stcs(reinterpret_cast<uint4 *>(to + skipped) + vector,
                       reinterpret_cast<const uint4 *>(from + skipped)[vector]);
            }
        }
        const int32_t rest = skipped + whole * vector_words + lane;
        if (rest < end) {
            to[rest] = from[rest];
        }
        if (first_row == 0 && lane < skipped) {
            to[lane] = from[lane];
        }
    }
};

/* A thread's next entries. Every load of a warp touches 32 cache lines, which is what limits long
 * rows, so an aligned batch is loaded as vectors. */
template <typename Word, bool long_rows>
__device__ Entries<Word, full_batch> load_batch(const assay_csr &a, uint32_t first, uint32_t end) {
    if (!long_rows || first % full_batch != 0 || first + full_batch > end) {
        return {a, first, 1, end};
    }
    constexpr int32_t vector_words = Patch<Word>::vector_words;
    static_assert(full_batch * sizeof(int32_t) == sizeof(uint4));
    uint4 loaded[1 + full_batch / vector_words] = {
        __ldg(reinterpret_cast<const uint4 *>(a.columns + first))};
#pragma unroll
    for (int32_t vector = 0; vector < full_batch / vector_words; vector++) {
        loaded[1 + vector] = __ldg(
            reinterpret_cast<const uint4 *>(static_cast<const Word *>(a.values) + first) + vector);
    }
    Entries<Word, full_batch> entries;
    static_assert(sizeof entries == sizeof loaded);
    memcpy(&entries, loaded, sizeof entries);
    return entries;
}

/* Only scatters the entries if `cleared` is given and says that the result has been. */
template <typename Word, bool long_rows>
__global__ void __launch_bounds__(block_threads, strip_blocks)
    strip_kernel(assay_csr2dense args, Strips strips, Bursts bursts, const bool *cleared) {
    const assay_csr &a = args.a;

    const uint32_t turn = blockIdx.x / strips.abreast;
    const uint32_t strip = turn / strips.walks * strips.abreast + blockIdx.x % strips.abreast;
    const uint32_t first_row = strip * strips.rows;
    const int32_t first = turn % strips.walks * strips.walk_columns;
    const int32_t last = first + min(strips.walk_columns, a.cols - first);
    const uint32_t row = first_row + threadIdx.x;
    const bool has_row = row < a.rows && threadIdx.x < strips.rows + strip_overlap;
    const int32_t start = has_row ? __ldg(a.offsets + row) : 0;
    const int32_t end = has_row ? __ldg(a.offsets + row + 1) : 0;
    const bool scatters = cleared != nullptr && *cleared;
    __syncwarp(); /* Keeps the loads above together, in one trip to memory. */
    if (scatters) {
        scatter_entries<Word>(args);
        return;
    }
    fetch_burst<Word>(a, bursts);
    if (first_row >= a.rows) {
        return;
    }
    /* Long rows step back to aligned batches. Placing an entry twice does no harm. */
    constexpr int32_t aligned = long_rows ? -full_batch : -1;
    int32_t entry = max(seek(a.columns, start, end, first, 0) & aligned, start);
    auto entries = load_batch<Word, long_rows>(a, entry, end);

    Patch<Word> patch{reinterpret_cast<Word *>(vectors), strips.column_words,
                      static_cast<uint32_t>(a.rows), first};
    while (patch.first_column < last) {
        const int32_t columns = min(strips.tile_columns, last - patch.first_column);
        const int32_t limit = patch.first_column + columns;
        clear_vectors(columns * (patch.column_words / patch.vector_words));
        __syncthreads();
        while (true) {
#pragma unroll
            for (int32_t step = 0; step < full_batch; step++) {
                if (entries.columns[step] >= patch.first_column && entries.columns[step] < limit) {
                    patch.column_at(entries.columns[step])[threadIdx.x] = entries.values[step];
                }
            }
            if (entries.columns[full_batch - 1] >= limit) {
                break;
            }
            entry = (entry + full_batch) & aligned;
            entries = load_batch<Word, long_rows>(a, entry, end);
        }
        __syncthreads();
        for (int32_t column = threadIdx.x / warp_lanes; column < columns; column += block_warps) {
            patch.write(patch.first_column + column, first_row, strips.rows,
                        static_cast<Word *>(args.dense));
        }
        __syncthreads();
        patch.first_column = limit;
    }
}

template <typename Word>
void launch_strips(const assay_csr2dense &args, int64_t processors, const bool *cleared,
                   cudaStream_t stream) {
    const assay_csr &a = args.a;
    const int64_t resident = processors * strip_blocks;
    const int64_t count = divide_up(a.rows, block_threads - strip_overlap);
    Strips strips{};
    strips.rows = divide_up(a.rows, count * strip_overlap) * strip_overlap;
    strips.column_words = strips.rows + strip_overlap + Patch<Word>::vector_words;
    const int64_t column_bytes = strips.column_words * sizeof(Word);
    const int64_t fitting = divide_up(most_tile_bytes / column_bytes, block_warps) * block_warps;
    const int64_t share = divide_up(a.cols, std::max<int64_t>(resident / count, 1));
    strips.walk_columns =
        std::min(divide_up(share, block_warps) * block_warps, fitting * most_walk_tiles);
    strips.tile_columns = std::min<int64_t>(fitting, strips.walk_columns);
    strips.walks = divide_up(a.cols, strips.walk_columns);
    strips.abreast = std::min<int64_t>(count, 2);
    const int64_t blocks = divide_up(count, strips.abreast) * strips.abreast * strips.walks;
    const auto kernel =
        a.nnz / a.rows >= least_long_row ? strip_kernel<Word, true> : strip_kernel<Word, false>;
    kernel<<<blocks, block_threads, strips.tile_columns * column_bytes, stream>>>(
        args, strips, plan_bursts(a, blocks, resident), cleared);
}

#endif
