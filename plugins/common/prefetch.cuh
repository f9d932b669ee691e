/* Asking for memory in L2 ahead of its use, without holding registers for it. */
#ifndef COMMON_PREFETCH_CUH
#define COMMON_PREFETCH_CUH

#include "common/warp.cuh"

/* Fetching more of an array than this would take longer than the trip to memory that it saves. */
constexpr int64_t most_prefetched_bytes = 1 << 20;

/* Starts to fetch a line. */
__device__ inline void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* The whole warp calls this together. The array that holds the range is aligned to 16 bytes. */
__device__ inline void prefetch_range(const void *start, const void *end) {
    constexpr int32_t unit = 16;
    const int32_t lane = lane_index();
    const char *first =
        static_cast<const char *>(start) - reinterpret_cast<uintptr_t>(start) % unit;
    const int32_t bytes = static_cast<int32_t>(static_cast<const char *>(end) - first) & -unit;
#if __CUDA_ARCH__ >= 900
    if (lane == 0 && bytes > 0) {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
    }
#else
    constexpr int32_t fetch_bytes = 64;
    for (int32_t byte = lane * fetch_bytes; byte < bytes; byte += warp_lanes * fetch_bytes) {
        prefetch(first + byte);
    }
#endif
}

/* Has each of `threads` threads fetch one line of an array, if that covers it and it is small. */
template <typename Element>
__device__ void prefetch_small(const Element *array, int32_t count, int64_t threads,
                               int64_t thread) {
    const int64_t bytes = count * int64_t{sizeof(Element)};
    if (bytes <= min(most_prefetched_bytes, threads * line_bytes) && thread * line_bytes < bytes) {
        prefetch(array + thread * (line_bytes / sizeof(Element)));
    }
}

#endif
