/* GPU hardware constants and integer helpers, for both C and CUDA. */
#ifndef COMMON_SIZES_H
#define COMMON_SIZES_H

#include <stdint.h>

static const int32_t warp_lanes = 32;
static const int32_t line_bytes = 128;  /* Cache line size. */
static const int32_t sector_bytes = 32; /* Memory transaction size. */

#ifdef __CUDACC__
#define HOST_OR_DEVICE __host__ __device__ constexpr
#else
#define HOST_OR_DEVICE static inline
#endif

HOST_OR_DEVICE int64_t divide_up(int64_t count, int64_t unit) {
    return (count + unit - 1) / unit;
}

#endif
