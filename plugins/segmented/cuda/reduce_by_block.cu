/* Segmented reduce with a block for each segment, where the mean length suits a block. */
#include "segmented/cuda/fold.cuh"
#include "segmented/cuda/offsets.cuh"

namespace {

/* Threads of a wide block. Twice as many again take longer to start than they save. */
constexpr int32_t WIDE = 2 * THREADS;

/* A helper reads this many lengths sooner than it searches. */
constexpr int32_t MOST_SURVEYED = 8 * THREADS;

/* Whether a tile lies within a segment that is too long for one block. */
template <typename Item>
__device__ bool needs_help(const assay_segments &in, const tiling &plan, int32_t tile) {
    const uint32_t segment = segments_ended_by<1>(in, tile * TILE_ITEMS<Item>);
    if (segment >= in.segments) {
        return false;
    }
    const tile_range whole =
        whole_tiles<Item>(__ldg(in.offsets + segment), __ldg(in.offsets + segment + 1));
    return whole.end - whole.first >= plan.least_tiles && tile < whole.end;
}

/* False only if no segment is too long for one block. The whole block calls it. A search takes a
 * dozen dependent loads, which would outlast the rest of a small call. */
template <typename Item, int32_t TEAM>
__device__ bool may_need_help(const assay_segments &in, const tiling &plan) {
    if (in.segments > MOST_SURVEYED) {
        return true;
    }
    bool found = false;
#pragma unroll 4
    for (int32_t segment = threadIdx.x; segment < in.segments; segment += TEAM) {
        found |= __ldg(in.offsets + segment + 1) - __ldg(in.offsets + segment) >=
                 plan.least_tiles * TILE_ITEMS<Item>;
    }
    return __syncthreads_or(found);
}

/* Helpers take the tiles in turn. Each lane looks one up, the same in all warps. */
template <typename Op, int32_t TEAM, typename Item = Op::item>
__device__ void help(const assay_segments &in, const tiling &plan) {
    const int32_t own = blockIdx.x + lane_index() * plan.helpers;
    const bool needed = needs_help<Item>(in, plan, min(own, plan.tiles - 1)) && own < plan.tiles;
    for (uint32_t left = __ballot_sync(all_lanes, needed); left != 0; left &= left - 1) {
        const int32_t which = __ffs(static_cast<int32_t>(left)) - 1;
        publish_tile<Op, TEAM>(in, plan.totals, blockIdx.x + which * plan.helpers);
        __syncthreads();
    }
}

/* Every item is read once, and nothing stands between a block's loads and its result. The first
 * blocks reduce the whole tiles of very long segments, and otherwise end after one search.
 * In a wider block each thread also has more loads in flight. */
template <typename Op, int32_t TEAM, typename Item = Op::item>
__global__ __launch_bounds__(TEAM) void reduce_by_block(assay_segments in, Item *out, tiling plan) {
    const Item *values = static_cast<const Item *>(in.values);
    const int32_t segment = static_cast<int32_t>(blockIdx.x) - plan.helpers;
    if (__builtin_expect(segment < 0, false)) {
        if (plan.helpers_prefetch && threadIdx.x < warp_lanes) {
            const int32_t start = blockIdx.x * TILE_ITEMS<Item>;
            prefetch_range(values + start, values + min(start + TILE_ITEMS<Item>, in.items));
        }
        if (may_need_help<Item, TEAM>(in, plan)) {
            help<Op, TEAM>(in, plan);
        }
        return;
    }
    const Item total = fold_block<Op, TEAM>(fold_segment<Op, TEAM, TEAM / THREADS * DEPTH>(
        values, plan, __ldg(in.offsets + segment), __ldg(in.offsets + segment + 1)));
    if (threadIdx.x == 0) {
        out[segment] = total;
    }
}

} // namespace

void launch_reduce_by_block(const assay_segmented_reduce &args, const tiling &plan,
                            cudaStream_t stream) {
    with_reduction(args, [&]<typename Op>(Op) {
        const auto kernel = plan.wide ? reduce_by_block<Op, WIDE> : reduce_by_block<Op, THREADS>;
        kernel<<<plan.helpers + args.in.segments, plan.wide ? WIDE : THREADS, 0, stream>>>(
            args.in, static_cast<Op::item *>(args.out), plan);
    });
}
