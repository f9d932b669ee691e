/* Queues in device memory for the runs that are too long for part of a warp. */
#ifndef SORT_CUDA_QUEUES_CUH
#define SORT_CUDA_QUEUES_CUH

#include "segmented/sort/cuda/network.cuh"

constexpr int32_t THREADS = 256;
constexpr int32_t WARPS = THREADS / warp_lanes;

/* The longest segment that is sorted where it is found, without a queue. */
constexpr int32_t LONGEST_SHORT = 512;

/* Keys that a thread holds of a queued run. More would save stages between threads, but these
 * are as many as let three blocks share a multiprocessor. */
template <class Key>
constexpr int32_t THREAD_KEYS = 128 / sizeof(Key);
template <class Key>
constexpr int32_t WARP_KEYS = (warp_lanes * THREAD_KEYS<Key>);
template <class Key>
constexpr int32_t BLOCK_KEYS = (THREADS * THREAD_KEYS<Key>);

/* Consecutive items that must be sorted among themselves: a segment, or a bucket of one. */
struct alignas(8) Run {
    int32_t begin;
    int32_t length;
};

/* Queue q holds the runs for teams of 2^q warps, and the last those too long for a block. */
constexpr int32_t LONG_QUEUE = exponent_of(WARPS) + 1;
constexpr int32_t QUEUES = LONG_QUEUE + 1;

/* All zero between calls. */
struct Counters {
    int32_t queued[QUEUES];
    int32_t tickets; /* Drawn by the blocks that empty the queues. */
    int32_t tiles;   /* Into which the long runs are cut. */
};

struct Queues {
    Counters *counters;
    Run *runs;
    int32_t capacity; /* Of each queue. */

    __device__ Run &at(int32_t queue, int32_t place) const {
        return runs[queue * capacity + place];
    }
};

/* Queues a run that is not empty, with one atomic for all lanes that chose the same queue. */
template <class Key>
__device__ void enqueue(const Queues &queues, Run run) {
    const int32_t queue = min(exponent_to_hold((run.length - 1) / WARP_KEYS<Key> + 1), LONG_QUEUE);
    const uint32_t peers = __match_any_sync(__activemask(), queue);
    const int32_t before = __popc(peers & ((1U << lane_index()) - 1));
    int32_t first = 0;
    if (before == 0) {
        first = atomicAdd(&queues.counters->queued[queue], __popc(peers));
    }
    queues.at(queue, __shfl_sync(peers, first, __ffs(peers) - 1) + before) = run;
}

#endif
