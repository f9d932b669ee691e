/* Segmented reduce for any lengths, in one pass over items and offsets. */
#include "segmented/cuda/carry.cuh"
#include "segmented/cuda/tile_scan.cuh"

namespace {

/* Tiles jump over hollow stretches, so one further block for each stretch writes their results. */
template <typename Op, typename Item = Op::item>
__device__ void fill_if_hollow(const assay_segments &in, Item *out, uint32_t first) {
    if (is_hollow(in, first, STRETCH)) {
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < STRETCH; i += THREADS) {
            out[first + i] = Op::identity;
        }
    }
}

/* Fetches each result from its segment's last item. A segment that began in an earlier tile is not
 * written: thread 0 returns this tile's part of it. */
template <typename Op, typename Item = Op::item>
__device__ Item write_results(const tile_of<Item> &tile, const assay_segments &in, Item *out,
                              int32_t first_item) {
    Item unfinished = Op::identity;
    for_each_segment(in, tile.place.first_segment, tile.place.end_segment, STRETCH,
                     [&](uint32_t segment, int32_t start, int32_t end) {
                         const Item result =
                             start < end ? tile.item_at(end - 1 - first_item) : Op::identity;
                         if (start < first_item) {
                             unfinished = result;
                         } else {
                             out[segment] = result;
                         }
                     });
    return unfinished;
}

template <typename Op, typename Item = Op::item>
__device__ void reduce_tile(const assay_segments &in, Item *out, const tiling &plan,
                            int32_t number) {
    __shared__ tile_of<Item> tile;
    load_tile(tile, in, plan, number);
    const tile_place &place = tile.place;
    const uint32_t end_bits = own_end_bits(tile);
    Item tail;
    const open_run<Item> before = scan_rows<Op>(tile, plan, end_bits, tail);
    publish_tail(plan.totals, place, number, tail);
    if (!place.has_segments()) {
        if (is_open_checkpoint(place, number)) {
            carry_into_tile<Op>(plan, place, number, tail, false);
        }
        return;
    }

    if (end_bits != 0) {
        scan_own_row<Op, true>(tile, end_bits, before.value);
    }
    __syncthreads();
    const int32_t first_item = number * plan.tile_items;
    const Item unfinished = write_results<Op>(tile, in, out, first_item);
    /* Last of all, when the earlier tiles have had the most time. */
    const Item carry = carry_into_tile<Op>(plan, place, number, tail, false);
    if (threadIdx.x == 0 && place.open_start < first_item) {
        out[place.first_segment] = Op::combine(carry, unfinished);
    }
}

/* A segmented scan of each tile in shared memory leaves every segment's result at its last item.
 * Then threads take one segment each and fetch it from there, so the work for an item and for a
 * segment is the same at any length, and all global loads and stores are coalesced. */
template <typename Op, typename Item = Op::item>
__global__ __launch_bounds__(THREADS,
                             TILES_PER_MULTIPROCESSOR) void reduce_by_tile(assay_segments in,
                                                                           Item *out, tiling plan) {
    const int32_t number = static_cast<int32_t>(blockIdx.x) - plan.scouts;
    if (number < 0) {
        scout(in, plan);
    } else if (number < plan.tiles) {
        reduce_tile<Op>(in, out, plan, number);
    } else {
        fill_if_hollow<Op>(in, out, (number - plan.tiles) * STRETCH);
    }
}

} // namespace

void launch_reduce_by_tile(const assay_segmented_reduce &args, const tiling &plan,
                           cudaStream_t stream) {
    const uint32_t blocks = plan.scouts + plan.tiles + args.in.segments / STRETCH;
    with_reduction(args, [&]<typename Op>(Op) {
        reduce_by_tile<Op>
            <<<blocks, THREADS, 0, stream>>>(args.in, static_cast<Op::item *>(args.out), plan);
    });
}
