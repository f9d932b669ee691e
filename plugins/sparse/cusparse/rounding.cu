#include "sparse/cusparse/rounding.h"

#include "common/sizes.h"

#include <assay/element.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace {

constexpr int32_t block_threads = 256;
constexpr int32_t vector_width = 4;

template <typename T>
struct alignas(vector_width * sizeof(T)) element_vector {
    T elements[vector_width];
};

template <typename T>
__device__ void round_element(T &narrow, float wide, float beta) {
    narrow = T(beta == 0 ? wide : wide + beta * static_cast<float>(narrow));
}

template <typename T>
__global__ void round_kernel(T *narrow, const float *wide, float beta, int64_t count) {
    const int64_t first = (int64_t{blockIdx.x} * block_threads + threadIdx.x) * vector_width;
    if (first + vector_width > count) {
        for (int64_t i = first; i < count; i++) {
            round_element(narrow[i], wide[i], beta);
        }
        return;
    }
    auto *output = reinterpret_cast<element_vector<T> *>(narrow + first);
    const auto sums = *reinterpret_cast<const element_vector<float> *>(wide + first);
    element_vector<T> results = beta == 0 ? element_vector<T>{} : *output;
    for (int32_t i = 0; i < vector_width; i++) {
        round_element(results.elements[i], sums.elements[i], beta);
    }
    *output = results;
}

__global__ void widen_kernel(assay_type type, float *wide, const void *narrow, int64_t count) {
    const int64_t index = int64_t{blockIdx.x} * block_threads + threadIdx.x;
    if (index < count) {
        wide[index] = static_cast<float>(assay_load(type, narrow, index));
    }
}

} // namespace

cudaError_t round_elements(assay_type type, void *narrow, const float *wide, float beta,
                           int64_t count, cudaStream_t stream) {
    const auto blocks =
        static_cast<uint32_t>(divide_up(count, int64_t{block_threads} * vector_width));
    if (type == ASSAY_F16) {
        round_kernel<<<blocks, block_threads, 0, stream>>>(static_cast<__half *>(narrow), wide,
                                                           beta, count);
    } else {
        round_kernel<<<blocks, block_threads, 0, stream>>>(static_cast<__nv_bfloat16 *>(narrow),
                                                           wide, beta, count);
    }
    return cudaGetLastError();
}

cudaError_t widen_elements(assay_type type, float *wide, const void *narrow, int64_t count,
                           cudaStream_t stream) {
    const auto blocks = static_cast<uint32_t>(divide_up(count, block_threads));
    widen_kernel<<<blocks, block_threads, 0, stream>>>(type, wide, narrow, count);
    return cudaGetLastError();
}
