/* A block's tile: a fixed number of items, wherever segments begin and end, and a mark on each item
 * that ends one. The copy starts before anything is known of the segments, and they are found and
 * marked while it is in flight. */
#ifndef SEGMENTED_CUDA_TILE_CUH
#define SEGMENTED_CUDA_TILE_CUH

#include "segmented/cuda/copy.cuh"
#include "segmented/cuda/scouts.cuh"

#include <type_traits>

/* What the items before some point in a tile leave open. */
template <typename Item>
struct open_run {
    Item value;   /* Those after the last end, combined. */
    bool has_end; /* If not, the run began before the tile or with it. */
};

/* The segments that end in a tile. */
struct tile_place {
    uint32_t first_segment;
    uint32_t end_segment;
    int32_t open_start; /* Where `first_segment` starts: with the tile, or before it. */

    __device__ bool has_segments() const {
        return first_segment < end_segment;
    }
};

/* In shared memory. */
template <typename Item>
struct alignas(line_bytes) tile_of {
    using vector = vector_of<Item>;
    /* A byte for each item of a vector. Bits would need atomics, which short segments contend for.
     */
    using marks = std::conditional_t<vector::ITEMS == 4, uint32_t, uint16_t>;

    vector vectors[THREADS * ROW_VECTORS];
    marks end_marks[THREADS * ROW_VECTORS];
    open_run<Item> warp_tails[WARPS];
    uint64_t arrival;
    tile_place place;

    __device__ vector &own_vector(uint32_t column) {
        return vectors[threadIdx.x * ROW_VECTORS + column];
    }
    __device__ void mark_end(int32_t index) {
        reinterpret_cast<uint8_t *>(end_marks)[index] = 1;
    }
    __device__ Item item_at(int32_t index) const {
        return reinterpret_cast<const Item *>(vectors)[index];
    }
};

__device__ inline int32_t items_in_tile(const assay_segments &in, const tiling &plan,
                                        int32_t number) {
    return min(in.items - number * plan.tile_items, plan.tile_items);
}

/* Two warps find the tile's two bounds. */
__device__ inline void find_segments(tile_place &place, const assay_segments &in,
                                     const tiling &plan, int32_t number) {
    const int32_t side = static_cast<int32_t>(threadIdx.x / warp_lanes) - (WARPS - 2);
    if (side >= 0) {
        const uint32_t before = segments_before(in, plan, number + side);
        if (lane_index() == 0) {
            (side == 0 ? place.first_segment : place.end_segment) = before;
        }
    }
}

template <typename Item>
__device__ void mark_ends(tile_of<Item> &tile, const assay_segments &in, int32_t first_item) {
    const uint32_t first = tile.place.first_segment;
    const uint32_t end = tile.place.end_segment;
    const int32_t open_start = __ldg(in.offsets + first);
    /* Large offsets are not prefetched whole. Later batches then still wait only for L2. */
    const uint32_t ahead = first + BATCH * THREADS + threadIdx.x * (line_bytes / sizeof(int32_t));
    if (ahead < end) {
        prefetch(in.offsets + ahead);
    }
    const uint32_t stretch = end - first > TILE_ITEMS<Item> ? SHORT_STRETCH : STRETCH;
    for_each_segment(in, first, end, stretch, [&](uint32_t, int32_t start, int32_t stop) {
        if (start < stop) {
            tile.mark_end(stop - 1 - first_item);
        }
    });
    if (threadIdx.x == 0) {
        tile.place.open_start = open_start;
    }
}

/* Finds the tile's place and its ends at once, with a search for each boundary between items. Where
 * nearly all segments are empty, that reads far fewer offsets than a walk. */
template <typename Item>
__device__ void search_ends(tile_of<Item> &tile, const assay_segments &in, int32_t first_item,
                            int32_t items) {
    for (int32_t first = 0; first <= items; first += SEARCHES) {
        const int32_t boundary = first + static_cast<int32_t>(threadIdx.x / SEARCH_LANES);
        const int32_t position = first_item + min(boundary, items);
        const uint32_t ended = segments_ended_by<SEARCH_LANES>(in, position);
        const int32_t start = __ldg(in.offsets + ended);
        if (threadIdx.x % SEARCH_LANES != 0 || boundary > items) {
            continue;
        }
        if (boundary == 0) {
            tile.place.first_segment = ended;
            tile.place.open_start = start;
        } else if (start == position) {
            tile.mark_end(boundary - 1);
        }
        if (boundary == items) {
            tile.place.end_segment = ended;
        }
    }
}

/* The whole block calls it. */
template <bool SEARCH = false, typename Item>
__device__ void load_tile(tile_of<Item> &tile, const assay_segments &in, const tiling &plan,
                          int32_t number) {
    const int32_t first_item = number * plan.tile_items;
    const int32_t bytes = items_in_tile(in, plan, number) * static_cast<int32_t>(sizeof(Item));
    start_copy(tile.vectors, static_cast<const Item *>(in.values) + first_item, bytes,
               &tile.arrival);
    /* Spares the searches all trips to memory but their first. */
    prefetch_small(in.offsets, in.segments, int64_t{plan.tiles} * THREADS,
                   int64_t{threadIdx.x} * plan.tiles + number);
    if (threadIdx.x == warp_lanes) {
        /* Or else the slot's first reader would wait for memory to fill the rest of its line. */
        prefetch(slot_address<Item>(plan.totals, number));
    }
    for (int32_t column = 0; column < ROW_VECTORS; column++) {
        tile.end_marks[threadIdx.x * ROW_VECTORS + column] = 0;
    }
    if constexpr (SEARCH) {
        __syncthreads();
        search_ends(tile, in, first_item, items_in_tile(in, plan, number));
    } else {
        find_segments(tile.place, in, plan, number);
        __syncthreads();
        mark_ends(tile, in, first_item);
    }
    finish_copy(bytes, &tile.arrival);
    __syncthreads();
}

#endif
