/* Selects the method of a parallel triangular solve with a cost model. */
#include "sparse/cpu/plan.h"

#include "sparse/matrix/indices.h"

#include <math.h>

/* Costs, in units of one matrix entry. Level order accesses x and y irregularly, which costs most
 * when consecutive rows are on different pages. */
enum { BARRIER_COST = 1500, SERIAL_ROW_COST = 2, NEAR_ROW_COST = 3, FAR_ROW_COST = 12 };
enum { ROWS_IN_PAGE = 512, WAKE_UP_COST = 50000 };

/* A chunk converges in about this many times `bandwidth` rows, per byte of the element type. */
enum { BANDWIDTHS_TO_CONVERGE = 3 };

/* A solve by blocks visits each row twice, on different cores. */
enum { BLOCK_ROW_COST = 8, INDEX_BITS = 31 };

/* In a band, row order finds y in the cache, and the order of levels takes this much longer. */
static const double BANDED_LEVEL_FACTOR = 1.4;

/* A row's level is one more than the maximum level of its dependencies. Returns the level count. */
static int32_t find_levels(const assay_csr *op, bool forward, int32_t *levels) {
    int32_t count = 0;
    for (int32_t step = 0; step < op->rows; step++) {
        const int32_t row = get_row_at_step(op, forward, step);
        const range entries = get_off_diagonal(op, forward, row);
        int32_t level = 0;
        for (int32_t i = entries.first; i < entries.end; i++) {
            const int32_t after = levels[op->columns[i]] + 1;
            level = after > level ? after : level;
        }
        levels[row] = level;
        count = level < count ? count : level + 1;
    }
    return count;
}

/* Merges narrow levels into stages. Returns the estimated cost of a solve. */
static double form_stages(cpu_plan *state, const int32_t *order, const int32_t *offsets,
                          const int32_t *level_starts, int32_t levels) {
    double time = 0;
    for (int32_t level = 0; level < levels; level++) {
        const range rows = {level_starts[level], level_starts[level + 1]};
        double serial_cost = offsets[rows.end] - offsets[rows.first] + NEAR_ROW_COST;
        for (int32_t row = rows.first + 1; row < rows.end; row++) {
            serial_cost +=
                order[row] - order[row - 1] < ROWS_IN_PAGE ? NEAR_ROW_COST : FAR_ROW_COST;
        }
        const double parallel_cost = serial_cost / omp_get_max_threads() + BARRIER_COST;
        const bool is_wide = parallel_cost < serial_cost;
        state->stage_count += is_wide || level == 0 || state->stage_is_wide[state->stage_count - 1];
        state->stage_ends[state->stage_count - 1] = rows.end;
        state->stage_is_wide[state->stage_count - 1] = is_wide;
        time += is_wide ? parallel_cost : serial_cost;
    }
    return time;
}

/* Replaces `op` by its rows in the order of `order`, which have these offsets. */
static assay_status permute_rows(assay_call *call, assay_type type, const int32_t *offsets) {
    cpu_plan *state = call->state;
    const assay_csr op = state->op;
    int32_t *sources = NULL;
    ASSAY_TRY(allocate_indices(call, &sources, op.nnz));
#pragma omp parallel for
    for (int32_t row = 0; row < op.rows; row++) {
        const int32_t shift = op.offsets[state->order[row]] - offsets[row];
        for (int32_t i = offsets[row]; i < offsets[row + 1]; i++) {
            sources[i] = i + shift;
        }
    }
    state->op.offsets = offsets;
    return gather_entries(call, type, op.columns, op.values, sources, &state->op);
}

/* Sorts the rows into levels, and selects that method if its cost is below `best_time`. */
static assay_status try_levels(assay_call *call, assay_type type, bool forward, double best_time) {
    cpu_plan *state = call->state;
    const assay_csr *op = &state->op;
    int32_t *levels = NULL;
    int32_t *level_starts = NULL;
    int32_t *order = NULL;
    int32_t *offsets = NULL;
    ASSAY_TRY(allocate_indices(call, &levels, op->rows));
    const int32_t count = find_levels(op, forward, levels);
    ASSAY_TRY(allocate_groups(call, levels, op->rows, count, &level_starts, &order));
    assay_release(call, levels);

    ASSAY_TRY(allocate_indices(call, &offsets, op->rows + 1));
    for (int32_t row = 0; row < op->rows; row++) {
        offsets[row + 1] = op->offsets[order[row] + 1] - op->offsets[order[row]];
    }
    lengths_to_offsets(offsets, op->rows);
    ASSAY_TRY(allocate_indices(call, &state->stage_ends, count));
    ASSAY_TRY(assay_allocate(call, &state->stage_is_wide, sizeof(bool) * count));
    const bool is_faster = form_stages(state, order, offsets, level_starts, count) < best_time;
    assay_release(call, level_starts);
    if (is_faster) {
        state->method = BY_LEVELS;
        state->order = order;
        return permute_rows(call, type, offsets);
    }
    assay_release(call, order);
    assay_release(call, offsets);
    assay_release(call, state->stage_ends);
    assay_release(call, state->stage_is_wide);
    return ASSAY_OK;
}

