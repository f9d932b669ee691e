/* Reduces ranges of items straight from device memory, for kernels that go by segment. */
#ifndef SEGMENTED_CUDA_FOLD_CUH
#define SEGMENTED_CUDA_FOLD_CUH

#include "segmented/cuda/launch.cuh"

/* Vectors that a thread has in flight. More would let fewer blocks run at once. */
constexpr int32_t DEPTH = 4;

/* This thread's share, among `TEAM` threads, of items start..end-1: aligned vectors, and the few
 * items on either side. */
template <typename Op, int32_t TEAM = THREADS, int32_t IN_FLIGHT = DEPTH, typename Item = Op::item>
__device__ Item fold_items(const Item *__restrict__ values, int32_t start, int32_t end) {
    using vector = vector_of<Item>;
    const int32_t thread = threadIdx.x % TEAM;
    const int32_t head = min(end - start, -start & (vector::ITEMS - 1));
    const int32_t first = start + head;
    const int32_t count = (end - first) / vector::ITEMS;
    const int32_t edge = thread + (thread < head ? 0 : count * vector::ITEMS);
    const Item edge_item = edge < end - start ? values[start + edge] : Op::identity;
    const vector *vectors = reinterpret_cast<const vector *>(values + first);
    Item total = Op::identity;
#pragma unroll 1
    for (int32_t index = thread; index < count; index += IN_FLIGHT * TEAM) {
        vector loaded[IN_FLIGHT];
#pragma unroll
        for (int32_t i = 0; i < IN_FLIGHT; i++) {
            loaded[i] = vector::of(Op::identity);
            if (index + i * TEAM < count) {
                loaded[i] = vectors[index + i * TEAM];
            }
        }
#pragma unroll
        for (const vector &part : loaded) {
            total = Op::combine(total, fold_vector<Op>(part));
        }
    }
    return Op::combine(total, edge_item);
}

struct tile_range {
    int32_t first;
    int32_t end;
};

/* The tiles that lie wholly within items start..end-1. */
template <typename Item>
__device__ tile_range whole_tiles(uint32_t start, uint32_t end) {
    constexpr uint32_t TILE = TILE_ITEMS<Item>;
    return {static_cast<int32_t>((start + TILE - 1) / TILE), static_cast<int32_t>(end / TILE)};
}

/* This thread's share of a segment that the whole block, of `TEAM` threads, takes. If it has enough
 * whole tiles, other blocks reduce those. */
template <typename Op, int32_t TEAM = THREADS, int32_t IN_FLIGHT = DEPTH, typename Item = Op::item>
__device__ Item fold_segment(const Item *values, const tiling &plan, int32_t start, int32_t end) {
    constexpr int32_t TILE = TILE_ITEMS<Item>;
    const auto [first_tile, end_tile] = whole_tiles<Item>(start, end);
    if (__builtin_expect(end_tile - first_tile < plan.least_tiles, true)) {
        return fold_items<Op, TEAM, IN_FLIGHT>(values, start, end);
    }
    const Item ragged = Op::combine(fold_items<Op, TEAM>(values, start, first_tile * TILE),
                                    fold_items<Op, TEAM>(values, end_tile * TILE, end));
    return Op::combine(ragged, fold_slots<Op, TEAM>(plan.totals, first_tile, end_tile));
}

/* The whole block reduces one tile and publishes the total. Two calls need a barrier between. */
template <typename Op, int32_t TEAM = THREADS, typename Item = Op::item>
__device__ void publish_tile(const assay_segments &in, exchange totals, int32_t tile) {
    const int32_t start = tile * TILE_ITEMS<Item>;
    const Item total = fold_block<Op, TEAM>(fold_items<Op, TEAM>(
        static_cast<const Item *>(in.values), start, min(start + TILE_ITEMS<Item>, in.items)));
    if (threadIdx.x == 0) {
        publish(totals, tile, total);
    }
}

#endif
