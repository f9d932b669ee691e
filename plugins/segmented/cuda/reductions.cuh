/* Types and reductions as template arguments, and the step from run-time values to them. */
#ifndef SEGMENTED_CUDA_REDUCTIONS_CUH
#define SEGMENTED_CUDA_REDUCTIONS_CUH

#include "common/fold.cuh"

#include <assay/segmented.h>

#include <limits>

template <typename Item>
struct min_of {
    using item = Item;
    using limits = std::numeric_limits<item>;
    static constexpr item identity = limits::has_infinity ? limits::infinity() : limits::max();
    __device__ static item combine(item left, item right) {
        /* For double, `min` spends several instructions on NaN, which no input is. */
        return sizeof(item) == sizeof(double) ? (right < left ? right : left) : min(left, right);
    }
};

template <typename Item>
struct max_of {
    using item = Item;
    using limits = std::numeric_limits<item>;
    static constexpr item identity = limits::has_infinity ? -limits::infinity() : limits::min();
    __device__ static item combine(item left, item right) {
        return sizeof(item) == sizeof(double) ? (right > left ? right : left) : max(left, right);
    }
};

/* Gives `function(Reduction<float>{})`, or the same for another type. */
template <template <typename> class Reduction, typename Integer, typename Function>
auto with_type(assay_type type, Function function) {
    if (type == ASSAY_F32) {
        return function(Reduction<float>{});
    }
    return type == ASSAY_F64 ? function(Reduction<double>{}) : function(Reduction<Integer>{});
}

/* Integers are summed as unsigned, which wraps around. */
template <typename Function>
auto with_sum(assay_type type, Function function) {
    return with_type<sum_of, uint32_t>(type, function);
}

template <typename Function>
auto with_reduction(const assay_segmented_reduce &args, Function function) {
    switch (args.reduction) {
    case ASSAY_SEGMENT_MIN:
        return with_type<min_of, int32_t>(args.in.type, function);
    case ASSAY_SEGMENT_MAX:
        return with_type<max_of, int32_t>(args.in.type, function);
    default:
        return with_sum(args.in.type, function);
    }
}

#endif
