/* dense2csr. The dense matrix is read once, into a bitmap with a word for every 32 columns of a
 * row, in the order of CSR. Counting bits then gives each entry its place, and only the entries are
 * fetched again. Columns come out ascending. */
#include "sparse/cuda/convert/convert.cuh"

namespace {

constexpr int32_t word_bits = 32;

/* Loads that a thread has in flight. */
constexpr int32_t batch = 8;

/* A block fills in one tile of the bitmap. A tile's start is the sum of the earlier groups of tiles
 * and of the earlier tiles in its group. */
constexpr int32_t thread_words = 4;
constexpr int32_t tile_words = thread_words * block_threads;
constexpr int32_t group_tiles = block_threads;

/* Several blocks share a tile with more entries than this, though each must repeat its scan. */
constexpr int32_t block_entries = 16 * block_threads;

/* From this many entries, visiting all of a tile's bits costs less than a search for each. */
constexpr uint32_t crowded_tile_entries = 8 * tile_words;

/* Entries that a thread fetches at once. More hide latency, but cost registers. */
constexpr int32_t copy_batch = 4;

struct Bitmap {
    int32_t row_words;
    int64_t count;
    int32_t tiles;
    int32_t groups;
    uint32_t *words;
    int32_t *tile_sums;
    int32_t *group_sums;

    __device__ uint32_t word(int64_t index) const {
        return index < count ? __ldg(words + index) : 0;
    }
    /* The first kernel's threads clear the sums that the second adds to. */
    __device__ void clear_sum(int64_t thread) const {
        if (thread < groups) {
            group_sums[thread] = 0;
        }
    }
};

Bitmap shape_bitmap(const assay_dense2csr &args) {
    Bitmap bitmap{.row_words = static_cast<int32_t>(divide_up(args.cols, word_bits))};
    bitmap.count = int64_t{args.rows} * bitmap.row_words;
    bitmap.tiles = divide_up(bitmap.count, tile_words);
    bitmap.groups = divide_up(bitmap.tiles, group_tiles);
    return bitmap;
}

template <typename Real>
struct Dense {
    const Real *elements;
    int32_t rows;
    int32_t cols;
    int32_t row_stride;
    int32_t column_stride;

