/* cuda.tiled: a GEMM with shared-memory tiles and register tiles, tuned at compile time. Of these
 * 243 combinations, 228 meet the constraint:
 *
 *     define.tile_m   = 32, 64, 128
 *     define.tile_n   = 32, 64, 128
 *     define.tile_k   = 8, 16, 32
 *     define.thread_m = 2, 4, 8
 *     define.thread_n = 2, 4, 8
 *     constraint = tile_m / thread_m * (tile_n / thread_n) <= 1024
 */
#include <assay/cuda.h>
#include <assay/dense.h>

/* A block computes TILE_M by TILE_N elements of C, in steps of TILE_K (half as many for f64). */
#ifndef TILE_M
#define TILE_M 128
#endif
#ifndef TILE_N
#define TILE_N 128
#endif
#ifndef TILE_K
#define TILE_K 16
#endif

/* A thread computes THREAD_M by THREAD_N of them. */
#ifndef THREAD_M
#define THREAD_M 8
#endif
#ifndef THREAD_N
#define THREAD_N 8
#endif

/* `cflags = -DONLY_TYPE=ASSAY_F32` compiles one kernel instead of four. */
#ifdef ONLY_TYPE
#define SUPPORTED_TYPES ASSAY_TYPE_BIT(ONLY_TYPE)
#else
#define SUPPORTED_TYPES ASSAY_FLOAT_TYPES
#endif

namespace {

constexpr int thread_rows = TILE_M / THREAD_M;
constexpr int thread_columns = TILE_N / THREAD_N;
constexpr int block_size = thread_rows * thread_columns;
static_assert(TILE_M % THREAD_M == 0 && TILE_N % THREAD_N == 0 && TILE_K % 2 == 0);
static_assert(block_size <= 1024, "a block has at most 1024 threads");

/* The element types. `decltype(widen(element))` is the accumulator type. cuda_fp16.h and
 * cuda_bf16.h have equivalents, but would take longer to compile than the rest of this file. */
struct f16 {
    uint16_t bits;
};
struct bf16 {
    uint16_t bits;
};

[[maybe_unused]] __device__ float widen(f16 element) {
    float value = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(element.bits));
    return value;
}
[[maybe_unused]] __device__ float widen(bf16 element) {
    return assay_bf16_to_float(element.bits);
}
template <typename element>
__device__ element widen(element value) {
    return value;
}

[[maybe_unused]] __device__ void store(f16 *destination, float value) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(destination->bits) : "f"(value));
}
[[maybe_unused]] __device__ void store(bf16 *destination, float value) {
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(destination->bits) : "f"(value));
}
template <typename element>
__device__ void store(element *destination, element value) {
    *destination = value;
}

/* `extent` rows of op(A) or columns of op(B), for one step along k. The padding reduces bank
 * conflicts when the tile is written along k. */
template <typename accumulator, int extent>
struct alignas(16) shared_tile {
    static constexpr int depth = TILE_K * sizeof(float) / sizeof(accumulator);
    accumulator values[depth][extent + 4];

    /* Adjacent threads read adjacent elements, and elements beyond the matrix are zero. */
    template <typename element>
    __device__ void load(const element *matrix, bool is_k_contiguous, int first, int count,
                         int first_p, int k) {
#pragma unroll 4
        for (unsigned index = threadIdx.x; index < depth * extent; index += block_size) {
            const auto p = static_cast<int>(is_k_contiguous ? index % depth : index / extent);
            const auto i = static_cast<int>(is_k_contiguous ? index / depth : index % extent);
            const int64_t source = is_k_contiguous ? int64_t{first + i} * k + first_p + p
                                                   : int64_t{first_p + p} * count + first + i;
            values[p][i] = first + i < count && first_p + p < k ? widen(matrix[source]) : 0;
        }
    }
};

/* The position in the tile of a thread's element `index` of `count`. Threads alternate in groups of
 * up to four elements, which makes each group one conflict-free vector load. */
template <int count, int thread_count>
__device__ int get_position(int thread, int index) {
    constexpr int group = count % 4 == 0 ? 4 : count;
    return (index / group * thread_count + thread) * group + index % group;
}

template <typename element>
__global__ void __launch_bounds__(block_size) gemm_kernel(assay_gemm args) {
    using accumulator = decltype(widen(element{}));
    __shared__ shared_tile<accumulator, TILE_M> a;
    __shared__ shared_tile<accumulator, TILE_N> b;
    const unsigned tile_columns = (args.n + TILE_N - 1) / TILE_N;
    const auto first_row = static_cast<int>(blockIdx.x / tile_columns * TILE_M);
    const auto first_column = static_cast<int>(blockIdx.x % tile_columns * TILE_N);
    const auto get_row = [](int i) {
        return get_position<THREAD_M, thread_rows>(static_cast<int>(threadIdx.x / thread_columns),
                                                   i);
    };
    const auto get_column = [](int j) {
        return get_position<THREAD_N, thread_columns>(
            static_cast<int>(threadIdx.x % thread_columns), j);
    };

    accumulator sums[THREAD_M][THREAD_N] = {};
    for (int first_p = 0; first_p < args.k; first_p += a.depth) {
        a.load(static_cast<const element *>(args.a), !args.transpose_a, first_row, args.m, first_p,
               args.k);
        b.load(static_cast<const element *>(args.b), args.transpose_b, first_column, args.n,
               first_p, args.k);
        __syncthreads();
#pragma unroll 2
        for (int p = 0; p < a.depth; p++) {
#pragma unroll
            for (int index = 0; index < THREAD_M * THREAD_N; index++) {
                const int i = index / THREAD_N;
                const int j = index % THREAD_N;
                sums[i][j] += a.values[p][get_row(i)] * b.values[p][get_column(j)];
            }
        }
        __syncthreads();
    }

    const auto alpha = static_cast<accumulator>(args.alpha);
    const auto beta = static_cast<accumulator>(args.beta);
#pragma unroll
    for (int index = 0; index < THREAD_M * THREAD_N; index++) {
        const int row = first_row + get_row(index / THREAD_N);
        const int column = first_column + get_column(index % THREAD_N);
        if (row < args.m && column < args.n) {
            element *c = static_cast<element *>(args.c) + int64_t{row} * args.n + column;
            const accumulator product = alpha * sums[index / THREAD_N][index % THREAD_N];
            store(c, beta == 0 ? product : product + beta * widen(*c));
        }
    }
}

template <assay_type type, typename element>
void launch_if_selected(const assay_call *call) {
    if constexpr ((SUPPORTED_TYPES & ASSAY_TYPE_BIT(type)) != 0) {
        const auto &args = *static_cast<const assay_gemm *>(call->args);
        const unsigned tile_rows = (args.m + TILE_M - 1) / TILE_M;
        const unsigned tile_columns = (args.n + TILE_N - 1) / TILE_N;
        if (args.type == type) {
            gemm_kernel<element>
                <<<tile_rows * tile_columns, block_size, 0, assay_stream(call)>>>(args);
        }
    }
}

assay_status multiply(assay_call *call) {
    launch_if_selected<ASSAY_F16, f16>(call);
    launch_if_selected<ASSAY_BF16, bf16>(call);
    launch_if_selected<ASSAY_F32, float>(call);
    launch_if_selected<ASSAY_F64, double>(call);
    return ASSAY_OK;
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.tiled", .operation = "gemm",
                         .summary = "Shared-memory and register tiles, without tensor cores",
                         .device = "cuda", .run = multiply, .supported_types = SUPPORTED_TYPES),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
