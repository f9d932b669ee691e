/* The triangular solve, for the type `real`: serial, by levels, speculative or by blocks. */
#include "sparse/cpu/algebra.inc.h"

static inline bool is_forward_solve(const assay_spsv *args) {
    return args->lower != args->transpose;
}

static inline real get_rhs(const assay_spsv *args, int32_t unknown) {
    return (real)args->alpha * ((const real *)args->x)[unknown];
}

/* Subtracts the products of `entries` from `residual`, and divides by the row's diagonal. The
 * reciprocal keeps the division off the critical path. */
static inline real finish_row(const assay_spsv *args, const assay_csr *a, int32_t row,
                              range entries, real residual) {
    const int32_t diagonal = is_forward_solve(args) ? a->offsets[row + 1] - 1 : a->offsets[row];
    const real reciprocal = 1 / ((const real *)a->values)[diagonal];
    return (residual - multiply_row_by_vector(a, entries, args->y)) * reciprocal;
}

/* Solves `unknown` from row `row` of `a`. */
static inline void solve_row(const assay_spsv *args, const assay_csr *a, int32_t row,
                             int32_t unknown) {
    ((real *)args->y)[unknown] = finish_row(
        args, a, row, get_off_diagonal(a, is_forward_solve(args), row), get_rhs(args, unknown));
}

static void solve_by_levels(const assay_spsv *args, const cpu_plan *state) {
    int32_t start = 0;
    for (int32_t stage = 0; stage < state->stage_count; stage++) {
        const int32_t count = state->stage_ends[stage] - start;
        const range partition = state->stage_is_wide[stage]
                                    ? get_thread_range(count)
                                    : (range){0, omp_get_thread_num() ? 0 : count};
        for (int32_t row = start + partition.first; row < start + partition.end; row++) {
            solve_row(args, &state->op, row, state->order[row]);
        }
        start += count;
#pragma omp barrier
    }
}

static inline int32_t get_solve_row(const assay_spsv *args, int32_t step) {
    return get_row_at_step(&args->a, is_forward_solve(args), step);
}

static void solve_steps(const assay_spsv *restrict args, const cpu_plan *state, range steps) {
    for (int32_t step = steps.first; step < steps.end; step++) {
        solve_row(args, &state->op, get_solve_row(args, step), get_solve_row(args, step));
    }
}

static inline uint64_t get_bits(real value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

/* Recomputes rows until `bandwidth` consecutive ones are bitwise unchanged, after which no later
 * row can change. `converged_step` is the step at which that would hold; returns its new value. */
static int64_t recompute_steps(const assay_spsv *args, const cpu_plan *state, range steps,
                               int64_t converged_step) {
    const real *y = args->y;
    for (int32_t step = steps.first; step < steps.end && step < converged_step; step++) {
        const int32_t row = get_solve_row(args, step);
        const uint64_t before = get_bits(y[row]);
        solve_row(args, &state->op, row, row);
        converged_step =
            get_bits(y[row]) == before ? converged_step : (int64_t)step + 1 + state->bandwidth;
    }
    return converged_step;
}

/* Each thread solves a chunk of consecutive rows, assuming that all earlier unknowns are 0, and
 * then iterates until they stop changing. A dominant diagonal damps the error, so one short
 * iteration usually suffices. Without one, each iteration still completes another chunk. The result
 * is bitwise equal to that of a serial solve.
 *
 * Only the head of a chunk reads the previous chunk, and only that chunk's tail. Head and tail have
 * `bandwidth` rows each and do not overlap, so a barrier between them prevents data races. */
static void solve_speculatively(const assay_spsv *args, const cpu_plan *state) {
    const int64_t rows = args->a.rows;
    const int32_t chunk_count = count_chunks(state, omp_get_num_threads());
    const int32_t chunk = omp_get_thread_num();
    const int32_t bandwidth = chunk < chunk_count ? state->bandwidth : 0;
    const int32_t first = bandwidth > 0 ? (int32_t)(rows * chunk / chunk_count) : 0;
    const int32_t end = bandwidth > 0 ? (int32_t)(rows * (chunk + 1) / chunk_count) : 0;
    const range head = {first, first + bandwidth};
    const range body = {first + bandwidth, end};
    for (int32_t step = end - bandwidth; step < end; step++) {
        ((real *)args->y)[get_solve_row(args, step)] = 0;
    }
#pragma omp barrier
    solve_steps(args, state, head);
#pragma omp barrier
    solve_steps(args, state, body);
#pragma omp barrier
    for (bool changed = true; changed;) {
        const int64_t converged_step = recompute_steps(args, state, head, head.end);
#pragma omp barrier
        state->tail_changed[chunk] = recompute_steps(args, state, body, converged_step) > end;
#pragma omp barrier
        changed = false;
        for (int32_t other = 0; other < chunk_count - 1; other++) {
            changed |= state->tail_changed[other];
        }
    }
}

/* The entries of a row that lie within its block, or the others. */
static inline range get_row_part(const assay_spsv *args, const cpu_plan *state, int32_t row,
                                 bool within) {
    const range entries = get_off_diagonal(&state->op, is_forward_solve(args), row);
    return within == is_forward_solve(args) ? (range){state->splits[row], entries.end}
                                            : (range){entries.first, state->splits[row]};
}

/* For long rows that depend on their neighbours. All threads apply the earlier blocks' unknowns to
 * a block of rows, and one then solves the small triangle that is left. */
static void solve_by_blocks(const assay_spsv *args, const cpu_plan *state) {
    const assay_csr *a = &state->op;
    real *y = args->y;
    for (int32_t first = 0, end = 0; first < a->rows; first = end) {
        end = a->rows - first > state->block_rows ? first + state->block_rows : a->rows;
#pragma omp for schedule(static)
        for (int32_t step = first; step < end; step++) {
            const int32_t row = get_solve_row(args, step);
            y[row] = get_rhs(args, row) -
                     multiply_row_by_vector(a, get_row_part(args, state, row, false), y);
        }
#pragma omp master
        for (int32_t step = first; step < end; step++) {
            const int32_t row = get_solve_row(args, step);
            y[row] = finish_row(args, a, row, get_row_part(args, state, row, true), y[row]);
        }
#pragma omp barrier
    }
}

static void spsv(const void *arguments, const cpu_plan *state) {
    const assay_spsv args = *(const assay_spsv *)arguments;
    switch (state->method) {
    case BY_ROWS:
        solve_steps(&args, state, (range){0, args.a.rows});
        break;
    case BY_LEVELS:
        solve_by_levels(&args, state);
        break;
    case SPECULATIVE:
        solve_speculatively(&args, state);
        break;
    case BY_BLOCKS:
        solve_by_blocks(&args, state);
        break;
    }
}