    __device__ Real at(int32_t row, uint32_t column) const {
        return __ldg(elements + int64_t{row} * row_stride + int64_t{column} * column_stride);
    }
};

/* Where a row's elements are adjacent, a warp votes on each word. */
template <typename Real>
__global__ void __launch_bounds__(block_threads) vote_kernel(Dense<Real> dense, Bitmap bitmap) {
    const int64_t thread = int64_t{blockIdx.x} * block_threads + threadIdx.x;
    const int32_t lane = lane_index();
    const int64_t first = thread / warp_lanes * batch;
    bitmap.clear_sum(thread);
    uint32_t row = first / bitmap.row_words;
    uint32_t column = (first - int64_t{row} * bitmap.row_words) * word_bits;
    Real values[batch];
#pragma unroll
    for (int32_t step = 0; step < batch; step++) {
        values[step] =
            row < dense.rows && column + lane < dense.cols ? dense.at(row, column + lane) : 0;
        column += word_bits;
        if (column >= dense.cols) {
            column = 0;
            row++;
        }
    }
    uint32_t word = 0;
#pragma unroll
    for (int32_t step = 0; step < batch; step++) {
        const uint32_t voted = __ballot_sync(all_lanes, values[step] != 0);
        word = lane == step ? voted : word;
    }
    if (lane < batch && first + lane < bitmap.count) {
        bitmap.words[first + lane] = word;
    }
}

/* Where neighbouring rows are close, a thread makes a whole word and a warp covers 32 rows. */
template <typename Real>
__global__ void __launch_bounds__(block_threads) walk_kernel(Dense<Real> dense, Bitmap bitmap) {
    const int64_t thread = int64_t{blockIdx.x} * block_threads + threadIdx.x;
    bitmap.clear_sum(thread);
    if (thread >= bitmap.count) {
        return;
    }
    const int32_t index = thread / dense.rows;
    const int32_t row = thread - int64_t{index} * dense.rows;
    const int32_t first = index * word_bits;
    const int32_t bits = min(word_bits, dense.cols - first);
    uint32_t word = 0;
    for (int32_t base = 0; base < bits; base += batch) {
        Real values[batch];
#pragma unroll
        for (int32_t step = 0; step < batch; step++) {
            values[step] = base + step < bits ? dense.at(row, first + base + step) : 0;
        }
#pragma unroll
        for (int32_t step = 0; step < batch; step++) {
            word |= uint32_t{values[step] != 0} << (base + step);
        }
    }
    bitmap.words[int64_t{row} * bitmap.row_words + index] = word;
}

__global__ void __launch_bounds__(block_threads) sum_kernel(Bitmap bitmap) {
    int32_t found = 0;
#pragma unroll
    for (int32_t step = 0; step < thread_words; step++) {
        const uint32_t index = step * block_threads + threadIdx.x;
        found += __popc(bitmap.word(int64_t{blockIdx.x} * tile_words + index));
    }
    const int32_t sum = block_sum(found);
    if (threadIdx.x == 0) {
        bitmap.tile_sums[blockIdx.x] = sum;
        atomicAdd(bitmap.group_sums + blockIdx.x / group_tiles, sum);
    }
}

__device__ int32_t entries_before_tile(const Bitmap &bitmap) {
    const int32_t group = blockIdx.x / group_tiles;
    const uint32_t tile = group * group_tiles + threadIdx.x;
    int32_t before = tile < blockIdx.x ? bitmap.tile_sums[tile] : 0;
    for (int32_t earlier = threadIdx.x; earlier < group; earlier += block_threads) {
        before += bitmap.group_sums[earlier];
    }
    return block_sum(before);
}

/* The sum of `value` over the block's earlier threads. */
__device__ int32_t sum_before_thread(int32_t value) {
    __shared__ int32_t warp_sums[block_warps];
    const int32_t lane = lane_index();
    const int32_t warp = threadIdx.x / warp_lanes;
    const int32_t sum = sum_through_lane(value, lane);
    if (lane == warp_lanes - 1) {
        warp_sums[warp] = sum;
    }
    __syncthreads();
    return sum - value + __reduce_add_sync(all_lanes, lane < warp ? warp_sums[lane] : 0);
}

/* The place of the set bit that has `rank` set bits below it. */
__device__ int32_t bit_with_rank(uint32_t word, int32_t rank) {
    int32_t bit = 0;
#pragma unroll
    for (int32_t step = word_bits / 2; step > 0; step /= 2) {
        bit += __popc(word & ((1U << (bit + step)) - 1)) <= rank ? step : 0;
    }
    return bit;
}

/* An element's place in a tile of the bitmap, and its entry in the result or -1. */
struct Place {
    uint32_t word;
    int32_t bit;
    int32_t entry;
};

/* A scanned tile in shared memory. */
struct Tile {
    const uint32_t *words;
    const int32_t *starts; /* The first entry of each word. */
    int32_t first_row;
    uint32_t skipped; /* The words of that row before the tile. */
    uint32_t row_words;

