/* A complete search tree of up to 255 keys in shared memory. Its nodes lie level by level, so the
 * first five steps of a search meet no bank conflict. */
#ifndef SORT_CUDA_TREE_CUH
#define SORT_CUDA_TREE_CUH

#include "segmented/sort/cuda/registers.cuh"

constexpr int32_t MOST_LEVELS = 8;

/* Searches that a thread runs side by side, to hide the latency of shared memory. */
constexpr int32_t SEARCHES = 8;

template <class Key>
struct Tree {
    Key nodes[1 << MOST_LEVELS]; /* The root is node 1. */

    /* The key with `rank` keys before it, of 2^levels - 1. */
    __device__ Key &at_rank(int32_t rank, int32_t levels) {
        return nodes[((1 << levels) + rank + 1) >> __ffs(rank + 1)];
    }

    /* For each of SEARCHES keys, how many of the tree's keys are less than it (or equal). */
    template <bool OR_EQUAL>
    __device__ __forceinline__ void find(const Key *keys, int32_t levels, uint32_t *ranks) const {
        constexpr uint32_t NODE = sizeof(Key);
        uint32_t offsets[SEARCHES] = {}; /* In bytes, which saves a shift at each step. */
        const auto descend = [&](int32_t index) {
            const char *address = reinterpret_cast<const char *>(nodes) + offsets[index];
            const Key node = *reinterpret_cast<const Key *>(address);
            const bool right = OR_EQUAL ? node <= keys[index] : node < keys[index];
            offsets[index] = 2 * offsets[index] + (right ? NODE : 0);
        };
        for_all<SEARCHES>([&](int32_t index) {
            offsets[index] = NODE;
            descend(index);
        });
#pragma unroll 1
        for (int32_t level = 1; level < levels; level++) {
            for_all<SEARCHES>(descend);
        }
        for_all<SEARCHES>(
            [&](int32_t index) { ranks[index] = offsets[index] / NODE - (1 << levels); });
    }
};

#endif
