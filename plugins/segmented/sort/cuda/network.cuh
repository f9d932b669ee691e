/* Sorting networks over keys in registers, for a thread, part of a warp or several warps.
 *
 * Each thread holds N keys, in any order at first. Afterwards the thread of rank r holds the keys
 * of ranks r * N to r * N + N - 1. A thread sorts its own keys, and bitonic merges then double the
 * sorted length. Most stages of a merge stay within a thread, at one instruction for each key.
 *
 * In a stage between two threads, one wants the minima and the other the maxima. The second holds
 * its keys' mirror images for that stage, so that both run the same single instruction. */
#ifndef SORT_CUDA_NETWORK_CUH
#define SORT_CUDA_NETWORK_CUH

#include "segmented/sort/cuda/registers.cuh"

/* Batcher's odd-even merge sort of one thread's keys. */
template <class Key, int32_t N>
__device__ __forceinline__ void sort_thread(Key (&keys)[N]) {
    constexpr int32_t LEVELS = exponent_of(N);
#pragma unroll
    for (int32_t stage = 0; stage < LEVELS * LEVELS; stage++) {
        const int32_t half = 1 << (stage / LEVELS);
        const int32_t distance = half >> (stage % LEVELS);
#pragma unroll
        for (int32_t low = 0; low < N; low++) {
            const bool same_merge = (low ^ (low + distance)) < 2 * half;
            if (distance > 0 && same_merge && ((low & distance) == 0) == (distance == half)) {
                order(keys[low], keys[low + distance]);
            }
        }
    }
}

/* Sorts one thread's bitonic sequence. */
template <class Key, int32_t N>
__device__ __forceinline__ void merge_thread(Key (&keys)[N]) {
    constexpr int32_t LEVELS = exponent_of(N);
#pragma unroll
    for (int32_t stage = 1; stage <= LEVELS; stage++) {
#pragma unroll
        for (int32_t low = 0; low < N; low++) {
            if ((low & (N >> stage)) == 0) {
                order(keys[low], keys[low + (N >> stage)]);
            }
        }
    }
}

/* Makes the thread hold mirror images or plain keys; `mirrored` says which it holds. */
template <class Key, int32_t N>
__device__ __forceinline__ void orient(Key (&keys)[N], bool &mirrored, bool wanted) {
    int32_t sign = mirrored == wanted ? 1 : -1;
    asm("" : "+r"(sign)); /* Hides the two values, or the product would become a selection. */
    mirrored = wanted;
#pragma unroll
    for (int32_t index = 0; index < N; index++) {
        keys[index] = mirror(keys[index], static_cast<Key>(sign));
    }
}

/* The first stage of a merge is a FOLD: it pairs the two sorted halves end to end. The later ones
 * pair keys at a fixed distance. */
template <bool FOLD>
__device__ int32_t partner_mask(int32_t distance) {
    return FOLD ? 2 * distance - 1 : distance;
}

/* One stage between lanes of a warp. */
template <bool FOLD, class Key, int32_t N>
__device__ __forceinline__ void exchange_lanes(Key (&keys)[N], bool &mirrored, int32_t distance) {
    orient(keys, mirrored, (threadIdx.x & distance) != 0);
    const int32_t mask = partner_mask<FOLD>(distance);
#pragma unroll
    for (int32_t front = 0; front < N / 2; front++) {
        const int32_t back = N - 1 - front;
        const Key for_front = __shfl_xor_sync(all_lanes, keys[FOLD ? back : front], mask);
        const Key for_back = __shfl_xor_sync(all_lanes, keys[FOLD ? front : back], mask);
        keys[front] = least_with_image(keys[front], for_front);
        keys[back] = least_with_image(keys[back], for_back);
    }
}

