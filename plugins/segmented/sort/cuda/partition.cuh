/* Moves the items of long runs into their buckets, in two passes over the tiles.
 *
 * The first pass finds each item's bucket, keeps it as a byte and counts. The second groups a tile
 * by bucket in shared memory, so that it leaves in coalesced pieces. Equal keys need not keep
 * their order, so atomics hand out all places and no tile waits for another. */
#ifndef SORT_CUDA_PARTITION_CUH
#define SORT_CUDA_PARTITION_CUH

#include "segmented/sort/cuda/splitters.cuh"

#include <cub/block/block_scan.cuh>

/* The buckets of one thread's items of a tile. Its item i is item i * THREADS + threadIdx.x. */
template <class Key>
struct Labels {
    static constexpr int32_t VECTORS = THREAD_KEYS<Key> / sizeof(uint4);

    union {
        uint4 vectors[VECTORS];
        uint32_t words[VECTORS * 4];
    };

    __device__ uint32_t operator[](int32_t index) const {
        return __byte_perm(words[index / 4], 0, 0x4440 + index % 4);
    }
    __device__ static uint4 &stored(const Plan<Key> &plan, int32_t tile, int32_t vector) {
        return plan.labels[(tile * VECTORS + vector) * THREADS + threadIdx.x];
    }
};

/* Loads the thread's items of a tile, and gives their number. */
template <class Key, int32_t N>
__device__ __forceinline__ int32_t load_tile(const Key *from, Run items, Key (&keys)[N]) {
    const int32_t count = (items.length + THREADS - 1 - threadIdx.x) / THREADS;
    load_padded(keys, from + items.begin + threadIdx.x, THREADS, count);
    return count;
}

template <class Key>
struct CountMemory {
    Tree<Key> splitters;
    int32_t sizes[MOST_BUCKETS];
};

template <class Key>
__device__ __forceinline__ void count_tile(const Key *from, int32_t number, const Plan<Key> &plan,
                                           CountMemory<Key> &memory) {
    const int32_t thread = threadIdx.x;
    const Tile tile = plan.tiles[number];
    Bucket<Key> *buckets = plan.buckets_of(tile.run_begin);
    Key keys[THREAD_KEYS<Key>];
    const int32_t count = load_tile(from, tile.items, keys);
    if (thread < (1 << tile.levels) - 1) {
        memory.splitters.at_rank(thread, tile.levels) = buckets[thread].splitter;
    }
    memory.sizes[thread] = 0;
    __syncthreads();

    Labels<Key> labels = {};
#pragma unroll
    for (int32_t first = 0; first < THREAD_KEYS<Key>; first += SEARCHES) {
        if (first < count) {
            uint32_t found[SEARCHES];
            memory.splitters.template find<false>(keys + first, tile.levels, found);
            for_all<SEARCHES>([&](int32_t index) {
                labels.words[(first + index) / 4] += found[index] << (index % 4 * 8);
            });
            for_most<SEARCHES>(count - first,
                               [&](int32_t index) { atomicAdd(&memory.sizes[found[index]], 1); });
        }
    }
#pragma unroll
    for (int32_t vector = 0; vector < labels.VECTORS; vector++) {
        labels.stored(plan, number, vector) = labels.vectors[vector];
    }
    __syncthreads();
    if (memory.sizes[thread] > 0) {
        atomicAdd(&buckets[thread].size, memory.sizes[thread]);
    }
}

/* The buckets of a tile share these cursors out among them, and threads take turns with those of a
 * bucket. Otherwise few buckets, or sorted keys, would make a warp's atomics collide. */
constexpr int32_t CURSORS = 4 * THREADS;

template <class Key>
struct ScatterMemory {
    using Scan = cub::BlockScan<uint64_t, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

    Key keys[BLOCK_KEYS<Key>];
    uint8_t labels[BLOCK_KEYS<Key>];
    alignas(16) int32_t cursors[CURSORS + 1];
    int32_t shifts[MOST_BUCKETS]; /* From a bucket's slots in `keys` to its items. */
    typename Scan::TempStorage scan;
};

