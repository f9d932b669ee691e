/* Segmented scan for any lengths, in one pass over items and offsets. */
#include "segmented/cuda/carry.cuh"
#include "segmented/cuda/tile_scan.cuh"

namespace {

/* In a whole tile each warp writes its own rows, in whole cache lines, and waits for no other. */
template <typename Item>
__device__ void store_tile(const tile_of<Item> &tile, Item *out, int32_t items) {
    if (items < TILE_ITEMS<Item>) {
        __syncthreads();
#pragma unroll 1
        for (int32_t i = threadIdx.x; i < items; i += THREADS) {
            out[i] = tile.item_at(i);
        }
        return;
    }
    __syncwarp();
    const int32_t first = threadIdx.x / warp_lanes * warp_lanes * ROW_VECTORS + lane_index();
    auto *vectors = reinterpret_cast<vector_of<Item> *>(out);
#pragma unroll
    for (int32_t turn = 0; turn < ROW_VECTORS; turn++) {
        vectors[first + turn * warp_lanes] = tile.vectors[first + turn * warp_lanes];
    }
}

/* Each thread sums its row's tail, the block scans those, earlier tiles supply the carry, and each
 * thread scans its row in place. The items wait in shared memory rather than in registers, so six
 * tiles fit a multiprocessor and memory stays busy while some of them wait for their carries. */
template <typename Op, bool SEARCH, typename Item = Op::item>
__global__ __launch_bounds__(THREADS, TILES_PER_MULTIPROCESSOR) void scan_by_tile(assay_segments in,
                                                                                  Item *out,
                                                                                  tiling plan,
                                                                                  bool inclusive) {
    const int32_t number = static_cast<int32_t>(blockIdx.x) - plan.scouts;
    if (number < 0) {
        scout(in, plan);
        return;
    }
    __shared__ tile_of<Item> tile;
    load_tile<SEARCH>(tile, in, plan, number);
    const uint32_t end_bits = own_end_bits(tile);
    Item tail;
    const open_run<Item> before = scan_rows<Op>(tile, plan, end_bits, tail);
    publish_tail(plan.totals, tile.place, number, tail);
    const Item carry = carry_into_tile<Op>(plan, tile.place, number, tail, !before.has_end);
    const Item running = join_runs<Op>({carry, false}, before).value;
    if (inclusive) {
        scan_own_row<Op, true>(tile, end_bits, running);
    } else {
        scan_own_row<Op, false>(tile, end_bits, running);
    }
    store_tile(tile, out + tile_start(in, plan, number), items_in_tile(in, plan, number));
}

} // namespace

void launch_scan(const assay_segmented_scan &args, const tiling &plan, cudaStream_t stream) {
    with_sum(args.in.type, [&]<typename Op>(Op) {
        const auto kernel = plan.search_ends ? scan_by_tile<Op, true> : scan_by_tile<Op, false>;
        kernel<<<plan.scouts + plan.tiles, THREADS, 0, stream>>>(
            args.in, static_cast<Op::item *>(args.out), plan, args.inclusive);
    });
}
