/* Keys in registers: loops over them, and their way from and to memory. */
#ifndef SORT_CUDA_REGISTERS_CUH
#define SORT_CUDA_REGISTERS_CUH

#include "common/warp.cuh"
#include "segmented/sort/cuda/keys.cuh"

constexpr int32_t exponent_of(int32_t power) {
    return power > 1 ? 1 + exponent_of(power / 2) : 0;
}

/* The least e with 2^e >= count, for count >= 1. */
__device__ inline int32_t exponent_to_hold(int32_t count) {
    return 32 - __clz(count - 1);
}

/* Calls `visit` with each index below both `count` and N, as a constant that can name a register.
 * It jumps out: N conditions would each cost several instructions to keep. */
template <int32_t N, class Visit>
__device__ __forceinline__ void for_first(int32_t count, Visit visit) {
#pragma unroll
    for (int32_t index = 0; index < N; index++) {
        if (index >= count) {
            break;
        }
        visit(index);
    }
}

template <int32_t N, class Visit>
__device__ __forceinline__ void for_all(Visit visit) {
    for_first<N>(N, visit);
}

/* for_first with a path free of tests, for where most warps have all N. */
template <int32_t N, class Visit>
__device__ __forceinline__ void for_most(int32_t count, Visit visit) {
    if (count >= N) {
        for_all<N>(visit);
    } else {
        for_first<N - 1>(count, visit);
    }
}

/* Loads the first `count` keys, `stride` items apart, and pads the others. */
template <class Key, int32_t N>
__device__ __forceinline__ void load_padded(Key (&keys)[N], const Key *source, int64_t stride,
                                            int32_t count) {
    /* Hiding the two keeps the compiler from rebuilding the address for each load, and from saving
     * all N conditions for later. */
    asm volatile("" : "+l"(source), "+r"(count));
    __builtin_assume(__isGlobal(source));
    for_all<N>([&](int32_t index) {
        keys[index] = index < count ? source[index * stride] : GREATEST<Key>;
    });
}

/* Shared memory through which a warp moves up to N keys for each lane. */
template <class Key, int32_t N>
struct alignas(16) Staging {
    static constexpr int32_t ROW = 128 / sizeof(Key);
    static constexpr int32_t SLOTS = warp_lanes * N;

    Key keys[SLOTS + SLOTS / ROW];

    /* A gap after each row of banks keeps both of the views below free of conflicts. In an array of
     * staging areas, the slots run on from one into the next. */
    __device__ Key &at(uint32_t slot) {
        return reinterpret_cast<Key *>(this)[slot + slot / ROW];
    }
    /* Slot `lane` of each 32: the view for coalesced access to device memory. */
    __device__ Key &striped(uint32_t lane, int32_t index) {
        return (&at(lane))[index * (warp_lanes + warp_lanes / ROW)];
    }
    /* N consecutive slots for each lane: the view of the networks. */
    __device__ Key &blocked(uint32_t lane, int32_t index) {
        static_assert(N <= ROW);
        return (&at(lane * N))[index];
    }
};

#endif
