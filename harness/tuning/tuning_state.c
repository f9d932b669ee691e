#include "tuning/tuning_state.h"

#include "base/machine.h"
#include "base/string_map.h"
#include "session/source_plugins.h"

#include <math.h>

enum { MIN_BATCH_SIZE = 4, MAX_FIRST_BATCH_SIZE = 32 };

typedef struct space_context {
    const tuning_state *state;
    const variant_space *space;
} space_context;

static bool is_allowed_in_any_case(const void *data, size_t combination) {
    const space_context *context = data;
    const bool is_possible = is_combination_allowed(context->space, combination, NULL);
    if (!is_possible || !depends_on_case(context->space)) {
        return is_possible;
    }
    for (size_t c = 0; c < context->state->cases.count; c++) {
        if (is_combination_allowed(context->space, combination,
                                   context->state->cases.items[c].values)) {
            return true;
        }
    }
    return false;
}

static search_axis_list list_search_axes(memory_arena *arena, const variant_space *space) {
    search_axis_list axes = {0};
    size_t stride = 1;
    for (size_t a = space->axes.count; a-- > 0; stride *= space->axes.items[a].count) {
        const value_list *values = &space->axes.items[a];
        const bool is_ordered =
            make_constraint_term(values->items[0].text, false).kind != TERM_TEXT;
        if (values->count > 1) {
            APPEND(arena, axes, (search_axis){values->count, stride, is_ordered, 1});
        }
    }
    return axes;
}

static tuned_space create_tuned_space(const tuning_state *state, size_t index) {
    const planned_benchmark *benchmark = state->benchmark;
    const variant_space *space = &benchmark->spaces.items[index];
    const assay_value *seed =
        get_case_setting(benchmark, state->cases.items[0].values, SETTING_SEED);
    const double core_count = count_usable_cores();
    tuned_space result = {space,
                          index,
                          {state->arena, list_search_axes(state->arena, space),
                           space->combination_count, state->cases.count, (uint64_t)seed->integer},
                          .batch_size =
                              (size_t)fmin(fmax(core_count, MIN_BATCH_SIZE), MAX_FIRST_BATCH_SIZE)};
    search_init(&result.search, is_allowed_in_any_case, &(space_context){state, space});
    return result;
}

void record_result(tuning_state *state, size_t candidate_index, journal_entry entry) {
    tuned_space *space = &state->spaces.items[entry.space_index];
    search_candidate *candidate = &space->search.candidates.items[candidate_index];
    row_measurement outcome = {0};
    measurement_fail(&outcome, entry.reason, "%s", "");
    candidate->seconds[entry.case_number] =
        fmin(candidate->seconds[entry.case_number], entry.seconds);
    if (is_failure_status(outcome.status) && !candidate->is_rejected) {
        candidate->is_rejected = true;
        entry.detail = arena_copy_string(state->arena, entry.detail);
        APPEND(state->arena, space->failures, entry);
    }
}

journal_entry record_row(tuning_state *state, const tuned_space *space, size_t candidate_index,
                         size_t case_number, const row_measurement *row) {
    const journal_entry entry = {state->benchmark_index,
                                 space->index,
                                 space->search.candidates.items[candidate_index].combination,
                                 case_number,
                                 row->status == ROW_OK ? row->minimum : INFINITY,
                                 row->reason,
                                 row->detail.text};
    record_result(state, candidate_index, entry);
    return entry;
}

static void replay_journal(tuning_state *state, tuned_space *space) {
    memory_arena scratch = {0};
    string_map combinations = {0}; /* In the order of the candidates. */
    for (size_t i = 0; i < state->journal->stored.count; i++) {
        const journal_entry entry = state->journal->stored.items[i];
        if (entry.benchmark_index != state->benchmark_index || entry.space_index != space->index ||
            entry.case_number >= state->cases.count) {
            continue;
        }
        const char *key = arena_format(&scratch, "%zu", entry.combination);
        if (is_untried(&space->search, entry.combination)) {
            search_add_candidate(&space->search, entry.combination);
            string_map_add(&scratch, &combinations, key);
        }
        const ptrdiff_t index = string_map_find(&combinations, key);
        if (index >= 0) {
            record_result(state, (size_t)index, entry);
        }
    }
    arena_free(&scratch);
}

void tuning_state_init(tuning_state *state) {
    const planned_benchmark *benchmark = state->benchmark;
    for (size_t case_index = 0; case_index < benchmark->index_count; case_index++) {
        assay_value *values = arena_allocate(state->arena, benchmark->axis_count, sizeof *values);
        if (get_case_values(benchmark, case_index, values)) {
            APPEND(state->arena, state->cases, (tuned_case){case_index, values});
        }
    }
    for (size_t i = 0; state->cases.count > 0 && i < benchmark->spaces.count; i++) {
        APPEND(state->arena, state->spaces, create_tuned_space(state, i));
        replay_journal(state, &state->spaces.items[i]);
    }
}

bool build_candidates(tuning_state *state, memory_arena *arena, const tuned_space *space,
                      index_list candidates, variant_list *variants, error_info *error) {
    *variants = (variant_list){0};
    for (size_t i = 0; i < candidates.count; i++) {
        const size_t combination = space->search.candidates.items[candidates.items[i]].combination;
        APPEND(arena, *variants, create_variant(arena, space->space, combination));
    }
    return compile_variants(arena, state->session, *variants, error);
}

bool can_run_candidate(const tuning_state *state, const tuned_space *space, size_t candidate_index,
                       size_t case_number) {
    const search_candidate *candidate = &space->search.candidates.items[candidate_index];
    return !candidate->is_rejected &&
           is_combination_allowed(space->space, candidate->combination,
                                  state->cases.items[case_number].values);
}

size_t add_distinct_index(memory_arena *arena, index_list *list, size_t value) {
    size_t index = 0;
    while (index < list->count && list->items[index] != value) {
        index++;
    }
    if (index == list->count) {
        APPEND(arena, *list, value);
    }
    return index;
}
