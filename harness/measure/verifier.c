#include "measure/verifier.h"

#include "measure/precision_probes.h"
#include "measure/round_cache.h"
#include "measure/verified_call.h"
#include "model/element_type.h"

#include <math.h>

enum { BACK_TO_BACK_CALLS = 4, MIN_PARALLEL_ELEMENTS = 1 << 16 };
static const double rank_delay_seconds = 1e-3;

/* Returns whether the variant is still pending. */
static bool verify_with_own_setup(variant_run *run) {
    variant_enter(run);
    make_checked_call(run);
    variant_tear_down(run);
    return variant_leave(run);
}

static void verify_exact_round(case_state *state, uint32_t probed_buffers) {
    begin_round(state, -1, (round_spec){ASSAY_ROUND_EXACT, 0, probed_buffers, 1});
    bool is_known_exact = probed_buffers == 0;
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (!is_pending(run) || verify_with_own_setup(run)) {
            continue;
        }
        if (!is_known_exact && run->measurement.reason == REASON_OUTPUT_MISMATCH) {
            is_known_exact = true;
            if (!is_probed_round_exact(state)) {
                begin_round(state, -1, (round_spec){ASSAY_ROUND_EXACT});
                variant_clear_failure(run);
                verify_with_own_setup(run);
            }
        }
        if (!is_pending(run)) {
            variant_finish(run);
        }
    }
}

/* A first setup loads modules and opens libraries, which is no part of its reported time. */
static void warm_up_setup(worker_context *worker, variant_run *run) {
    for (size_t i = 0; i < worker->warmed_up.count; i++) {
        if (worker->warmed_up.items[i] == run->implementation) {
            return;
        }
    }
    APPEND(&worker->loader.arena, worker->warmed_up, run->implementation);
    variant_set_up(run);
    variant_tear_down(run);
}

static void verify_round(case_state *state, round_spec spec) {
    if (!has_pending_variant(state, NULL)) {
        return;
    }
    begin_round(state, -1, spec);
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (!is_pending(run)) {
            continue;
        }
        variant_enter(run);
        if (spec.round == ASSAY_ROUND_TIMED) {
            if (state->problem.first_round == ASSAY_ROUND_TIMED && state->job->settings.timed) {
                warm_up_setup(state->worker, run);
            }
            variant_set_up(run);
            run->measurement.setup = run->setup_seconds;
            run->measurement.setup_bytes = scratch_count_bytes(&run->scratch);
        }
        make_checked_call(run);
        if (!variant_leave(run)) {
            variant_finish(run);
        }
    }
}

/* Whether a bound exceeds both a typical term and a fair fraction of its output. */
static bool has_loose_bound(const case_buffer *buffer) {
    bool is_loose = false;
#pragma omp parallel for reduction(| : is_loose) if (buffer->count > MIN_PARALLEL_ELEMENTS)
    for (int64_t i = 0; i < buffer->count; i++) {
        const double bound = assay_load(buffer->type, buffer->bounds, i);
        is_loose |=
            bound > 0.25 && bound > fabs(assay_load(buffer->type, buffer->expected, i)) / 64;
    }
    return is_loose;
}

/* The bound of a long f32 sum can exceed the sum itself. Exact inputs can replace the random ones
 * under the same setup if no input is fixed and the scalars are those of `exact_args`. */
static bool should_time_exact_inputs(const case_state *state, const void *exact_args) {
    const case_problem *problem = &state->problem;
    bool is_possible =
        !problem->public_view.needs_random_timed_inputs &&
        memcmp(exact_args, problem->public_view.args, problem->operation->args_size) == 0;
    bool is_needed = false;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        is_possible = is_possible && !(problem->buffers[i].usage & ASSAY_FIXED);
    }
    for (size_t i = 0; i < problem->buffer_count && is_possible; i++) {
        is_needed =
            is_needed || (problem->buffers[i].bounds && has_loose_bound(&problem->buffers[i]));
    }
    const rank_group *group = &state->worker->group;
    return !rank_group_is_any(group, !is_possible) && rank_group_is_any(group, is_needed);
}

/* Calls with nothing between them that makes the ranks wait for each other. The first rank starts
 * late, so that the others can run ahead of it, and later the last rank falls behind. */
static void verify_back_to_back(case_state *state, variant_run *run, cached_round *rounds) {
    const assay_ranks *ranks = &state->worker->group.ranks;
    variant_enter(run);
    for (int32_t call = 0; call < BACK_TO_BACK_CALLS; call++) {
        begin_cached_round(state, run->row, (round_spec){ASSAY_ROUND_CHANGED + 1 + call},
                           &rounds[call]);
        if ((call == 0 && ranks->rank == 0) || (call == 2 && ranks->rank == ranks->count - 1)) {
            rank_group_sleep(&state->worker->group, rank_delay_seconds);
        }
        make_checked_call(run);
    }
    if (!variant_leave(run)) {
        variant_finish(run);
    }
}

/* Returns a copy of the operation's args in the exact rounds. */
static const void *verify_exact_rounds(case_state *state) {
    const case_problem *problem = &state->problem;
    uint32_t probed_buffers[MAX_BUFFERS];
    const size_t round_count = plan_exact_rounds(state, probed_buffers);
    for (size_t i = 0; i < round_count && has_pending_variant(state, NULL); i++) {
        verify_exact_round(state, probed_buffers[i]);
    }
    void *exact_args = arena_allocate(problem->arena, 1, problem->operation->args_size);
    return memcpy(exact_args, problem->public_view.args, problem->operation->args_size);
}

void verify_variants(case_state *state) {
    const bool is_timed = state->job->settings.timed;
    const void *exact_args =
        state->problem.first_round == ASSAY_ROUND_EXACT ? verify_exact_rounds(state) : NULL;
    verify_round(state, (round_spec){ASSAY_ROUND_TIMED});
    state->times_exact_inputs = exact_args && has_pending_variant(state, NULL) &&
                                should_time_exact_inputs(state, exact_args);
    /* Without `generate`, the changed round is like the inputs of any timed call. */
    if (has_custom_inputs(&state->problem) || !(is_timed || state->times_exact_inputs)) {
        verify_round(state, (round_spec){ASSAY_ROUND_CHANGED});
    }
    if (is_timed) {
        return;
    }
    if (state->times_exact_inputs) {
        verify_round(state, get_next_timed_round(state));
    }
    cached_round rounds[BACK_TO_BACK_CALLS] = {0};
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (is_pending(run) && state->worker->group.ranks.count > 1 &&
            !(run->implementation->flags & ASSAY_SETUP_READS_INPUTS)) {
            verify_back_to_back(state, run, rounds);
        }
    }
}
