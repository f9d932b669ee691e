#include "tuning/tuner.h"

#include "base/clock.h"
#include "tuning/batch_screening.h"
#include "tuning/finals.h"
#include "tuning/journal_setup.h"

#include <math.h>

enum { MAX_BATCH_SIZE = 64, RESCREENED_COUNT = 8, MAX_UNTIMED_ROUNDS = 2 };
static const double min_rescreened_fraction = 0.7;

/* A batch grows while its inputs and references take more than this fraction of its time. */
static const double max_overhead_fraction = 0.3;

/* Fractions of a benchmark's budget. */
static const double max_sampling_fraction = 0.2;
static const double max_reserved_fraction = 0.6;
static const double max_timeout_fraction = 0.1;

/* About how many references a case computes in the finals, and how many calls a row makes. */
static const double final_reference_count = 10;
static const double final_call_count = 20;

typedef struct benchmark_tuner {
    const plan_tuner *options;
    tuning_state state;
    double budget; /* In seconds. */
    double deadline;
    double final_max_time;
} benchmark_tuner;

static void report_status(const benchmark_tuner *self, const tuned_space *space, tuning_stage stage,
                          const char *stop_reason) {
    const space_search *search = &space->search;
    const tuning_status status = {stage,
                                  self->state.benchmark->section->name,
                                  space->space->implementation->name,
                                  search->candidates.count,
                                  count_allowed_combinations(search),
                                  space->failures.count,
                                  get_best_seconds(search, 0),
                                  stop_reason};
    self->options->on_status(self->options->data, &status);
}

/* When the search must end, to leave time for the finals. */
static double get_search_deadline(const benchmark_tuner *self) {
    const tuning_state *state = &self->state;
    const double rows_per_case = (double)count_final_rows(state) / (double)state->cases.count;
    double overhead = 0;
    for (size_t s = 0; s < state->spaces.count; s++) {
        overhead = fmax(overhead, state->spaces.items[s].last_job_overhead);
    }
    double reserved = final_reference_count * overhead;
    for (size_t c = 0; c < state->cases.count; c++) {
        double call_seconds = 0;
        for (size_t s = 0; s < state->spaces.count; s++) {
            const double best = get_best_seconds(&state->spaces.items[s].search, c);
            call_seconds = isfinite(best) ? fmax(call_seconds, best) : call_seconds;
        }
        reserved += rows_per_case * (1.2 * self->final_max_time + final_call_count * call_seconds);
    }
    return self->deadline - fmin(reserved, max_reserved_fraction * self->budget);
}

/* NULL if the search continues. Every space gets a first batch, whatever the budget. */
static const char *get_stop_reason(const benchmark_tuner *self, const tuned_space *space) {
    const space_search *search = &space->search;
    if (space->is_unrunnable) {
        return "it cannot run here";
    }
    if (search->untried_count == 0) {
        return "every combination was tried";
    }
    if (!self->options->is_exhaustive && has_search_converged(search)) {
        return "converged";
    }
    return search->candidates.count > 0 && get_monotonic_time() >= get_search_deadline(self)
               ? "budget reached"
               : NULL;
}

/* Returns the new candidates. A search starts with the builds that the catalog has left. */
static index_list add_batch(memory_arena *arena, tuned_space *space) {
    space_search *search = &space->search;
    const plugin_source *source = space->space->implementation->source;
    const size_t built_count = search->candidates.count == 0 ? source->built_combinations.count : 0;
    index_list batch = {0};
    for (size_t i = 0; i < built_count && batch.count < space->batch_size; i++) {
        if (is_untried(search, source->built_combinations.items[i])) {
            APPEND(arena, batch, search_add_candidate(search, source->built_combinations.items[i]));
        }
    }
    const index_list proposals = search_propose(search, arena, space->batch_size - batch.count);
    for (size_t i = 0; i < proposals.count; i++) {
        APPEND(arena, batch, search_add_candidate(search, proposals.items[i]));
    }
    return batch;
}

/* A space of one variant needs no screening. */
static bool search_batch(benchmark_tuner *self, tuned_space *space, error_info *error) {
    memory_arena scratch = {0};
    space_search *search = &space->search;
    const double start_time = get_monotonic_time();
    const index_list batch = add_batch(&scratch, space);
    const bool is_ok =
        count_allowed_combinations(search) == 1 ||
        screen_candidates(&self->state, space, batch, get_search_deadline(self), error);
    const bool is_overhead_high =
        space->last_job_overhead > max_overhead_fraction * (get_monotonic_time() - start_time);
    const size_t min_batch_count = is_overhead_high ? 4 : 16;
    if (search->candidates.count >= min_batch_count * space->batch_size &&
        2 * space->batch_size <= MAX_BATCH_SIZE) {
        space->batch_size *= 2;
    }
    arena_free(&scratch);
    return is_ok;
}

