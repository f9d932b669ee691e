#include "combine.h"

#include <assay/cuda.h>

namespace {

constexpr int THREADS = 256;
constexpr int ITEMS = 4; /* Loads in flight for each thread and input. */

template <typename T>
__device__ T add(T left, T right) {
    return left + right;
}

template <>
__device__ int32_t add(int32_t left, int32_t right) {
    return static_cast<int32_t>(static_cast<uint32_t>(left) + static_cast<uint32_t>(right));
}

/* A block takes one tile, striped over its threads, so warps read whole lines at any alignment. All
 * loads come before the first store, since the output may be an input. */
template <typename T>
__global__ void combine(void *output, const void *left, const void *right, int64_t count,
                        int32_t reduction) {
    const int64_t first = int64_t{blockIdx.x} * THREADS * ITEMS + threadIdx.x;
    T a[ITEMS] = {};
    T b[ITEMS] = {};
    for (int item = 0; item < ITEMS; item++) {
        if (const int64_t index = first + int64_t{item} * THREADS; index < count) {
            a[item] = static_cast<const T *>(left)[index];
            b[item] = static_cast<const T *>(right)[index];
        }
    }
    for (int item = 0; item < ITEMS; item++) {
        if (const int64_t index = first + int64_t{item} * THREADS; index < count) {
            static_cast<T *>(output)[index] =
                reduction == ASSAY_COLLECTIVE_SUM   ? add(a[item], b[item])
                : reduction == ASSAY_COLLECTIVE_MIN ? min(a[item], b[item])
                                                    : max(a[item], b[item]);
        }
    }
}

auto select_kernel(assay_type type) {
    return type == ASSAY_F32   ? combine<float>
           : type == ASSAY_F64 ? combine<double>
                               : combine<int32_t>;
}

} // namespace

void enqueue_reduction(const assay_call *call, void *output, const void *left, const void *right,
                       int64_t bytes) {
    const auto *args = static_cast<const assay_collective *>(call->args);
    const int64_t count = bytes / static_cast<int64_t>(assay_type_size(args->type));
    const auto blocks = static_cast<unsigned>((count + THREADS * ITEMS - 1) / (THREADS * ITEMS));
    select_kernel(args->type)<<<blocks, THREADS, 0, assay_stream(call)>>>(output, left, right,
                                                                          count, args->reduction);
}

assay_status preload_reduction_kernel(const assay_call *call) {
    cudaFuncAttributes attributes;
    const auto *args = static_cast<const assay_collective *>(call->args);
    ASSAY_TRY_CUDA(call, cudaFuncGetAttributes(&attributes, select_kernel(args->type)));
    return ASSAY_OK;
}
