#include "tuning/finals.h"

#include <math.h>

/* For each objective, the best few within this fraction of the best score. */
enum { FINALIST_COUNT = 3 };
static const double min_finalist_fraction = 0.8;

/* Those for the mean run in every case. Where no candidate has a time, the row of any will do: it
 * says why, or it belongs to a space that was not screened. */
static index_list list_finalists(const tuning_state *state, memory_arena *arena,
                                 const tuned_space *space, size_t case_number) {
    const size_t objectives[] = {0, get_case_objective(&space->search, case_number)};
    index_list finalists = {0};
    for (size_t o = 0; o < COUNT_OF(objectives); o++) {
        const index_list best = list_best_candidates(&space->search, arena, objectives[o],
                                                     FINALIST_COUNT, min_finalist_fraction);
        for (size_t i = 0; i < best.count; i++) {
            if (can_run_candidate(state, space, best.items[i], case_number)) {
                add_distinct_index(arena, &finalists, best.items[i]);
            }
        }
    }
    for (size_t i = 0; finalists.count == 0 && i < space->search.candidates.count; i++) {
        if (can_run_candidate(state, space, i, case_number)) {
            APPEND(arena, finalists, i);
        }
    }
    return finalists;
}

size_t count_final_rows(const tuning_state *state) {
    size_t count = 0;
    for (size_t s = 0; s < state->spaces.count; s++) {
        const size_t size = count_allowed_combinations(&state->spaces.items[s].search);
        const size_t limit = (size_t)FINALIST_COUNT * (state->cases.count > 1 ? 2 : 1);
        count += state->cases.count * (size < limit ? size : limit);
    }
    return count;
}

/* One space's finalists, fixed before any is measured. */
typedef struct space_finalists {
    index_list *by_case;   /* Positions in `candidates`. */
    index_list candidates; /* Of all cases. */
    variant_list variants; /* One for each of `candidates`. */
    size_t failure_count;  /* Before this round. */
} space_finalists;

static bool select_finalists(tuning_state *state, memory_arena *arena, const tuned_space *space,
                             space_finalists *finalists, error_info *error) {
    finalists->failure_count = space->failures.count;
    finalists->by_case = arena_allocate(arena, state->cases.count, sizeof *finalists->by_case);
    for (size_t c = 0; c < state->cases.count; c++) {
        finalists->by_case[c] = list_finalists(state, arena, space, c);
        for (size_t i = 0; i < finalists->by_case[c].count; i++) {
            size_t *item = &finalists->by_case[c].items[i];
            *item = add_distinct_index(arena, &finalists->candidates, *item);
        }
    }
    return build_candidates(state, arena, space, finalists->candidates, &finalists->variants,
                            error);
}

/* The failures follow the finalists, as variants that the dispatcher does not run. */
static planned_benchmark *create_final_benchmark(const tuning_state *state, memory_arena *arena,
                                                 const space_finalists *finalists,
                                                 size_t case_number) {
    planned_benchmark *benchmark = copy_without_variants(arena, state->benchmark);
    for (size_t s = 0; s < state->spaces.count; s++) {
        const index_list *positions = &finalists[s].by_case[case_number];
        for (size_t i = 0; i < positions->count; i++) {
            benchmark_variant variant = finalists[s].variants.items[positions->items[i]];
            variant.index = positions->items[i] * state->spaces.count + s;
            APPEND(arena, benchmark->variants, variant);
        }
    }
    for (size_t s = 0; s < state->spaces.count; s++) {
        const tuned_space *space = &state->spaces.items[s];
        for (size_t i = 0; i < finalists[s].failure_count; i++) {
            const journal_entry *failure = &space->failures.items[i];
            if (failure->case_number == case_number) {
                benchmark_variant variant =
                    create_variant(arena, space->space, failure->combination);
                variant.failure_reason = failure->reason;
                variant.failure = failure->detail;
                APPEND(arena, benchmark->variants, variant);
            }
        }
    }
    return benchmark;
}

static void review_rows(tuning_state *state, const space_finalists *finalists, size_t case_number,
                        const row_measurement *row, final_round *round) {
    for (size_t s = 0; s < state->spaces.count; s++) {
        const tuned_space *space = &state->spaces.items[s];
        const index_list *positions = &finalists[s].by_case[case_number];
        for (size_t i = 0; i < positions->count; i++, row++) {
            const size_t candidate = finalists[s].candidates.items[positions->items[i]];
            round->lacks_timing |= row->status == ROW_OK && row->samples == 0;
            if (is_failure_status(row->status) &&
                isfinite(space->search.candidates.items[candidate].seconds[case_number])) {
                APPEND(&round->arena, round->new_failures,
                       record_row(state, space, candidate, case_number, row));
            }
        }
    }
}

bool run_final_round(tuning_state *state, double max_time, final_round *round, error_info *error) {
    memory_arena *arena = &round->arena;
    space_finalists *finalists = arena_allocate(arena, state->spaces.count, sizeof *finalists);
    for (size_t s = 0; s < state->spaces.count; s++) {
        if (!select_finalists(state, arena, &state->spaces.items[s], &finalists[s], error)) {
            return false;
        }
    }
    state->run->default_baseline = -1;
    for (size_t c = 0; c < state->cases.count; c++) {
        planned_benchmark *benchmark = create_final_benchmark(state, arena, finalists, c);
        benchmark->settings.max_time = max_time;
        case_result result;
        case_record record;
        if (!case_result_create(arena, &state->run->context, benchmark,
                                state->cases.items[c].case_index, &result)) {
            continue;
        }
        if (!measure_case(state->run, arena, &result, &record)) {
            return false;
        }
        review_rows(state, finalists, c, record.rows, round);
        APPEND(arena, round->results, result);
    }
    return journal_append(state->journal, round->new_failures, error);
}
