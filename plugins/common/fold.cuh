/* Combining one value from each thread, in a fixed order. */
#ifndef COMMON_FOLD_CUH
#define COMMON_FOLD_CUH

#include "common/warp.cuh"

/* The usual size of a block that calls fold_block. */
constexpr int32_t folded_threads = 8 * warp_lanes;

/* A reduction, `Op`, has an `item` type, an `identity` and a `combine`. */
template <typename Item>
struct sum_of {
    using item = Item;
    static constexpr item identity = 0;
    __device__ static item combine(item left, item right) {
        return left + right;
    }
};

/* Gives lane 0 the combination of the values in a warp. */
template <typename Op, typename Item = Op::item>
__device__ Item fold_warp(Item value) {
    for (int32_t distance = warp_lanes / 2; distance > 0; distance /= 2) {
        value = Op::combine(value, __shfl_down_sync(all_lanes, value, distance));
    }
    return value;
}

/* Combines `count` values, a power of two, as a tree. */
template <typename Op, int32_t count, typename Item = Op::item>
__device__ Item fold_array(const Item *values) {
    if constexpr (count == 1) {
        return *values;
    } else {
        return Op::combine(fold_array<Op, count / 2>(values),
                           fold_array<Op, count / 2>(values + count / 2));
    }
}

/* Gives every thread the combination of all threads' values. Two calls need a barrier between. */
template <typename Op, int32_t threads = folded_threads, typename Item = Op::item>
__device__ Item fold_block(Item value) {
    __shared__ Item totals[threads / warp_lanes];
    value = fold_warp<Op>(value);
    if (lane_index() == 0) {
        totals[threadIdx.x / warp_lanes] = value;
    }
    __syncthreads();
    return fold_array<Op, threads / warp_lanes>(totals);
}

#endif
