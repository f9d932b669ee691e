/* The plan for cutting a long run into buckets: how many, at which keys, and in which tiles.
 *
 * Bucket b takes the keys above splitter b - 1, up to and including splitter b. Splitters are
 * quantiles of a sample, so the buckets are even whatever the keys' distribution. A key that wins
 * several splitters gets a bucket to itself, which needs no more sorting. Either way every other
 * bucket is shorter than its run, so the recursion ends. */
#ifndef SORT_CUDA_SPLITTERS_CUH
#define SORT_CUDA_SPLITTERS_CUH

#include "segmented/sort/cuda/queues.cuh"
#include "segmented/sort/cuda/tree.cuh"

/* A bucket's number fits a byte, and a block has a thread for each bucket. */
constexpr int32_t MOST_BUCKETS = 1 << MOST_LEVELS;
static_assert(MOST_BUCKETS == THREADS);

/* Each costs a sector of traffic. With 16, one bucket in 1400 gets twice its share. */
constexpr int32_t SAMPLES_PER_BUCKET = 16;

/* A run has at most one bucket for this many items, so its place in the items gives it a place in
 * the arrays of buckets, with nothing to allocate. */
template <class Key>
constexpr int32_t ITEMS_PER_BUCKET = BLOCK_KEYS<Key> / 8;

/* Up to BLOCK_KEYS items of a long run. */
struct alignas(16) Tile {
    Run items;
    int32_t run_begin;
    int32_t levels; /* The run has 2^levels buckets. */
};

template <class Key>
struct Bucket {
    Key splitter;
    int32_t size;
    int32_t placed; /* Items that have been given their places in it. */
};

template <class Key>
struct Plan {
    Tile *tiles;
    Bucket<Key> *buckets;
    uint4 *labels; /* A byte for each item of each tile: its bucket. */

    __device__ Bucket<Key> *buckets_of(int32_t run_begin) const {
        return buckets + run_begin / ITEMS_PER_BUCKET<Key>;
    }
};

template <class Key>
struct SplitterMemory {
    Staging<Key, SAMPLES_PER_BUCKET> staging[WARPS];
    Key splitters[MOST_BUCKETS];
    int32_t first_tile;
};

/* Buckets average at most 3/8 of a block's keys: smaller ones would scatter in shorter pieces, and
 * larger ones would often overflow. A run that needs two passes shares the cuts between them. */
template <class Key>
__device__ int32_t levels_for(int32_t length) {
    const int32_t levels = exponent_to_hold((length - 1) / (BLOCK_KEYS<Key> * 3 / 8) + 1);
    const bool one_pass = length <= MOST_BUCKETS * (BLOCK_KEYS<Key> / 2);
    return min(one_pass ? levels : (levels + 1) / 2, MOST_LEVELS);
}

/* A number below `bound` that follows no pattern which the keys could share. */
__device__ inline uint32_t scramble(uint32_t seed, uint32_t bound) {
    seed *= 0x9e3779b1;
    seed ^= seed >> 15;
    return __umulhi(seed * 0x85ebca6b, bound);
}

/* Whether all keys in bucket `index` of `count` are equal. */
template <class Key>
__device__ bool holds_one_key(const Bucket<Key> *buckets, int32_t index, int32_t count) {
    if (index == 0) {
        return buckets[0].splitter == LEAST<Key>;
    }
    return index < count - 1 && predecessor(buckets[index].splitter) <= buckets[index - 1].splitter;
}

/* One block draws a key from each of equal stretches of the run, sorts them and writes the run's
 * buckets and tiles. Thread b ends up with the samples of bucket b, the last being its splitter. */
template <class Key>
__device__ __forceinline__ void plan_run(const Key *from, Run run, const Plan<Key> &plan,
                                         Counters &counters, SplitterMemory<Key> &memory) {
    const int32_t thread = threadIdx.x;
    const int32_t levels = levels_for<Key>(run.length);
    const int32_t buckets = 1 << levels;
    const int32_t stretch = (run.length >> levels) / SAMPLES_PER_BUCKET;
    const int32_t tiles = (run.length - 1) / BLOCK_KEYS<Key> + 1;

    Key samples[SAMPLES_PER_BUCKET];
#pragma unroll
    for (int32_t index = 0; index < SAMPLES_PER_BUCKET; index++) {
        samples[index] = GREATEST<Key>;
        if (thread < buckets) {
            const int32_t begin = run.begin + (index * buckets + thread) * stretch;
            samples[index] = from[begin + scramble(begin, stretch)];
        }
    }
    if (thread == THREADS - 1) {
        memory.first_tile = atomicAdd(&counters.tiles, tiles);
    }
    sort_team(samples, {buckets, thread, thread < max(buckets, warp_lanes) ? WARPS : 0},
              memory.staging);
    Key splitter = samples[SAMPLES_PER_BUCKET - 1];
    memory.splitters[thread] = splitter;
    __syncthreads();

    if (thread < buckets - 2 && splitter == memory.splitters[thread + 1] &&
        (thread == 0 || splitter != memory.splitters[thread - 1])) {
        splitter = predecessor(splitter);
    }
    if (thread < buckets) {
        plan.buckets_of(run.begin)[thread] = {splitter, 0, 0};
    }
    for (int32_t tile = thread; tile < tiles; tile += THREADS) {
        const int32_t skipped = tile * BLOCK_KEYS<Key>;
        const Run items = {run.begin + skipped, min(run.length - skipped, BLOCK_KEYS<Key>)};
        plan.tiles[memory.first_tile + tile] = {items, run.begin, levels};
    }
    __syncthreads();
}

#endif
