/* Segmented reduce for a small input with few segments, where latency is all that counts. */
#include "segmented/cuda/fold.cuh"

namespace {

/* What a warp reads in one step. */
constexpr int32_t WARP_BYTES = DEPTH * warp_lanes * VECTOR_BYTES;

/* Reduces segments first, first + stride, ...: at most one for each warp. Neighbours go to
 * different blocks, so lengths in sorted order spread evenly. */
template <typename Op, typename Item = Op::item>
__device__ void reduce_segments(const assay_segments &in, Item *out, const tiling &plan,
                                int32_t first, int32_t stride) {
    const Item *values = static_cast<const Item *>(in.values);
    const int32_t lane = lane_index();
    const int32_t warp = threadIdx.x / warp_lanes;
    const int32_t own = first + lane * stride;
    const int32_t start = own < in.segments ? __ldg(in.offsets + own) : 0;
    const int32_t end = own < in.segments ? __ldg(in.offsets + own + 1) : 0;
    /* A warp's second step is slower than the block's barrier, unless others await the block. */
    const uint32_t most_bytes = first + stride < in.segments ? 2 * WARP_BYTES : WARP_BYTES;
    uint32_t long_ones = __ballot_sync(all_lanes, (end - start) * sizeof(Item) > most_bytes);
    if (first + warp * stride < in.segments && (long_ones >> warp & 1) == 0) {
        const Item total = fold_warp<Op>(fold_items<Op, warp_lanes>(
            values, __shfl_sync(all_lanes, start, warp), __shfl_sync(all_lanes, end, warp)));
        if (lane == 0) {
            out[first + warp * stride] = total;
        }
    }
    for (; long_ones != 0; long_ones &= long_ones - 1) {
        const int32_t which = __ffs(static_cast<int32_t>(long_ones)) - 1;
        const Item total =
            fold_block<Op>(fold_segment<Op>(values, plan, __shfl_sync(all_lanes, start, which),
                                            __shfl_sync(all_lanes, end, which)));
        if (threadIdx.x == 0) {
            out[first + which * stride] = total;
        }
        __syncthreads();
    }
}

/* The first blocks each reduce a tile without a look at the offsets, which also pulls the items
 * into L2. The later ones own the segments: a warp reads a short one, the block a longer one, and
 * of a very long one just the ragged ends and the totals of the tiles between. There is no search,
 * and no block has much more to do than another. */
template <typename Op, typename Item = Op::item>
__global__ __launch_bounds__(THREADS) void reduce_by_segment(assay_segments in, Item *out,
                                                             tiling plan) {
    const int32_t number = blockIdx.x;
    if (number >= plan.tiles) {
        reduce_segments<Op>(in, out, plan, number - plan.tiles, plan.segment_blocks);
    } else {
        publish_tile<Op>(in, plan.totals, number);
    }
}

} // namespace

void launch_reduce_by_segment(const assay_segmented_reduce &args, const tiling &plan,
                              cudaStream_t stream) {
    with_reduction(args, [&]<typename Op>(Op) {
        reduce_by_segment<Op><<<plan.tiles + plan.segment_blocks, THREADS, 0, stream>>>(
            args.in, static_cast<Op::item *>(args.out), plan);
    });
}
