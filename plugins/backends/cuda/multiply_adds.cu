/* The kernels behind the compute ceiling. Their operands come from an argument that is always 0,
 * and their results would be stored only if they were not. */
#include "kernels.h"

namespace {

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int warp_size = 32;
constexpr int scalar_chains = 8;
constexpr int tensor_chains = 4;

template <typename element>
__global__ void scalar_kernel(int step_count, element zero, element *sink) {
    element chains[scalar_chains];
#pragma unroll
    for (int i = 0; i < scalar_chains; i++) {
        chains[i] = zero * static_cast<element>(threadIdx.x + i);
    }
#pragma unroll 32
    for (int step = 0; step < step_count; step++) {
#pragma unroll
        for (element &chain : chains) {
            chain = chain * chain + zero;
        }
    }
    element sum = 0;
#pragma unroll
    for (const element chain : chains) {
        sum += chain;
    }
    if (sum != 0) {
        *sink = sum;
    }
}

/* Adds a 16x8x16 product to a warp's tile. */
template <assay_type type>
__device__ void accumulate_product(float (&tile)[4], uint32_t operand) {
#define MULTIPLY_16_BITS(ptx_type)                                                      \
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." ptx_type "." ptx_type ".f32 " \
                 "{%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"      \
                 : "+f"(tile[0]), "+f"(tile[1]), "+f"(tile[2]), "+f"(tile[3])           \
                 : "r"(operand))
    /* NOLINTNEXTLINE(bugprone-branch-clone): the instructions differ. */
    if constexpr (type == ASSAY_F16) {
        MULTIPLY_16_BITS("f16");
    } else {
        MULTIPLY_16_BITS("bf16");
    }
}

/* Adds a 16x8x8 product. sm_80 has only 8x8x4, which runs at half the rate on sm_90. */
template <assay_type type>
__device__ void accumulate_product(double (&tile)[4], double operand) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                 "{%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"
                 : "+d"(tile[0]), "+d"(tile[1]), "+d"(tile[2]), "+d"(tile[3])
                 : "d"(operand));
#else
#pragma unroll
    for (int i = 0; i < 8; i += 2) {
        asm volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%2}, {%0, %1};"
            : "+d"(tile[i % 4]), "+d"(tile[i % 4 + 1])
            : "d"(operand));
    }
#endif
}

template <assay_type type, typename accumulator, typename operand>
__global__ void tensor_kernel(int step_count, operand zero, accumulator *sink) {
    accumulator tiles[tensor_chains][4];
#pragma unroll
    for (int i = 0; i < 4 * tensor_chains; i++) {
        tiles[i / 4][i % 4] = static_cast<accumulator>(zero) * static_cast<accumulator>(i + 1);
    }
#pragma unroll 8
    for (int step = 0; step < step_count; step++) {
#pragma unroll
        for (auto &tile : tiles) {
            accumulate_product<type>(tile, zero);
        }
    }
    accumulator sum = 0;
#pragma unroll
    for (const auto &tile : tiles) {
        sum += tile[0] + tile[1] + tile[2] + tile[3];
    }
    if (sum != 0) {
        *sink = sum;
    }
}

template <typename element>
double launch_scalar(cudaStream_t stream, int block_count, int step_count) {
    scalar_kernel<element><<<block_count, block_size, 0, stream>>>(step_count, 0, nullptr);
    return 2.0 * scalar_chains * step_count * block_size * block_count;
}

template <assay_type type, typename accumulator, typename operand>
double launch_tensor(cudaStream_t stream, int block_count, int step_count, int depth) {
    tensor_kernel<type, accumulator, operand>
        <<<block_count, block_size, 0, stream>>>(step_count, 0, nullptr);
    return 2.0 * 16 * 8 * depth * tensor_chains * step_count * block_count * block_size / warp_size;
}

} // namespace

/* The step counts give about 0.3 ms on an H100. */
double launch_multiply_adds(cudaStream_t stream, assay_type type, bool uses_tensor_cores,
                            int32_t sm_count) {
    const int block_count = blocks_per_sm * sm_count;
    if (type == ASSAY_F64) {
        return uses_tensor_cores
                   ? launch_tensor<ASSAY_F64, double, double>(stream, block_count, 256, 8)
                   : launch_scalar<double>(stream, block_count, 2048);
    }
    if (type == ASSAY_F32 && !uses_tensor_cores) {
        return launch_scalar<float>(stream, block_count, 4096);
    }
    if (type == ASSAY_F16 && uses_tensor_cores) {
        return launch_tensor<ASSAY_F16, float, uint32_t>(stream, block_count, 1536, 16);
    }
    if (type == ASSAY_BF16 && uses_tensor_cores) {
        return launch_tensor<ASSAY_BF16, float, uint32_t>(stream, block_count, 1536, 16);
    }
    return 0;
}
