/* Sorts a small input in one launch, with no block waiting for another.
 *
 * A block sorts one chunk of a segment into a search tree, and looks up all the segment's other
 * items in it. That tells how many come before each of its keys, and so where each belongs. The
 * work is quadratic in the length, but it spreads even one segment over the whole device. */
#ifndef SORT_CUDA_RANKS_CUH
#define SORT_CUDA_RANKS_CUH

#include "segmented/sort/cuda/queues.cuh"
#include "segmented/sort/cuda/tree.cuh"

#include <cub/block/block_scan.cuh>

constexpr int32_t CHUNK = (1 << MOST_LEVELS) - 1;
static_assert(CHUNK + 1 == THREADS);

template <class Key>
struct RankMemory {
    using Scan = cub::BlockScan<int32_t, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

    alignas(16) Key keys[THREADS]; /* The chunk, padded. */
    int32_t ties[THREADS];         /* How many equal keys have been given ranks from each on. */
    Tree<Key> tree;
    int32_t gaps[THREADS]; /* How many other items fall just before each key of the chunk. */
    typename Scan::TempStorage scan;
};

/* Counts the chunk's lesser keys, which takes far less code than a network, and no time for keys
 * that are not there. Equal keys take the following ranks in any order. */
template <class Key>
__device__ __forceinline__ int32_t rank_in_chunk(Key key, int32_t length, RankMemory<Key> &memory) {
    constexpr int32_t STEP = 16;
    int32_t less = 0;
#pragma unroll 1
    for (int32_t first = 0; first < length; first += STEP) {
        const auto *keys =
            static_cast<const Key *>(__builtin_assume_aligned(memory.keys + first, 16));
        for_all<STEP>([&](int32_t index) { less += keys[index] < key; });
    }
    return less + atomicAdd(&memory.ties[less], 1);
}

/* Counts `length` items into the gaps. Those AFTER the chunk go behind its equal keys. */
template <bool AFTER, class Key>
__device__ __forceinline__ void count_gaps(const Key *items, int32_t length,
                                           RankMemory<Key> &memory) {
#pragma unroll 1
    for (int32_t first = threadIdx.x; first < length; first += SEARCHES * THREADS) {
        const int32_t count = (length - first + THREADS - 1) / THREADS;
        Key keys[SEARCHES];
        uint32_t gaps[SEARCHES];
        load_padded(keys, items + first, THREADS, count);
        memory.tree.template find<AFTER>(keys, MOST_LEVELS, gaps);
        for_first<SEARCHES>(count, [&](int32_t index) { atomicAdd(&memory.gaps[gaps[index]], 1); });
    }
}

/* The whole block calls it, for the chunk that starts after `skipped` of the segment's items. */
template <class Key>
__device__ __forceinline__ void place_chunk(const Key *values, Key *out, Run segment,
                                            int32_t skipped, RankMemory<Key> &memory) {
    const int32_t thread = threadIdx.x;
    const int32_t length = min(segment.length - skipped, CHUNK);
    const Key *chunk = values + segment.begin + skipped;
    const Key key = thread < length ? chunk[thread] : GREATEST<Key>;
    memory.keys[thread] = key;
    memory.ties[thread] = 0;
    memory.gaps[thread] = 0;
    __syncthreads();
    const int32_t rank = thread < length ? rank_in_chunk(key, length, memory) : thread;

    if (segment.length > CHUNK) {
        if (thread < CHUNK) {
            memory.tree.at_rank(rank, MOST_LEVELS) = key;
        }
        __syncthreads();
        count_gaps<false>(chunk - skipped, skipped, memory);
        count_gaps<true>(chunk + length, segment.length - skipped - length, memory);
        __syncthreads();
        int32_t others = 0;
        typename RankMemory<Key>::Scan(memory.scan).InclusiveSum(memory.gaps[thread], others);
        if (thread < length) {
            out[segment.begin + others + thread] = memory.tree.at_rank(thread, MOST_LEVELS);
        }
    } else if (thread < length) {
        out[segment.begin + rank] = key;
    }
}

#endif
