#include "reference.h"

#include <math.h>

enum { TILE_VECTORS = 32, TILE_DEPTH = 64 };

/* Elements first_p.. of vectors first_vector.., padded with zeros. */
typedef struct factor_tile {
    double values[TILE_DEPTH][TILE_VECTORS];
} factor_tile;

static void load_tile(const gemm_factor *factor, const void *elements, int32_t first_vector,
                      int32_t first_p, int32_t depth, factor_tile *tile) {
    for (int32_t p = 0; p < depth; p++) {
        for (int32_t i = 0; i < TILE_VECTORS; i++) {
            const int64_t index = factor_get_index(factor, first_vector + i, first_p + p);
            tile->values[p][i] = first_vector + i < factor->distinct_count
                                     ? assay_load(factor->type, elements, index)
                                     : 0;
        }
    }
}

static void accumulate_row(const factor_tile *a, int32_t row, const factor_tile *b, int32_t depth,
                           double *restrict sums, double *restrict magnitudes) {
    for (int32_t p = 0; p < depth; p++) {
        const double factor = a->values[p][row];
#pragma omp simd
        for (int32_t j = 0; j < TILE_VECTORS; j++) {
            const double term = factor * b->values[p][j];
            sums[j] += term;
            magnitudes[j] += fabs(term);
        }
    }
}

static void compute_dot_products(const assay_gemm *args, gemm_state *state, int32_t first_row,
                                 int32_t first_column) {
    const int32_t remaining_rows = state->a.distinct_count - first_row;
    const int32_t row_count = remaining_rows < TILE_VECTORS ? remaining_rows : TILE_VECTORS;
    double sums[TILE_VECTORS][TILE_VECTORS] = {0};
    double magnitudes[TILE_VECTORS][TILE_VECTORS] = {0};
    factor_tile a;
    factor_tile b;
    for (int32_t first_p = 0; first_p < args->k; first_p += TILE_DEPTH) {
        const int32_t depth = args->k - first_p < TILE_DEPTH ? args->k - first_p : TILE_DEPTH;
        load_tile(&state->a, args->a, first_row, first_p, depth, &a);
        load_tile(&state->b, args->b, first_column, first_p, depth, &b);
        for (int32_t i = 0; i < row_count; i++) {
            accumulate_row(&a, i, &b, depth, sums[i], magnitudes[i]);
        }
    }
    for (int32_t i = 0; i < row_count; i++) {
        memcpy(&state->sums[first_row + i][first_column], sums[i], sizeof sums[i]);
        memcpy(&state->magnitudes[first_row + i][first_column], magnitudes[i], sizeof sums[i]);
    }
}

/* Stores one element of the result and its bound, for a dot product that is not yet scaled. The
 * extra roundings are those of alpha and beta, of adding beta C, and of this reference. */
static inline void store_element(const assay_gemm *args, int32_t term_count, double sum,
                                 double magnitude, void *outputs, void *bounds, int64_t index) {
    enum { EXTRA_ROUNDINGS = 3 };
    const assay_type accumulator = assay_accumulator_type(args->type);
    const double scaled_c =
        args->beta == 0 ? 0 : args->beta * assay_load(args->type, outputs, index);
    const double error = assay_sum_bound(accumulator, term_count + EXTRA_ROUNDINGS,
                                         fabs(args->alpha) * magnitude + fabs(scaled_c));
    assay_store_result(args->type, outputs, bounds, index, args->alpha * sum + scaled_c, error);
}

static void store_row(const assay_gemm *args, const gemm_state *state, int64_t row, void *bounds) {
    const vector_source a = state->a.sources[row];
    for (int32_t column = 0; column < args->n; column++) {
        const vector_source b = state->b.sources[column];
        store_element(args, state->term_count, a.sign * b.sign * state->sums[a.index][b.index],
                      state->magnitudes[a.index][b.index], args->c, bounds, row * args->n + column);
    }
}

void gemm_compute_reference(const assay_problem *problem, const void *bounds) {
    const assay_gemm args = *(const assay_gemm *)problem->args;
    gemm_state *state = problem->state;
    const int64_t product_count = (int64_t)state->a.distinct_count * state->b.distinct_count;
#pragma omp parallel for collapse(2) if (product_count * args.k > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < state->a.distinct_count; row += TILE_VECTORS) {
        for (int32_t column = 0; column < state->b.distinct_count; column += TILE_VECTORS) {
            compute_dot_products(&args, state, row, column);
        }
    }
#pragma omp parallel for if ((int64_t)args.m * args.n > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < args.m; row++) {
        store_row(&args, state, row, bounds ? ((const assay_gemm *)bounds)->c : NULL);
    }
}
