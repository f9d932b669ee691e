#include "measure/screening.h"

#include "measure/variant_sampler.h"

#include <math.h>

/* A variant gets another timed call while its shortest is within this factor of the best. */
static const double time_factors[] = {2, 1.3, 1.15, 1.15, 1.1, 1.1, 1.1};

/* A first call this long is not much slowed by loading code, so it counts as a sample unless it may
 * have been descheduled. */
static const double min_long_call_seconds = 50e-3;
static const double max_warmed_seconds = 2e-3;

static double screen_variant(const case_state *state, variant_run *run, double best_seconds) {
    const job_settings *settings = &state->job->settings;
    const rank_group *group = &state->worker->group;
    make_checked_call(run);
    const double first_seconds = rank_group_get_max(group, run->min_call_seconds);
    contention_filter contention = create_contention_filter(run);
    sample_options options = {settings->cold, false, first_seconds, &contention};
    contention_begin_repeat(&contention);
    const bool is_long = first_seconds > min_long_call_seconds && !contention.monitor;
    double seconds = is_long ? first_seconds : INFINITY;
    size_t sample_count = isfinite(seconds);
    for (size_t call = 0; call < COUNT_OF(time_factors) && can_call(run); call++) {
        if (sample_count > 0 && (seconds > time_factors[sample_count - 1] * best_seconds ||
                                 (double)call * seconds > settings->max_time)) {
            break;
        }
        if (!settings->cold && options.typical_seconds < max_warmed_seconds) {
            make_warming_call(run);
        }
        const double sample = rank_group_get_max(group, make_timed_call(run, &options));
        options.synchronizes |= rank_group_is_any(group, run->expired_hold_count > 0);
        sample_count += isfinite(sample) != 0;
        seconds = fmin(seconds, sample);
    }
    contention_end_repeat(&contention);
    return isfinite(seconds) ? seconds : first_seconds;
}

void screen_variants(case_state *state) {
    double best_seconds = state->job->settings.best_seconds;
    begin_round(state, -1, get_next_timed_round(state));
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (!is_pending(run)) {
            continue;
        }
        variant_enter(run);
        const double seconds = screen_variant(state, run, best_seconds);
        if (variant_leave(run)) {
            run->measurement.minimum = seconds;
            run->measurement.setup = run->setup_seconds;
            best_seconds = fmin(best_seconds, seconds);
        }
        variant_finish(run);
    }
}
