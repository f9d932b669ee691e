/* Carrying a segment's value from tile to tile. Every tile publishes its tail, the items after its
 * last end, without waiting for any other. The offsets say in which tile a segment began, so a
 * later tile reads all the tails that it needs at once, where a look-back would probe for them. */
#ifndef SEGMENTED_CUDA_CARRY_CUH
#define SEGMENTED_CUDA_CARRY_CUH

#include "segmented/cuda/tile.cuh"

/* Each CHECKPOINT-th tile includes the segment's earlier items in its tail, so no tile reads more
 * slots than this. Checkpoints wait for one another: closer ones form a chain slower than memory.
 */
constexpr int32_t CHECKPOINT = 1024;

/* Whether the tile is published by `carry_into_tile` instead of `publish_tail`. */
__device__ inline bool is_open_checkpoint(const tile_place &place, int32_t number) {
    return number % CHECKPOINT == CHECKPOINT - 1 && !place.has_segments();
}

template <typename Item>
__device__ void publish_tail(exchange slots, const tile_place &place, int32_t number, Item tail) {
    if (threadIdx.x == 0 && !is_open_checkpoint(place, number)) {
        publish(slots, number, tail);
    }
}

/* The items that the tile's first segment has in earlier tiles, combined. The whole block calls it.
 * The result is for thread 0 and others that `want` it; the rest may go on without waiting. */
template <typename Op, typename Item = Op::item>
__device__ Item carry_into_tile(const tiling &plan, const tile_place &place, int32_t number,
                                Item tail, bool want) {
    const exchange slots = plan.totals;
    const int32_t first =
        max(place.open_start / plan.tile_items, number / CHECKPOINT * CHECKPOINT - 1);
    Item carry = Op::identity;
    if (number - first > 1) {
        carry = fold_block<Op>(fold_slots<Op>(slots, first, number));
    } else if (first < number && (want || threadIdx.x == 0)) {
        carry = await<Item>(slots, first);
    }
    if (threadIdx.x == 0 && is_open_checkpoint(place, number)) {
        publish(slots, number, Op::combine(carry, tail));
    }
    return carry;
}

#endif
