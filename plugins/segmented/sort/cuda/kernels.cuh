/* The kernels of cuda.auto. A call is sort_small alone, or sort_many or sort_few and then
 * sort_queued. */
#ifndef SORT_CUDA_KERNELS_CUH
#define SORT_CUDA_KERNELS_CUH

#include "segmented/sort/cuda/medium.cuh"
#include "segmented/sort/cuda/partition.cuh"
#include "segmented/sort/cuda/ranks.cuh"
#include "segmented/sort/cuda/short.cuh"

#include <cooperative_groups.h>

template <class Key>
struct Sort {
    const int32_t *offsets;
    int32_t segments;
    const Key *values;
    Key *out;
    Key *spare; /* Partitions write to `out` and to this in turn. */
    Queues queues;
    Plan<Key> plan;

    __device__ Run segment(int64_t number) const {
        return {offsets[number], offsets[number + 1] - offsets[number]};
    }
};

/* The first blocks take the first chunk of a segment each. Every other chunk starts in a window of
 * CHUNK items whose first item is of the same segment, and the last blocks take a window each. */
template <class Key>
__global__ void __launch_bounds__(THREADS) sort_small(const Sort<Key> sort) {
    __shared__ RankMemory<Key> memory;
    __shared__ Run found;
    const int32_t window = (static_cast<int32_t>(blockIdx.x) - sort.segments) * CHUNK;
    Run segment;
    int32_t skipped = 0;
    if (window < 0) {
        segment = sort.segment(blockIdx.x);
    } else {
        for (int32_t number = threadIdx.x; number < sort.segments; number += THREADS) {
            segment = sort.segment(number);
            if (segment.begin <= window && window < segment.begin + segment.length) {
                found = segment;
            }
        }
        __syncthreads();
        segment = found;
        skipped = (window - segment.begin + CHUNK - 1) / CHUNK * CHUNK;
    }
    if (skipped < segment.length && (window < 0 || skipped > 0)) {
        place_chunk(sort.values, sort.out, segment, skipped, memory);
    }
}

/* Blocks of sort_many on a multiprocessor. More would leave too few registers and too little L1. */
template <class Key>
constexpr int32_t SHORT_BLOCKS = sizeof(Key) == 4 ? 5 : 4;

/* Each block takes `block_segments` segments, sorts the short ones and queues the others. */
template <class Key>
__global__ void __launch_bounds__(THREADS, SHORT_BLOCKS<Key>)
    sort_many(const Sort<Key> sort, int32_t block_segments) {
    __shared__ ShortMemory<Key> memory;
    const int64_t number = int64_t{blockIdx.x} * block_segments + threadIdx.x;
    const bool has_segment = threadIdx.x < block_segments && number < sort.segments;
    sort_short(sort.values, sort.out, has_segment ? sort.segment(number) : Run{}, sort.queues,
               memory);
}

/* With few segments, what counts is how long one takes. Twice the threads halve each one's chain
 * of instructions, and the code that must come from a cold cache. */
constexpr int32_t FEW_THREADS = 2 * THREADS;

/* Each block sorts one segment at once, or queues it if it does not fit. */
template <class Key>
__global__ void __launch_bounds__(FEW_THREADS, 2) sort_few(const Sort<Key> sort) {
    constexpr int32_t N = BLOCK_KEYS<Key> / FEW_THREADS;
    __shared__ TeamMemory<Key, N, FEW_THREADS / warp_lanes> memory;
    const Run segment = sort.segment(blockIdx.x);
    if (segment.length > BLOCK_KEYS<Key>) {
        if (threadIdx.x == 0) {
            enqueue<Key>(sort.queues, segment);
        }
        return;
    }
    const int32_t warps = (segment.length + warp_lanes * N - 1) / (warp_lanes * N);
    if (threadIdx.x / warp_lanes < warps) {
        sort_runs(sort.values, sort.out, segment, warp_lanes << exponent_to_hold(warps),
                  threadIdx.x, memory);
    }
}

/* Works in rounds until the queues are empty. A round sorts the runs that fit a block and cuts the
 * others into buckets, which are the runs of the next round. The whole grid is resident, so the
 * device decides on the number of rounds, and the host never waits. A fourth block on each
 * multiprocessor would make registers spill. */
template <class Key>
__global__ void __launch_bounds__(THREADS, 3) sort_queued(const Sort<Key> sort) {
    __shared__ union {
        MediumMemory<Key> medium;
        SplitterMemory<Key> splitter;
        CountMemory<Key> count;
        ScatterMemory<Key> scatter;
    } memory;
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    Counters &counters = *sort.queues.counters;
    const Key *from = sort.values;
    for (;;) {
        const int32_t long_runs = counters.queued[LONG_QUEUE];
        for (int32_t place = blockIdx.x; place < long_runs; place += gridDim.x) {
            plan_run(from, sort.queues.at(LONG_QUEUE, place), sort.plan, counters, memory.splitter);
        }
        sort_medium(from, sort.out, sort.queues, memory.medium);
        if (long_runs == 0) {
            return;
        }
        grid.sync();

        const int32_t tiles = counters.tiles;
        for (int32_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
            count_tile(from, tile, sort.plan, memory.count);
        }
        if (grid.thread_rank() == 0) {
            counters.queued[LONG_QUEUE] = 0;
        }
        grid.sync();

        /* Backwards, since the last tiles are still in L2. */
        Key *to = from == sort.out ? sort.spare : sort.out;
        for (int32_t tile = tiles - 1 - blockIdx.x; tile >= 0; tile -= gridDim.x) {
            scatter_tile(from, to, to == sort.out, tile, sort.plan, sort.queues, memory.scatter);
        }
        if (grid.thread_rank() == 0) {
            counters.tiles = 0;
        }
        grid.sync();
        from = to;
    }
}

#endif