    __device__ Place find_entry(uint32_t rank) const {
        const int32_t entry = starts[0] + rank;
        uint32_t word = 0;
#pragma unroll
        for (int32_t step = tile_words / 2; step > 0; step /= 2) {
            word += starts[word + step] <= entry ? step : 0;
        }
        return {word, bit_with_rank(words[word], entry - starts[word]), entry};
    }
    __device__ Place find_bit(uint32_t index) const {
        const uint32_t word = index / word_bits;
        const int32_t bit = index % word_bits;
        const int32_t entry = starts[word] + __popc(words[word] & ((1U << bit) - 1));
        return {word, bit, (words[word] >> bit & 1) != 0 ? entry : -1};
    }
};

/* Copies the elements that `find` gives for 0 to `count` - 1. The blocks along y share them. */
template <typename Real, typename Find>
__device__ void copy_entries(const Dense<Real> &dense, const Tile &tile,
                             const assay_dense2csr &args, uint32_t count, Find find) {
    const uint32_t stride = gridDim.y * block_threads;
    for (uint32_t first = blockIdx.y * block_threads + threadIdx.x; first < count;
         first += copy_batch * stride) {
        uint32_t entries[copy_batch];
        int32_t columns[copy_batch];
        Real values[copy_batch];
#pragma unroll
        for (int32_t step = 0; step < copy_batch; step++) {
            const uint32_t index = first + step * stride;
            const Place place = index < count ? find(index) : Place{0, 0, -1};
            const uint32_t word = tile.skipped + place.word;
            entries[step] = place.entry;
            columns[step] = word % tile.row_words * word_bits + place.bit;
            values[step] = place.entry >= 0
                               ? dense.at(tile.first_row + word / tile.row_words, columns[step])
                               : 0;
        }
#pragma unroll
        for (int32_t step = 0; step < copy_batch; step++) {
            if (entries[step] < args.nnz) {
                args.columns[entries[step]] = columns[step];
                static_cast<Real *>(args.values)[entries[step]] = values[step];
            }
        }
    }
}

/* Scans the tile's words, then gives each thread single entries, so that the stores are adjacent
 * however the entries are spread. */
template <typename Real>
__global__ void __launch_bounds__(block_threads, 8)
    fill_kernel(Dense<Real> dense, Bitmap bitmap, assay_dense2csr args) {
    __shared__ uint32_t words[tile_words];
    __shared__ int32_t starts[tile_words + 1];
    const int64_t first = int64_t{blockIdx.x} * tile_words;
    const int32_t first_row = first / bitmap.row_words;
    const uint32_t skipped = first - int64_t{first_row} * bitmap.row_words;
    const int32_t own = threadIdx.x * thread_words;
    int32_t found = 0;
#pragma unroll
    for (int32_t step = 0; step < thread_words; step++) {
        words[own + step] = bitmap.word(first + own + step);
        found += __popc(words[own + step]);
    }
    int32_t start = entries_before_tile(bitmap);
    start += sum_before_thread(found);
    for (int32_t index = own; index < own + thread_words; index++) {
        starts[index] = start;
        if (blockIdx.y == 0 && (skipped + index) % bitmap.row_words == 0 &&
            first + index < bitmap.count) {
            args.offsets[first_row + (skipped + index) / bitmap.row_words] = start;
        }
        start += __popc(words[index]);
    }
    if (threadIdx.x == block_threads - 1) {
        starts[tile_words] = start;
        if (blockIdx.y == 0 && blockIdx.x == gridDim.x - 1) {
            args.offsets[args.rows] = start;
        }
    }
    __syncthreads();

    const Tile tile{words, starts, first_row, skipped, static_cast<uint32_t>(bitmap.row_words)};
    const uint32_t entries = starts[tile_words] - starts[0];
    if (entries < crowded_tile_entries) {
        copy_entries(dense, tile, args, entries,
                     [&](uint32_t rank) { return tile.find_entry(rank); });
    } else {
        copy_entries(dense, tile, args, tile_words * word_bits,
                     [&](uint32_t bit) { return tile.find_bit(bit); });
    }
}

template <typename Real>
void launch(const assay_dense2csr &args, const Bitmap &bitmap, cudaStream_t stream) {
    const bool row_major = args.layout == ASSAY_ROW_MAJOR;
    const Dense<Real> dense{static_cast<const Real *>(args.dense), args.rows, args.cols,
                            row_major ? args.cols : 1, row_major ? 1 : args.rows};
    if (row_major ? args.cols > word_bits / 2 : args.rows < 4) {
        const int64_t blocks = divide_up(bitmap.count, int64_t{batch} * block_warps);
        vote_kernel<<<blocks, block_threads, 0, stream>>>(dense, bitmap);
    } else {
        const int64_t blocks = divide_up(bitmap.count, block_threads);
        walk_kernel<<<blocks, block_threads, 0, stream>>>(dense, bitmap);
    }
    if (bitmap.tiles > 1) {
        sum_kernel<<<bitmap.tiles - 1, block_threads, 0, stream>>>(bitmap);
    }
    const dim3 grid(bitmap.tiles, args.nnz / bitmap.tiles / block_entries + 1);
    fill_kernel<<<grid, block_threads, 0, stream>>>(dense, bitmap, args);
}

} // namespace

assay_status setup_dense2csr(assay_call *call) {
    const Bitmap bitmap = shape_bitmap(*static_cast<const assay_dense2csr *>(call->args));
    const int64_t words = bitmap.count + bitmap.tiles + bitmap.groups;
    return words == 0 ? ASSAY_OK
                      : assay_allocate(call, &static_cast<Conversion *>(call->state)->scratch,
                                       words * sizeof(uint32_t));
}

assay_status run_dense2csr(assay_call *call) {
    const auto &args = *static_cast<const assay_dense2csr *>(call->args);
    Bitmap bitmap = shape_bitmap(args);
    if (bitmap.count == 0) {
        const size_t bytes = (size_t{1} + args.rows) * sizeof(int32_t);
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.offsets, 0, bytes, assay_stream(call)));
        return ASSAY_OK;
    }
    bitmap.words = static_cast<uint32_t *>(static_cast<const Conversion *>(call->state)->scratch);
    bitmap.tile_sums = reinterpret_cast<int32_t *>(bitmap.words + bitmap.count);
    bitmap.group_sums = bitmap.tile_sums + bitmap.tiles;
    (args.type == ASSAY_F32 ? launch<float> : launch<double>)(args, bitmap, assay_stream(call));
    return ASSAY_OK;
}
