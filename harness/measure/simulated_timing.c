#include "measure/simulated_timing.h"

#include "base/number.h"
#include "measure/barrier_probe.h"
#include "measure/free_memory.h"
#include "measure/verified_call.h"
#include "measure/verifier.h"

#include <math.h>

/* A call on more ranks can take a minute to simulate, so it is not made twice. */
enum { MAX_RANKS_WITH_SECOND_CALL = 128 };

assay_status reserve_simulated_memory(const device_buffers *operands, assay_reason *reason) {
    static double free_bytes;
    static double reserved_bytes;
    free_bytes = reserved_bytes > 0 ? free_bytes : (double)get_free_host_bytes();
    /* The operands, and the inputs and expected outputs on the host. */
    reserved_bytes += 2 * device_buffers_count_bytes(operands);
    return reserved_bytes <= free_bytes
               ? ASSAY_OK
               : assay_skip(reason, "the simulated ranks need more than the %s of free host memory",
                            format_bytes(free_bytes).text);
}

/* Returns the time of the slowest rank, in a call on inputs that the variant has not seen. */
static double time_call(case_state *state, variant_run *run) {
    const rank_group *group = &state->worker->group;
    begin_round(state, run->row, get_next_timed_round(state));
    variant_set_up(run);
    const double seconds = make_simultaneous_call(run);
    return rank_group_get_max(group, seconds);
}

static void record_time(const case_state *state, variant_run *run, double seconds) {
    row_measurement *measurement = &run->measurement;
    measurement->flags |= FLAG_SIMULATED;
    measurement->samples = 1;
    measurement->median = (estimate){seconds, seconds, seconds};
    measurement->minimum = seconds;
    measurement->p95 = seconds;
    measurement->setup = 0;
    measurement->clock_fraction = NAN;
    if (state->job->settings.keeps_samples) {
        APPEND(state->problem.arena, run->attachments.samples, seconds);
    }
}

void time_simulated_variant(case_state *state) {
    variant_run *run = state->runs;
    if (state->problem.operation->report) {
        begin_round(state, run->row, (round_spec){ASSAY_ROUND_TIMED});
    } else {
        problem_generate_inputs(&state->problem, (round_spec){ASSAY_ROUND_TIMED});
    }
    variant_enter(run);
    variant_set_up(run);
    run->measurement.setup_bytes = scratch_count_bytes(&run->scratch);
    const double seconds = can_call(run) ? time_call(state, run) : 0;
    if (can_call(run) && state->worker->group.ranks.count <= MAX_RANKS_WITH_SECOND_CALL) {
        time_call(state, run);
    }
    if (can_call(run)) {
        probe_barrier_ranks(run);
    }
    variant_tear_down(run);
    if (!variant_leave(run)) {
        variant_finish(run);
    } else if (state->problem.first_round == ASSAY_ROUND_EXACT) {
        verify_variants(state);
    }
    if (is_pending(run)) {
        record_time(state, run, seconds);
    }
}