/* The spaces take turns, so that they share a budget. */
static bool search_spaces(benchmark_tuner *self, error_info *error) {
    for (bool is_active = true; is_active;) {
        is_active = false;
        for (size_t s = 0; s < self->state.spaces.count; s++) {
            tuned_space *space = &self->state.spaces.items[s];
            if (!get_stop_reason(self, space)) {
                is_active = true;
                report_status(self, space, STAGE_SEARCHING, NULL);
                if (!search_batch(self, space, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Screens the leaders again in one batch, since their times date from different moments. Sets
 * `*has_failures` if one fails. */
static bool rescreen_leaders(benchmark_tuner *self, tuned_space *space, bool *has_failures,
                             error_info *error) {
    memory_arena scratch = {0};
    index_list leaders = {0};
    for (size_t objective = 0; objective < count_objectives(&space->search); objective++) {
        const index_list best = list_best_candidates(&space->search, &scratch, objective,
                                                     RESCREENED_COUNT, min_rescreened_fraction);
        for (size_t i = 0; i < best.count && leaders.count < MAX_BATCH_SIZE; i++) {
            add_distinct_index(&scratch, &leaders, best.items[i]);
        }
    }
    const size_t failure_count = space->failures.count;
    const bool is_useful =
        self->state.screening == SCREENING_VERIFIED
            ? leaders.count > 0
            : leaders.count > 1 && get_monotonic_time() < get_search_deadline(self);
    const bool is_ok =
        !is_useful || screen_candidates(&self->state, space, leaders, INFINITY, error);
    *has_failures |= space->failures.count > failure_count;
    arena_free(&scratch);
    return is_ok;
}

static bool find_finalists(benchmark_tuner *self, error_info *error) {
    for (bool has_failures = true; has_failures;) {
        has_failures = false;
        if (!search_spaces(self, error)) {
            return false;
        }
        for (size_t s = 0; s < self->state.spaces.count; s++) {
            if (!rescreen_leaders(self, &self->state.spaces.items[s], &has_failures, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool store_round(const benchmark_tuner *self, final_round *round, error_info *error) {
    for (size_t s = 0; s < self->state.spaces.count; s++) {
        const tuned_space *space = &self->state.spaces.items[s];
        const char *reason = get_stop_reason(self, space);
        report_status(self, space, STAGE_FINALS, reason ? reason : "budget reached");
    }
    for (size_t i = 0; i < round->results.count; i++) {
        const case_result *result = &round->results.items[i];
        if (!store_case(self->state.run, &round->arena, result, &result->rows, error)) {
            return false;
        }
    }
    return true;
}

/* A finalist that fails shows that screening lets faults through, so from then on it verifies in
 * full. Each repeated round has rejected a candidate, or counts against MAX_UNTIMED_ROUNDS. */
static bool run_rounds(benchmark_tuner *self, error_info *error) {
    bool is_ok = true;
    bool is_final = false;
    for (size_t untimed_count = 0; is_ok && !is_final;) {
        final_round round = {0};
        is_ok = find_finalists(self, error);
        report_status(self, &self->state.spaces.items[0], STAGE_FINALS, NULL);
        is_ok = is_ok && run_final_round(&self->state, self->final_max_time, &round, error);
        const bool is_repeated_for_timing = round.lacks_timing &&
                                            untimed_count++ < MAX_UNTIMED_ROUNDS &&
                                            get_monotonic_time() < self->deadline;
        is_final = round.new_failures.count == 0 && !is_repeated_for_timing;
        if (round.new_failures.count > 0) {
            self->state.screening = SCREENING_VERIFIED;
        }
        is_ok = is_ok && (!is_final || store_round(self, &round, error));
        arena_free(&round.arena);
    }
    return is_ok;
}

/* Each benchmark gets an equal share of the time that remains. */
static bool tune_benchmark(void *data, run_state *run, const planned_benchmark *benchmark,
                           error_info *error) {
    plan_tuner *tuner = data;
    session *current = run->output.session;
    if (!tuner->journal.is_open && !journal_open(&tuner->journal, run->output.arena, error)) {
        return false;
    }
    memory_arena arena = {0};
    const size_t index = (size_t)(benchmark - current->plan.benchmarks.items);
    const double now = get_monotonic_time();
    const double budget =
        fmax(tuner->deadline - now, 0) / (double)(current->plan.benchmarks.count - index);
    benchmark_tuner self = {tuner,
                            {&arena, current, run, &tuner->journal, benchmark, index,
                             .screening = SCREENING_QUICK,
                             .max_timeout = max_timeout_fraction * budget},
                            budget,
                            now + budget};
    tuning_state_init(&self.state);
    const double affordable_time =
        max_sampling_fraction * budget / fmax((double)count_final_rows(&self.state), 1);
    self.final_max_time = fmin(benchmark->settings.max_time, fmax(affordable_time, 1e-3));
    const bool is_tuned = self.state.spaces.count == 0 || run_rounds(&self, error);
    arena_free(&arena);
    return is_tuned;
}

static bool prepare_output(void *tuner, run_state *run, error_info *error) {
    return prepare_journal(&((plan_tuner *)tuner)->journal, run, error);
}

run_strategy create_tuning_strategy(plan_tuner *tuner) {
    return (run_strategy){prepare_output, tune_benchmark, tuner};
}