/* Columns ascend, so a row's farthest entry is at one of its ends. */
static int32_t find_bandwidth(const assay_csr *op, bool forward) {
    int32_t bandwidth = 1;
    for (int32_t row = 0; row < op->rows; row++) {
        const int32_t distance = forward ? row - op->columns[op->offsets[row]]
                                         : op->columns[op->offsets[row + 1] - 1] - row;
        bandwidth = distance > bandwidth ? distance : bandwidth;
    }
    return bandwidth;
}

static double estimate_speculative_time(const cpu_plan *state, assay_type type,
                                        double serial_time) {
    const int32_t chunk_count = count_chunks(state, omp_get_max_threads());
    const double recomputed =
        (double)state->bandwidth * BANDWIDTHS_TO_CONVERGE * (double)assay_type_size(type);
    return chunk_count < 2 ? INFINITY
                           : serial_time * (1.0 / chunk_count + recomputed / state->op.rows);
}

/* The minimum e for which two rows lie in the same aligned block of 2^e rows. */
static int32_t get_common_block_exponent(const assay_csr *op, bool forward, int32_t row,
                                         int32_t other) {
    return INDEX_BITS + 1 -
           __builtin_clz(get_row_at_step(op, forward, row) ^ get_row_at_step(op, forward, other));
}

/* Sets `block_rows` to the best power of two, and returns the estimated cost with it. */
static double estimate_blocked_time(cpu_plan *state, bool forward) {
    const assay_csr *op = &state->op;
    int32_t exponent_histogram[INDEX_BITS + 1] = {0};
#pragma omp parallel for reduction(+ : exponent_histogram)
    for (int32_t row = 0; row < op->rows; row++) {
        const range entries = get_off_diagonal(op, forward, row);
        for (int32_t i = entries.first; i < entries.end; i++) {
            exponent_histogram[get_common_block_exponent(op, forward, row, op->columns[i])]++;
        }
    }
    double best = INFINITY;
    double within = 0;
    for (int32_t exponent = 1; exponent < INDEX_BITS; exponent++) {
        within += exponent_histogram[exponent];
        const double time = within + (op->nnz - within) / omp_get_max_threads() +
                            op->rows * (BLOCK_ROW_COST + ldexp(2 * BARRIER_COST, -exponent));
        state->block_rows = time < best ? 1 << exponent : state->block_rows;
        best = fmin(time, best);
    }
    return best;
}

static assay_status split_rows(assay_call *call, bool forward) {
    cpu_plan *state = call->state;
    const assay_csr *op = &state->op;
    ASSAY_TRY(allocate_indices(call, &state->splits, op->rows));
#pragma omp parallel for
    for (int32_t row = 0; row < op->rows; row++) {
        const range entries = get_off_diagonal(op, forward, row);
        const int32_t edge =
            get_row_at_step(op, forward, get_row_at_step(op, forward, row) & -state->block_rows);
        int32_t split = entries.first;
        while (split < entries.end && op->columns[split] < edge + !forward) {
            split++;
        }
        state->splits[row] = split;
    }
    return ASSAY_OK;
}

assay_status plan_solve(assay_call *call, assay_type type, bool forward) {
    cpu_plan *state = call->state;
    state->bandwidth = find_bandwidth(&state->op, forward);
    const double by_rows = state->op.nnz + (double)SERIAL_ROW_COST * state->op.rows;
    const double speculative = estimate_speculative_time(state, type, by_rows);
    const double by_blocks = estimate_blocked_time(state, forward);
    const double best = fmin(by_rows - WAKE_UP_COST, fmin(speculative, by_blocks));
    ASSAY_TRY(
        try_levels(call, type, forward, best / (isinf(speculative) ? 1 : BANDED_LEVEL_FACTOR)));
    if (state->method == BY_LEVELS) {
        return ASSAY_OK;
    }
    if (best == by_blocks) {
        state->method = BY_BLOCKS;
        return split_rows(call, forward);
    }
    if (best == speculative) {
        state->method = SPECULATIVE;
        return assay_allocate(call, &state->tail_changed, sizeof(bool) * omp_get_max_threads());
    }
    state->is_parallel = false;
    return ASSAY_OK;
}
