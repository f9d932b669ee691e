/* Vocabulary for kernels that think in warps and cache lines. */
#ifndef COMMON_WARP_CUH
#define COMMON_WARP_CUH

#include "common/sizes.h"

constexpr uint32_t all_lanes = ~0U;

__device__ inline int32_t lane_index() {
    return threadIdx.x % warp_lanes;
}

/* The sum of `value` over this lane and those before it. */
__device__ inline int32_t sum_through_lane(int32_t value, int32_t lane) {
#pragma unroll
    for (int32_t distance = 1; distance < warp_lanes; distance *= 2) {
        const int32_t earlier = __shfl_up_sync(all_lanes, value, distance);
        value += lane >= distance ? earlier : 0;
    }
    return value;
}

#endif
