/* The usual shape of a block, and of the vectors that its threads load. */
#ifndef SEGMENTED_CUDA_BLOCK_CUH
#define SEGMENTED_CUDA_BLOCK_CUH

#include "common/fold.cuh"
#include "common/prefetch.cuh"
#include "segmented/cuda/reductions.cuh"

constexpr int32_t THREADS = folded_threads;
constexpr int32_t WARPS = THREADS / warp_lanes;
constexpr int32_t VECTOR_BYTES = 16;

template <typename Item>
struct alignas(VECTOR_BYTES) vector_of {
    static constexpr int32_t ITEMS = VECTOR_BYTES / sizeof(Item);
    Item items[ITEMS];

    __device__ static vector_of of(Item value) {
        vector_of all;
        for (Item &item : all.items) {
            item = value;
        }
        return all;
    }
};

template <typename Op, typename Item = Op::item>
__device__ Item fold_vector(const vector_of<Item> &vector) {
    Item total = vector.items[0];
    for (int32_t i = 1; i < vector_of<Item>::ITEMS; i++) {
        total = Op::combine(total, vector.items[i]);
    }
    return total;
}

#endif
