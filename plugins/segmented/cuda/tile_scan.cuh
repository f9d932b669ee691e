/* The segmented scan of a tile in shared memory. Each thread works through its own row, so the cost
 * is a few instructions an item wherever the ends lie. */
#ifndef SEGMENTED_CUDA_TILE_SCAN_CUH
#define SEGMENTED_CUDA_TILE_SCAN_CUH

#include "segmented/cuda/tile.cuh"

/* Bit i says whether item i of this thread's row ends a segment. */
template <typename Item>
__device__ uint32_t own_end_bits(const tile_of<Item> &tile) {
    using marks = tile_of<Item>::marks;
    constexpr uint32_t GATHER = 0x01020408; /* Moves bits 0, 8, 16 and 24 to bits 24 to 27. */
    uint32_t bits = 0;
    if (tile.place.has_segments()) {
        for (int32_t column = 0; column < ROW_VECTORS; column++) {
            const marks bytes = tile.end_marks[threadIdx.x * ROW_VECTORS + column];
            bits |= bytes * GATHER >> 24 << column * sizeof(marks);
        }
    }
    return bits;
}

/* The items of this thread's row after its last end. */
template <typename Op, typename Item = Op::item>
__device__ Item fold_row_tail(tile_of<Item> &tile, uint32_t end_bits) {
    using vector = vector_of<Item>;
    const int32_t first = 32 - __clz(end_bits);
    vector totals = vector::of(Op::identity);
#pragma unroll
    for (int32_t column = 0; column < ROW_VECTORS; column++) {
        const vector values = tile.own_vector(column);
#pragma unroll
        for (int32_t i = 0; i < vector::ITEMS; i++) {
            if (column * vector::ITEMS + i >= first) {
                totals.items[i] = Op::combine(totals.items[i], values.items[i]);
            }
        }
    }
    return fold_vector<Op>(totals);
}

template <typename Op, typename Item = Op::item>
__device__ open_run<Item> join_runs(open_run<Item> left, open_run<Item> right) {
    return {right.has_end ? right.value : Op::combine(left.value, right.value),
            left.has_end || right.has_end};
}

/* An inclusive segmented scan of the runs in a warp's first `LANES` lanes. */
template <typename Op, int32_t LANES, typename Item = Op::item>
__device__ open_run<Item> scan_lanes(open_run<Item> run) {
    const int32_t lane = lane_index();
    const uint32_t ends = __ballot_sync(all_lanes, run.has_end) << (warp_lanes - 1 - lane);
    const int32_t reach = min(__clz(ends), lane);
    for (int32_t distance = 1; distance < LANES; distance *= 2) {
        const Item earlier = __shfl_up_sync(all_lanes, run.value, distance);
        run.value = distance <= reach ? Op::combine(earlier, run.value) : run.value;
    }
    return {run.value, ends != 0};
}

/* The run in lane `count - 1`, which after `scan_lanes` stands for the first `count`. */
template <typename Op, typename Item = Op::item>
__device__ open_run<Item> first_lanes(open_run<Item> run, int32_t count) {
    const Item value = __shfl_sync(all_lanes, run.value, count - 1);
    const bool has_end = __shfl_sync(all_lanes, run.has_end, count - 1);
    return {count > 0 ? value : Op::identity, count > 0 && has_end};
}

/* A segmented scan of the rows' tails: gives what is open before this thread's row, and sets `tail`
 * to what is open after the whole tile. */
template <typename Op, typename Item = Op::item>
__device__ open_run<Item> scan_rows(tile_of<Item> &tile, const tiling &plan, uint32_t end_bits,
                                    Item &tail) {
    const int32_t lane = lane_index();
    const int32_t warp = threadIdx.x / warp_lanes;
    const bool has_row = threadIdx.x * (ROW_BYTES / sizeof(Item)) < plan.tile_items;
    const Item row_tail = fold_row_tail<Op>(tile, end_bits);
    const auto rows =
        scan_lanes<Op, warp_lanes>({has_row ? row_tail : Op::identity, end_bits != 0});
    if (lane == warp_lanes - 1) {
        tile.warp_tails[warp] = rows;
    }
    __syncthreads();
    const auto warps = scan_lanes<Op, WARPS>(tile.warp_tails[lane % WARPS]);
    tail = first_lanes<Op>(warps, WARPS).value;
    return join_runs<Op>(first_lanes<Op>(warps, warp), first_lanes<Op>(rows, lane));
}

/* Replaces this thread's row by its running values, starting from `running`. */
template <typename Op, bool INCLUSIVE, typename Item = Op::item>
__device__ void scan_own_row(tile_of<Item> &tile, uint32_t end_bits, Item running) {
    using vector = vector_of<Item>;
    /* Unrolled, it would load the whole row at once and spill. */
#pragma unroll 1
    for (int32_t column = 0; column < ROW_VECTORS; column++, end_bits >>= vector::ITEMS) {
        vector values = tile.own_vector(column);
#pragma unroll
        for (int32_t i = 0; i < vector::ITEMS; i++) {
            const Item next = Op::combine(running, values.items[i]);
            values.items[i] = INCLUSIVE ? next : running;
            running = (end_bits >> i & 1) != 0 ? Op::identity : next;
        }
        tile.own_vector(column) = values;
    }
}

#endif
