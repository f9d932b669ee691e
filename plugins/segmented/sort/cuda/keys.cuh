/* What the sort needs to know of each key type. */
#ifndef SORT_CUDA_KEYS_CUH
#define SORT_CUDA_KEYS_CUH

#include <math.h>
#include <stdint.h>

/* GREATEST pads a run, and sorts to its end. */
template <class Key>
constexpr Key GREATEST = static_cast<Key>(INFINITY);
template <>
constexpr int32_t GREATEST<int32_t> = INT32_MAX;

template <class Key>
constexpr Key LEAST = -GREATEST<Key>;
template <>
constexpr int32_t LEAST<int32_t> = INT32_MIN;

/* The greatest key that compares less than `key`; LEAST has itself. */
__device__ inline int32_t predecessor(int32_t key) {
    return key == INT32_MIN ? key : key - 1;
}

template <class Key>
__device__ Key predecessor(Key key) {
    return nextafter(key, Key{LEAST<Key>});
}

/* How far `key` lies above `low`. It never falls as `key` rises, and is infinite for GREATEST. */
__device__ inline float distance(int32_t low, int32_t key) {
    return key == INT32_MAX ? INFINITY : static_cast<float>(static_cast<uint32_t>(key) - low);
}

template <class Key>
__device__ Key distance(Key low, Key key) {
    return key - low;
}

/* A number that never falls as `key` rises, and grows like the logarithm of its magnitude. */
template <class Key>
__device__ int32_t logarithm(Key key) {
    const int32_t bits = __float_as_int(fabsf(static_cast<float>(key)));
    return key == GREATEST<Key> ? INT32_MAX : key < 0 ? -bits : bits;
}

/* Rounds down, and gives the greatest result for infinity. */
__device__ inline uint32_t whole_part(float number) {
    return __float2uint_rz(number);
}

__device__ inline uint32_t whole_part(double number) {
    return __double2uint_rz(number);
}

/* Puts two keys in order. The two zeros keep their signs: min and max order them. */
template <class Key>
__device__ void order(Key &low, Key &high) {
    const Key least = min(low, high);
    high = max(low, high);
    low = least;
}

/* No one instruction takes the min of two doubles, so both results share a comparison. */
__device__ inline void order(double &low, double &high) {
    const bool swap = high < low;
    const double least = swap ? high : low;
    high = swap ? low : high;
    low = least;
}

/* A key's mirror image reverses the order and loses nothing: -key, or ~key for an integer. This
 * gives the image if `sign` is -1 and the key if it is 1. It multiplies, because the multipliers
 * are idle while comparisons fill the integer pipe. */
__device__ inline int32_t mirror(int32_t key, int32_t sign) {
    return static_cast<int32_t>(static_cast<uint32_t>(key) * sign + (sign >> 1));
}

template <class Key>
__device__ Key mirror(Key key, Key sign) {
    return key * sign;
}

/* The lesser of `key` and the mirror image of `other`. */
__device__ inline int32_t least_with_image(int32_t key, int32_t other) {
    return __viaddmin_s32(static_cast<int32_t>(-static_cast<uint32_t>(other)), -1, key);
}

__device__ inline float least_with_image(float key, float other) {
    return fminf(key, -other);
}

__device__ inline double least_with_image(double key, double other) {
    return -other < key ? -other : key;
}

#endif
