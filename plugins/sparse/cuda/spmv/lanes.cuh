/* Sums across a warp, and numbers that a lane loads or stores together. */
#ifndef SPARSE_CUDA_SPMV_LANES_CUH
#define SPARSE_CUDA_SPMV_LANES_CUH

#include "common/prefetch.cuh"
#include "common/warp.cuh"

#include <type_traits>

/* An inclusive scan over the warp that starts afresh at each lane whose bit is set in `starts`. It
 * stops early where all segments are short. */
template <typename Real>
__device__ Real segmented_scan(Real value, uint32_t starts) {
    constexpr int32_t short_segment = 4;
    const int32_t reach = __clz((starts | 1) << (warp_lanes - 1 - lane_index()));
    const bool all_short = __all_sync(all_lanes, reach < short_segment);
#pragma unroll
    for (int32_t distance = 1; distance < warp_lanes; distance *= 2) {
        if (distance == short_segment && all_short) {
            break;
        }
        const Real before = __shfl_up_sync(all_lanes, value, distance);
        if (distance <= reach) {
            value += before;
        }
    }
    return value;
}

/* The sum of the values of all earlier lanes. */
__device__ inline int32_t sum_before_lane(int32_t value) {
    return sum_through_lane(value, lane_index()) - value;
}

/* Adds `value` to targets[index], with one atomic for each run of lanes that share an index. Zeros
 * are not added, so their index need not be valid. */
template <typename Real>
__device__ void add_by_runs(Real *targets, int32_t index, Real value) {
    const int32_t before = __shfl_up_sync(all_lanes, index, 1);
    const uint32_t starts = __ballot_sync(all_lanes, index != before);
    const Real sum = segmented_scan(value, starts);
    const uint32_t ends = starts >> 1 | 1U << (warp_lanes - 1);
    if ((ends >> lane_index() & 1) != 0 && sum != 0) {
        atomicAdd(&targets[index], sum);
    }
}

__device__ inline uint64_t evict_first() {
    uint64_t policy = 0;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    return policy;
}

/* Loads data that a call reads only once, so that it displaces x from neither L1 nor L2. */
__device__ inline uint4 load_once(const uint4 *address) {
    uint4 words;
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "l"(address), "l"(evict_first()));
    return words;
}

__device__ inline uint2 load_once(const uint2 *address) {
    uint2 words;
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.v2.u32 {%0, %1}, [%2], %3;"
                 : "=r"(words.x), "=r"(words.y)
                 : "l"(address), "l"(evict_first()));
    return words;
}

/* The widest load for this many bytes, a multiple of 8. */
template <size_t Bytes>
using word_for = std::conditional_t<(Bytes < sizeof(uint4)), uint2, uint4>;

/* `Count` numbers for each lane of a warp, interleaved so that a lane's loads are as wide as can be
 * and the warp's are contiguous. */
template <typename Number, int32_t Count>
struct lane_arrays {
    using word = word_for<Count * sizeof(Number)>;
    static constexpr int32_t lane_words = Count * sizeof(Number) / sizeof(word);

    /* One lane's numbers, still packed, so that nothing waits for them until they are used. */
    struct packed {
        word words[lane_words];

        __device__ Number operator[](int32_t at) const {
            Number numbers[Count];
            memcpy(numbers, words, sizeof numbers);
            return numbers[at];
        }
    };

    word words[lane_words][warp_lanes];

    __device__ packed load() const {
        packed own;
#pragma unroll
        for (int32_t at = 0; at < lane_words; at++) {
            own.words[at] = load_once(&words[at][lane_index()]);
        }
        return own;
    }

    /* The warp starts to bring all its numbers into L2. */
    __device__ void prefetch_all() const {
#pragma unroll
        for (int32_t first = 0; first < int32_t{sizeof words}; first += warp_lanes * sector_bytes) {
            const uint32_t byte = (first + lane_index() * sector_bytes) % sizeof words;
            prefetch(reinterpret_cast<const char *>(words) + byte);
        }
    }

    __device__ void store(const Number (&numbers)[Count]) {
        packed own;
        memcpy(own.words, numbers, sizeof numbers);
        for (int32_t at = 0; at < lane_words; at++) {
            words[at][lane_index()] = own.words[at];
        }
    }
};

#endif
