#include "tuning/batch_screening.h"

#include "base/clock.h"

#include <math.h>

/* A worker never unloads a plugin, so it is replaced after this many. A GPU's starts slowly. */
enum { MAX_LOADED_HOST_BUILDS = 32, MAX_LOADED_DEVICE_BUILDS = 256 };

/* A candidate has hung if it takes this much longer than every one that has returned. */
static const double timeout_factor = 10;
static const double min_timeout_seconds = 2;

typedef struct screening_batch {
    tuning_state *state;
    tuned_space *space;
    memory_arena arena;
    index_list candidates;
    variant_list variants; /* One for each candidate. */
    journal_entry_list entries;
    size_t row_count;
    size_t informative_count; /* The rows whose outcome depends on their variant. */
} screening_batch;

static double choose_timeout(const tuning_state *state, const tuned_space *space,
                             size_t case_number) {
    const bool has_time = isfinite(get_best_seconds(&space->search, case_number));
    const double limit = has_time && space->max_call_seconds > 0
                             ? timeout_factor * space->max_call_seconds
                             : state->max_timeout;
    return fmin(state->benchmark->timeout, ceil(fmax(limit, min_timeout_seconds)));
}

static bool is_independent_of_variant(row_reason reason) {
    return reason == REASON_DEVICE_UNAVAILABLE || reason == REASON_BACKEND_MISSING ||
           reason == REASON_LAUNCH_FAILED || reason == REASON_OPERATION_ERROR ||
           reason == REASON_OPERATION_SKIPPED || reason == REASON_OVERSUBSCRIBED ||
           reason == REASON_NEEDS_OWN_PROCESS;
}

/* A timeout that only the budget imposed is not journaled, so a resumed search tries again. */
static void record_rows(screening_batch *batch, size_t case_number, index_list candidates,
                        const case_record *record) {
    tuned_space *space = batch->space;
    const bool is_timeout_from_budget =
        !isfinite(record->benchmark->settings.best_seconds) &&
        record->benchmark->timeout < batch->state->benchmark->timeout;
    batch->row_count += candidates.count;
    for (size_t i = 0; i < candidates.count; i++) {
        const row_measurement *row = &record->rows[i];
        if (is_independent_of_variant(row->reason)) {
            continue;
        }
        const journal_entry entry =
            record_row(batch->state, space, candidates.items[i], case_number, row);
        batch->informative_count++;
        if (row->status != ROW_TIMEOUT || !is_timeout_from_budget) {
            APPEND(&batch->arena, batch->entries, entry);
        }
        if (row->status == ROW_OK) {
            space->max_call_seconds = fmax(space->max_call_seconds, row->minimum + row->setup);
        }
    }
}

static bool screen_case(screening_batch *batch, size_t case_number) {
    tuning_state *state = batch->state;
    tuned_space *space = batch->space;
    memory_arena *arena = &batch->arena;
    planned_benchmark *benchmark = copy_without_variants(arena, state->benchmark);
    benchmark->settings.screening = state->screening;
    benchmark->settings.best_seconds = get_best_seconds(&space->search, case_number);
    benchmark->timeout = choose_timeout(state, space, case_number);
    index_list candidates = {0};
    for (size_t i = 0; i < batch->variants.count; i++) {
        const benchmark_variant *variant = &batch->variants.items[i];
        if ((variant->code.path || variant->failure) &&
            can_run_candidate(state, space, batch->candidates.items[i], case_number)) {
            APPEND(arena, candidates, batch->candidates.items[i]);
            APPEND(arena, benchmark->variants, *variant);
        }
    }
    case_record record =
        create_case_record(arena, benchmark, state->cases.items[case_number].values);
    if (!dispatch_case(&state->run->dispatcher, &record, arena)) {
        return false;
    }
    record_rows(batch, case_number, candidates, &record);
    return true;
}

static double sum_job_overhead(const job_cost *cost) {
    double seconds = 0;
    for (job_phase phase = PHASE_PREPARING; phase <= PHASE_REFERENCE; phase++) {
        seconds += cost->seconds[phase];
    }
    return seconds;
}

static void replace_full_workers(tuning_state *state, const tuned_space *space, size_t new_count) {
    const implementation_entry *entry = space->space->implementation;
    const bool is_cheap =
        strcmp(entry->descriptor->device, "host") == 0 && !entry->descriptor->group;
    worker_pool *pool = &state->session->workers;
    new_count = space->space->axes.count > space->space->tunable_count ? new_count : 0;
    if (state->loaded_count + new_count >
            (is_cheap ? MAX_LOADED_HOST_BUILDS : MAX_LOADED_DEVICE_BUILDS) &&
        !pool->options.in_process) {
        while (pool->workers) {
            worker_pool_remove(pool, pool->workers, true);
        }
        state->loaded_count = 0;
    }
    state->loaded_count += new_count;
}

/* A batch that the deadline interrupts is not journaled, so a resumed search repeats it. */
static bool screen_cases(screening_batch *batch, double deadline, error_info *error) {
    const job_cost *cost = &batch->state->run->dispatcher.cost;
    const double old_overhead = sum_job_overhead(cost);
    for (size_t case_number = 0; case_number < batch->state->cases.count; case_number++) {
        if (case_number > 0 && get_monotonic_time() >= deadline) {
            return true;
        }
        if (!screen_case(batch, case_number)) {
            return false;
        }
    }
    batch->space->is_unrunnable = batch->row_count > 0 && batch->informative_count == 0;
    batch->space->last_job_overhead = sum_job_overhead(cost) - old_overhead;
    return journal_append(batch->state->journal, batch->entries, error);
}

bool screen_candidates(tuning_state *state, tuned_space *space, index_list candidates,
                       double deadline, error_info *error) {
    screening_batch batch = {state, space, .candidates = candidates};
    deadline = list_leaders(&space->search, &batch.arena, 1).count > 0 ? deadline : INFINITY;
    replace_full_workers(state, space, candidates.count);
    state->session->compiler.deadline = deadline;
    bool is_ok = build_candidates(state, &batch.arena, space, candidates, &batch.variants, error);
    state->session->compiler.deadline = 0;
    is_ok = is_ok && screen_cases(&batch, deadline, error);
    arena_free(&batch.arena);
    return is_ok;
}
