/* cpu.tiled: an f32 GEMM on one thread, with cache blocks and register tiles, tuned at compile
 * time. All 240 of these combinations are valid:
 *
 *     define.tile_m  = 1, 2, 4, 8
 *     define.tile_n  = 4, 8, 16, 32
 *     define.block_n = 32, 128, 512
 *     define.block_k = 16..256 *2
 */
#include <assay/dense.h>

/* TILE_M by TILE_N elements of C stay in registers. */
#ifndef TILE_M
#define TILE_M 4
#endif
#ifndef TILE_N
#define TILE_N 8
#endif

/* BLOCK_K by BLOCK_N elements of B are packed at a time, and stay in the cache. */
#ifndef BLOCK_N
#define BLOCK_N 128
#endif
#ifndef BLOCK_K
#define BLOCK_K 128
#endif

_Static_assert(BLOCK_N % TILE_N == 0, "BLOCK_N must be a multiple of TILE_N");

/* Both are padded with zeros beyond the matrix. */
typedef struct packed_blocks {
    float a[BLOCK_K][TILE_M];
    float b[BLOCK_N / TILE_N][BLOCK_K][TILE_N];
} packed_blocks;

/* A range of k and of the columns. */
typedef struct block_range {
    int64_t first_p;
    int64_t depth;
    int64_t first_column;
    int64_t width;
} block_range;

static int64_t get_minimum(int64_t first, int64_t second) {
    return first < second ? first : second;
}

static void pack_a(const assay_gemm *args, block_range block, int64_t first_row,
                   packed_blocks *packed) {
    const float *a = args->a;
    for (int64_t i = 0; i < TILE_M; i++) {
        for (int64_t p = 0; p < block.depth; p++) {
            const int64_t index = assay_gemm_index_a(args, first_row + i, block.first_p + p);
            packed->a[p][i] = first_row + i < args->m ? a[index] : 0;
        }
    }
}

static void pack_b(const assay_gemm *args, block_range block, packed_blocks *packed) {
    const float *b = args->b;
    for (int64_t p = 0; p < block.depth; p++) {
        for (int64_t j = 0; j < BLOCK_N; j++) {
            const int64_t index =
                assay_gemm_index_b(args, block.first_p + p, block.first_column + j);
            packed->b[j / TILE_N][p][j % TILE_N] = j < block.width ? b[index] : 0;
        }
    }
}

/* Adds the block's terms to the tile at `first_row` and the block's column `first_j`. */
static void multiply_tile(const assay_gemm *args, block_range block, const packed_blocks *packed,
                          int64_t first_row, int64_t first_j) {
    float sums[TILE_M][TILE_N] = {0};
    for (int64_t p = 0; p < block.depth; p++) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < TILE_M; i++) {
#pragma GCC unroll 32
            for (int64_t j = 0; j < TILE_N; j++) {
                sums[i][j] += packed->a[p][i] * packed->b[first_j / TILE_N][p][j];
            }
        }
    }
    const float alpha = (float)args->alpha;
    const float beta = block.first_p == 0 ? (float)args->beta : 1;
    for (int64_t i = 0; i < get_minimum(TILE_M, args->m - first_row); i++) {
        float *c = (float *)args->c + (first_row + i) * args->n + block.first_column + first_j;
        for (int64_t j = 0; j < get_minimum(TILE_N, block.width - first_j); j++) {
            c[j] = alpha * sums[i][j] + (beta == 0 ? 0 : beta * c[j]);
        }
    }
}

static assay_status allocate_blocks(assay_call *call) {
    return assay_allocate(call, call->state, sizeof(packed_blocks));
}

static assay_status multiply(assay_call *call) {
    const assay_gemm *args = call->args;
    packed_blocks *packed = *(packed_blocks **)call->state;
    for (int64_t column = 0; column < args->n; column += BLOCK_N) {
        for (int64_t p = 0; p < args->k; p += BLOCK_K) {
            const block_range block = {p, get_minimum(BLOCK_K, args->k - p), column,
                                       get_minimum(BLOCK_N, args->n - column)};
            pack_b(args, block, packed);
            for (int64_t row = 0; row < args->m; row += TILE_M) {
                pack_a(args, block, row, packed);
                for (int64_t j = 0; j < block.width; j += TILE_N) {
                    multiply_tile(args, block, packed, row, j);
                }
            }
        }
    }
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.tiled", .operation = "gemm",
                         .summary = "One thread, with cache blocks and register tiles",
                         .state_size = sizeof(packed_blocks *), .setup = allocate_blocks,
                         .run = multiply, .supported_types = ASSAY_TYPE_BIT(ASSAY_F32)),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
