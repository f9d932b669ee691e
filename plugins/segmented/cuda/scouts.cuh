/* Finding the segments that end in each tile. While memory is saturated every dependent load takes
 * over a microsecond, and a tile that searches for itself sits in shared memory through five of
 * them. So a few blocks, the scouts, search ahead for all tiles that do not start at once. */
#ifndef SEGMENTED_CUDA_SCOUTS_CUH
#define SEGMENTED_CUDA_SCOUTS_CUH

#include "segmented/cuda/launch.cuh"
#include "segmented/cuda/offsets.cuh"

__device__ inline int32_t tile_start(const assay_segments &in, const tiling &plan,
                                     uint32_t number) {
    return min(number * plan.tile_items, static_cast<uint32_t>(in.items));
}

/* A scout's whole work. */
__device__ inline void scout(const assay_segments &in, const tiling &plan) {
    const int32_t search = threadIdx.x / SEARCH_LANES;
    for (int32_t first = plan.first_scouted + blockIdx.x * SEARCHES; first <= plan.tiles;
         first += plan.scouts * SEARCHES) {
        const int32_t number = first + search;
        const uint32_t ended = segments_ended_by<SEARCH_LANES>(in, tile_start(in, plan, number));
        if (threadIdx.x % SEARCH_LANES == 0 && number <= plan.tiles) {
            publish(plan.bounds, number, ended);
        }
    }
}

/* How many segments belong to the tiles before this one. A whole warp calls it. */
__device__ inline uint32_t segments_before(const assay_segments &in, const tiling &plan,
                                           int32_t number) {
    if (number >= plan.first_scouted) {
        return await<uint32_t>(plan.bounds, number);
    }
    /* Empty segments at the very start belong to the first tile. */
    return number == 0 ? 0 : segments_ended_by(in, tile_start(in, plan, number));
}

#endif