/* The rest of a merge, from the stage between lanes `distance` apart. */
template <class Key, int32_t N>
__device__ __forceinline__ void merge_lanes(Key (&keys)[N], bool mirrored, int32_t distance) {
#pragma unroll 1
    for (; distance > 0; distance /= 2) {
        exchange_lanes<false>(keys, mirrored, distance);
    }
    orient(keys, mirrored, false);
    merge_thread(keys);
}

/* Sorts the keys of each group of `lanes` lanes, a power of two. The whole warp calls it. */
template <class Key, int32_t N>
__device__ __forceinline__ void sort_lanes(Key (&keys)[N], int32_t lanes) {
    sort_thread(keys);
#pragma unroll 1
    for (int32_t half = 1; half < lanes; half *= 2) {
        bool mirrored = false;
        exchange_lanes<true>(keys, mirrored, half);
        merge_lanes(keys, mirrored, half / 2);
    }
}

/* A thread's place among the threads that sort one run. */
struct Team {
    int32_t threads; /* A power of two, the same for all teams of the block. */
    int32_t thread;  /* The number in the block; its last five bits are the lane. */
    int32_t filled;  /* Warps of the team that hold keys. The others stand for padding. */

    __device__ bool holds_keys(int32_t member) const {
        return (member & (threads - 1)) / warp_lanes < filled;
    }
};

/* One stage between warps, through 16-byte accesses to each warp's staging area. */
template <bool FOLD, class Key, int32_t N>
__device__ __forceinline__ void exchange_warps(Key (&keys)[N], bool &mirrored, int32_t distance,
                                               const Team &team, Staging<Key, N> *staging) {
    constexpr int32_t WIDTH = 16 / sizeof(Key);
    struct alignas(16) Vector {
        Key keys[WIDTH];
    };
    const auto vectors_of = [&](uint32_t thread) {
        return reinterpret_cast<Vector *>(staging[thread / warp_lanes].keys) + thread % warp_lanes;
    };
    const int32_t partner = team.thread ^ partner_mask<FOLD>(distance);
    if (team.holds_keys(team.thread)) {
        orient(keys, mirrored, (team.thread & distance) != 0);
#pragma unroll
        for (int32_t row = 0; row < N / WIDTH; row++) {
            Vector mine;
#pragma unroll
            for (int32_t part = 0; part < WIDTH; part++) {
                mine.keys[part] = keys[row * WIDTH + part];
            }
            vectors_of(team.thread)[row * warp_lanes] = mine;
        }
    }
    __syncthreads();
    if (team.holds_keys(team.thread) && team.holds_keys(partner)) {
#pragma unroll
        for (int32_t row = 0; row < N / WIDTH; row++) {
            const Vector theirs = vectors_of(partner)[row * warp_lanes];
#pragma unroll
            for (int32_t part = 0; part < WIDTH; part++) {
                const int32_t index = FOLD ? N - 1 - (row * WIDTH + part) : row * WIDTH + part;
                keys[index] = least_with_image(keys[index], theirs.keys[part]);
            }
        }
    }
    __syncthreads();
}

/* Sorts the keys of each team. The whole block calls it, with a staging area for each warp.
 * Every merge ascends, so padding never leaves the end and its warps only keep the barriers. */
template <class Key, int32_t N>
__device__ __forceinline__ void sort_team(Key (&keys)[N], const Team &team,
                                          Staging<Key, N> *staging) {
    if (team.holds_keys(team.thread)) {
        sort_lanes(keys, min(team.threads, warp_lanes));
    }
#pragma unroll 1
    for (int32_t half = warp_lanes; half < team.threads; half *= 2) {
        bool mirrored = false;
        exchange_warps<true>(keys, mirrored, half, team, staging);
#pragma unroll 1
        for (int32_t distance = half / 2; distance >= warp_lanes; distance /= 2) {
            exchange_warps<false>(keys, mirrored, distance, team, staging);
        }
        if (team.holds_keys(team.thread)) {
            merge_lanes(keys, mirrored, warp_lanes / 2);
        }
    }
}

#endif