/* Turns the counts in the cursors into first slots. The same scan sums the threads' `size`. */
template <class Key>
__device__ __forceinline__ int32_t scan_cursors(int32_t size, ScatterMemory<Key> &memory) {
    int4 &mine = reinterpret_cast<int4 *>(memory.cursors)[threadIdx.x];
    const int4 counts = mine;
    uint64_t sums = static_cast<uint64_t>(size) << 32 | (counts.x + counts.y + counts.z + counts.w);
    typename ScatterMemory<Key>::Scan(memory.scan).ExclusiveSum(sums, sums);
    const auto first = static_cast<int32_t>(sums);
    mine = {first, first + counts.x, first + counts.x + counts.y,
            first + counts.x + counts.y + counts.z};
    return static_cast<int32_t>(sums >> 32);
}

/* Queues a bucket for the next round. One of equal keys is finished if it lies in the output; if
 * not, it gets there in pieces that need no further partition. */
template <class Key>
__device__ void enqueue_bucket(const Queues &queues, Run bucket, bool one_key, bool in_output) {
    while (bucket.length > 0 && !(one_key && in_output)) {
        const int32_t length = one_key ? min(bucket.length, BLOCK_KEYS<Key>) : bucket.length;
        enqueue<Key>(queues, {bucket.begin, length});
        bucket = {bucket.begin + length, bucket.length - length};
    }
}

/* The first tile of a run also queues the run's buckets. */
template <class Key>
__device__ __forceinline__ void scatter_tile(const Key *from, Key *to, bool to_output,
                                             int32_t number, const Plan<Key> &plan,
                                             const Queues &queues, ScatterMemory<Key> &memory) {
    constexpr int32_t N = THREAD_KEYS<Key>;
    const int32_t thread = threadIdx.x;
    const Tile tile = plan.tiles[number];
    Bucket<Key> *buckets = plan.buckets_of(tile.run_begin);
    const bool has_bucket = thread < 1 << tile.levels;
    const int32_t share = CURSORS >> tile.levels;
    int32_t *cursors = memory.cursors + (thread & (share - 1));

    Labels<Key> labels;
#pragma unroll
    for (int32_t vector = 0; vector < labels.VECTORS; vector++) {
        labels.vectors[vector] = labels.stored(plan, number, vector);
    }
    const int32_t size = has_bucket ? buckets[thread].size : 0;
    Key keys[N];
    const int32_t count = load_tile(from, tile.items, keys);
    reinterpret_cast<int4 *>(memory.cursors)[thread] = {};
    if (thread == 0) {
        memory.cursors[CURSORS] = tile.items.length;
    }
    __syncthreads();

    for_most<N>(count, [&](int32_t index) { atomicAdd(&cursors[labels[index] * share], 1); });
    __syncthreads();

    const int32_t bucket_begin = tile.run_begin + scan_cursors(size, memory);
    __syncthreads();
    int32_t first_slot = 0;
    int32_t placed = 0;
    if (has_bucket) {
        first_slot = memory.cursors[thread * share];
        placed =
            atomicAdd(&buckets[thread].placed, memory.cursors[(thread + 1) * share] - first_slot);
    }
    __syncthreads();

    for_most<N>(count, [&](int32_t index) {
        const int32_t slot = atomicAdd(&cursors[labels[index] * share], 1);
        memory.keys[slot] = keys[index];
        memory.labels[slot] = labels[index];
    });
    memory.shifts[thread] = bucket_begin + placed - first_slot;
    __syncthreads();
#pragma unroll 8
    for (int32_t slot = thread; slot < tile.items.length; slot += THREADS) {
        to[memory.shifts[memory.labels[slot]] + slot] = memory.keys[slot];
    }

    if (has_bucket && tile.items.begin == tile.run_begin) {
        const bool one_key = holds_one_key(buckets, thread, 1 << tile.levels);
        enqueue_bucket<Key>(queues, {bucket_begin, size}, one_key, to_output);
    }
}

#endif
