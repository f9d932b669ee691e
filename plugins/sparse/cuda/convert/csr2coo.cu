/* csr2coo. Each block writes an equal tile of entries, whatever the rows' lengths. It finds the
 * tile's rows with a search in which every thread probes, marks in shared memory where each row
 * starts, and spreads the marks to the right as it writes 16 bytes a thread. */
#include "common/prefetch.cuh"
#include "common/search.cuh"
#include "sparse/cuda/convert/convert.cuh"

#include <algorithm>

namespace {

/* A warp writes this many entries at once. */
constexpr int32_t span = 4 * warp_lanes;

/* A larger tile spreads the search over more entries, but fewer blocks fit a multiprocessor. */
constexpr int32_t least_tile = span * block_warps;
constexpr int32_t most_tile = span * warp_lanes;

/* Offsets that a thread has in flight. Reading this many costs less than a round of the search. */
constexpr int32_t most_batch = 8;

/* From this mean length, a tile has so few rows that a guess at them is likely to be right. */
constexpr int32_t least_guessed_length = 128;

/* Up to these rows and this mean length, fetching the tiled kernel's code outweighs its gain. */
constexpr int32_t most_small_rows = 1024;
constexpr int32_t most_small_length = 256;

/* In shared memory. Where no row is marked, they are -1. */
struct Marks {
    int32_t *entries; /* The row that starts at each entry of the tile. */
    int32_t *spans;   /* The row that runs from the span before into each. */
};

/* Rows from `low` to `high` - 1. */
struct Rows {
    int32_t low;
    int32_t high;
};

/* Narrows to the rows that may hold entries `first` to `last`. */
__device__ Rows narrow(const int32_t *offsets, Rows rows, int32_t first, int32_t last) {
    const int64_t stride = (rows.high - rows.low - 1) / block_threads + 1;
    const int64_t probe = rows.low + threadIdx.x * stride;
    const int32_t start = probe < rows.high ? offsets[probe] : INT32_MAX;
    const int32_t before_first = __syncthreads_count(start <= first);
    const int32_t before_last = __syncthreads_count(start <= last);
    return {static_cast<int32_t>(rows.low + (before_first - 1) * stride),
            static_cast<int32_t>(min(rows.low + before_last * stride, int64_t{rows.high}))};
}

/* Marks the first `batch` rows for each thread. */
template <int32_t batch>
__device__ void mark_batch(const int32_t *offsets, Rows rows, int32_t first, int32_t count,
                           Marks marks) {
    const uint32_t base = rows.low + threadIdx.x;
    int32_t starts[batch];
    int32_t ends[batch];
#pragma unroll
    for (int32_t step = 0; step < batch; step++) {
        const uint32_t row = base + step * block_threads;
        starts[step] = row < rows.high ? offsets[row] : 0;
        ends[step] = row < rows.high ? offsets[row + 1] : 0;
    }
#pragma unroll
    for (int32_t step = 0; step < batch; step++) {
        const int32_t start = max(starts[step] - first, 0);
        const int32_t end = min(ends[step] - first, count);
        if (start < end) {
            marks.entries[start] = base + step * block_threads;
        }
        if ((start | (span - 1)) + 1U < max(end, 0)) {
            marks.spans[static_cast<uint32_t>(start) / span + 1] = base + step * block_threads;
        }
    }
}

/* After a batch of only empty rows, searches for the end of their run. */
__device__ void mark_by_rows(const int32_t *offsets, Rows rows, int32_t first, int32_t count,
                             Marks marks) {
    constexpr int32_t batch_rows = most_batch * block_threads;
    const uint32_t ahead = rows.low + (batch_rows + threadIdx.x * (line_bytes / sizeof *offsets));
    if (ahead < rows.high) {
        prefetch(offsets + ahead);
    }
    for (;;) {
        mark_batch<most_batch>(offsets, rows, first, count, marks);
        if (rows.high - rows.low <= batch_rows) {
            return;
        }
        const int32_t entry = offsets[rows.low];
        rows.low += batch_rows;
        if (offsets[rows.low] == entry) {
            rows.low = narrow(offsets, rows, entry, entry).low;
        }
    }
}

/* Where nearly all rows are empty, a search for each entry beats reading them all. */
__device__ void mark_by_entries(const int32_t *offsets, Rows rows, int32_t first, int32_t count,
                                Marks marks) {
    for (int32_t at = threadIdx.x; at < count; at += block_threads) {
        rows.low += group_of(offsets + rows.low, rows.high - rows.low, first + at);
        marks.entries[at] = rows.low;
    }
}

/* Tries the rows round the place where the tile would lie if all had one length, which saves the
 * search. Gives whether they hold all its entries. The marks are right either way. */
__device__ bool mark_by_guess(const assay_csr2coo &args, int32_t first, int32_t count,
                              Marks marks) {
    const int32_t guess = static_cast<float>(first) / args.nnz * args.rows;
    const int32_t low = max(guess - block_threads / 2, 0);
    const Rows rows{low, min(low + block_threads, args.rows)};
    const bool covered =
        args.offsets[rows.low] <= first && args.offsets[rows.high] >= first + count;
    mark_batch<1>(args.offsets, rows, first, count, marks);
    return covered;
}

__device__ void mark_by_search(const assay_csr2coo &args, int32_t first, int32_t count,
                               Marks marks) {
    Rows rows{0, args.rows};
    for (int64_t wider = INT64_MAX;
         rows.high - rows.low > most_batch * block_threads && rows.high - rows.low < wider / 16;) {
        wider = rows.high - rows.low;
        rows = narrow(args.offsets, rows, first, first + count - 1);
    }
    if (rows.high - rows.low > 32 * max(count, least_tile)) {
        mark_by_entries(args.offsets, rows, first, count, marks);
    } else {
        mark_by_rows(args.offsets, rows, first, count, marks);
    }
}

__global__ void __launch_bounds__(block_threads, 8) tile_kernel(assay_csr2coo args, int32_t tile) {
    extern __shared__ int4 quads[];
    __shared__ int32_t spans[most_tile / span];
    const Marks marks{&quads->x, spans};
    const int32_t lane = lane_index();
    const int32_t first = blockIdx.x * tile;
    const int32_t count = min(tile, args.nnz - first);
    for (int32_t quad = threadIdx.x; quad < tile / 4; quad += block_threads) {
        quads[quad] = {-1, -1, -1, -1};
    }
    if (threadIdx.x < warp_lanes) {
        spans[lane] = -1;
    }
    __syncthreads();
    if (args.nnz / least_guessed_length < args.rows || !mark_by_guess(args, first, count, marks)) {
        mark_by_search(args, first, count, marks);
    }
    __syncthreads();

    const int32_t own_span = spans[lane];
    for (int32_t at = threadIdx.x * 4; at - lane * 4 < count; at += least_tile) {
        int4 quad = quads[at / 4];
        const int32_t greatest = max(max(quad.x, quad.y), max(quad.z, quad.w));
        const uint32_t marked = __ballot_sync(all_lanes, greatest >= 0) & ((1U << lane) - 1);
        const int32_t carried = __shfl_sync(all_lanes, greatest, 31 - __clz(marked));
        const int32_t entering =
            __reduce_max_sync(all_lanes, lane * span <= at - lane * 4 ? own_span : -1);
        quad.x = max(quad.x, marked != 0 ? carried : entering);
        quad.y = max(quad.x, quad.y);
        quad.z = max(quad.y, quad.z);
        quad.w = max(quad.z, quad.w);
        int32_t *const out = args.row_indices + first + at;
        if (at + 4 <= count) {
            *reinterpret_cast<int4 *>(out) = quad;
        } else if (at < count) {
            out[0] = quad.x;
            if (at + 1 < count) {
                out[1] = quad.y;
            }
            if (at + 2 < count) {
                out[2] = quad.z;
            }
        }
    }
}

/* A warp for each row. */
__global__ void __launch_bounds__(block_threads) small_kernel(assay_csr2coo args) {
    const int32_t row = blockIdx.x * block_warps + threadIdx.x / warp_lanes;
    if (row < args.rows) {
        const int32_t end = args.offsets[row + 1];
#pragma unroll 1
        for (int32_t entry = args.offsets[row] + lane_index(); entry < end; entry += warp_lanes) {
            args.row_indices[entry] = row;
        }
    }
}

} // namespace

assay_status run_csr2coo(assay_call *call) {
    const auto &args = *static_cast<const assay_csr2coo *>(call->args);
    const auto &state = *static_cast<const Conversion *>(call->state);
    if (args.nnz == 0) {
        return ASSAY_OK;
    }
    if (args.rows <= most_small_rows && args.nnz <= args.rows * most_small_length) {
        small_kernel<<<divide_up(args.rows, block_warps), block_threads, 0, assay_stream(call)>>>(
            args);
    } else {
        /* Half as many blocks as fill the device start sooner and search less. */
        const int64_t share = divide_up(args.nnz, state.resident_threads / block_threads / 2);
        const int32_t tile =
            std::min<int64_t>(divide_up(share, least_tile) * least_tile, most_tile);
        tile_kernel<<<divide_up(args.nnz, tile), block_threads, tile * sizeof(int32_t),
                      assay_stream(call)>>>(args, tile);
    }
    return ASSAY_OK;
}
