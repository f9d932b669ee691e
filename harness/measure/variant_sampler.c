#include "measure/variant_sampler.h"

#include "base/clock.h"
#include "measure/reuse_probe.h"

#include <math.h>

enum {
    MAX_BURST_SAMPLES = 4,
    MAX_SOAK_CALLS = 1024,
    COPIES_PER_VARIANT = 32,
    MAX_RELOCATED_SCRATCH_BYTES = 16 << 20,
    MIN_EXPIRED_HOLDS = 3 /* Consecutive ones mean that the call waits for the device. */
};

static const double max_short_seconds = 2e-3;
static const double max_burst_seconds = 4e-3;

/* With a warm cache, a call up to this long depends on which variant ran before it. */
static const double max_warmed_seconds = 0.1;

/* At a new address the branch predictor needs a few calls, which shows in calls up to this long. */
static const double max_trained_seconds = 20e-6;
enum { TRAINING_CALLS = 12 };

/* Fractions of max_time: for one setup of a relocated variant, and for its calls under the first.
 */
static const double max_setup_fraction = 0.01;
static const double min_allowed_setup_seconds = 100e-6;
static const double soak_fraction = 0.04;

/* A repeat that takes this long has state in its plugin that is too costly to copy. */
static const double max_copied_repeat_seconds = 50e-3;

static const double min_clock_fraction = 0.85;

static const rank_group *get_group(const variant_sampler *sampler) {
    return &sampler->state->worker->group;
}

/* Returns the wall time of one. */
static double make_checked_calls(variant_sampler *sampler, int64_t count) {
    const double start_time = get_monotonic_time();
    for (int64_t i = 0; i < count && can_call(sampler->run); i++) {
        make_checked_call(sampler->run);
        sampler->progress.call_count++;
    }
    return rank_group_get_max(get_group(sampler), get_monotonic_time() - start_time) /
           fmax((double)count, 1);
}

static void update_from_checked_calls(variant_sampler *sampler) {
    const variant_run *run = sampler->run;
    double agreed[] = {run->min_call_seconds, run->expired_hold_count};
    rank_group_reduce_max(get_group(sampler), agreed, COUNT_OF(agreed));
    sampler->options.typical_seconds = agreed[0];
    sampler->options.synchronizes = agreed[1] >= MIN_EXPIRED_HOLDS;
    sampler->is_short = agreed[0] < max_short_seconds;
}

contention_filter create_contention_filter(const variant_run *run) {
    worker_context *worker = run->worker;
    const assay_device_context *device = &run->operands->device->context;
    const assay_ranks *ranks = &worker->group.ranks;
    /* With more threads than cores, waiting for a core is what is being measured. */
    const bool fits_cores =
        (int64_t)ranks->local_count * run->measurement.thread_count <= device->capacity;
    return (contention_filter){device->is_host && fits_cores ? &worker->scheduler : NULL,
                               ranks->count > 1 ? THREADS_MULTIPLE : THREADS_UNKNOWN};
}

void sampler_init(variant_sampler *sampler, case_state *state, variant_run *run) {
    const job_settings *settings = &state->job->settings;
    const double resolution = run->operands->device->context.resolution;
    *sampler = (variant_sampler){.state = state,
                                 .run = run,
                                 .rule = {settings->max_time, settings->interval,
                                          rank_group_get_max(&state->worker->group, resolution)},
                                 .progress.call_count = 1,
                                 .options.is_cold = settings->cold};
    sampler->contention = create_contention_filter(run);
    sampler->options.contention = &sampler->contention;
    update_from_checked_calls(sampler);
    sampler->sample_cost = sampler->options.typical_seconds;
}

static bool can_relocate(const variant_sampler *sampler) {
    const variant_run *run = sampler->run;
    const double max_setup_seconds =
        fmax(max_setup_fraction * sampler->rule.max_time, min_allowed_setup_seconds);
    return !rank_group_is_any(get_group(sampler),
                              run->setup_seconds > max_setup_seconds ||
                                  run->measurement.setup_bytes > MAX_RELOCATED_SCRATCH_BYTES);
}

bool sampler_soak(variant_sampler *sampler) {
    variant_run *run = sampler->run;
    const worker_context *worker = sampler->state->worker;
    if (!sampler->is_short) {
        return true;
    }
    sampler->is_relocated = can_relocate(sampler);
    sampler->copies_code = sampler->is_relocated && run->operands->device->context.is_host &&
                           !worker->group.backend && !worker->is_in_process;
    variant_enter(run);
    sampler->sample_cost =
        make_checked_calls(sampler, MIN_CONSECUTIVE_CALLS - (int64_t)sampler->progress.call_count);
    if (sampler->is_relocated) {
        /* Later setups get few calls each. A fault that needs many, such as a counter that wraps
         * around, can only show here. */
        const double affordable = soak_fraction * sampler->rule.max_time / sampler->sample_cost;
        make_checked_calls(sampler, (int64_t)fmin(affordable, MAX_SOAK_CALLS));
        variant_tear_down(run);
    }
    variant_leave(run);
    run->skips_pool_check = sampler->is_relocated;
    update_from_checked_calls(sampler);
    return is_pending(run);
}

/* A copy that ran recently is still known to the branch predictor. So a plugin has copies in
 * proportion to its variants, and every copy waits the same number of passes. */
static int32_t get_next_copy_index(const variant_sampler *sampler) {
    loaded_plugin *plugin = sampler->run->plugin;
    uint64_t copy_count = COPIES_PER_VARIANT;
    for (size_t i = 0; i < sampler->state->run_count; i++) {
        const variant_run *other = &sampler->state->runs[i];
        copy_count += other != sampler->run && other->plugin == plugin ? COPIES_PER_VARIANT : 0;
    }
    return (int32_t)(plugin->copy_use_count++ %
                     (copy_count < MAX_PLUGIN_COPIES ? copy_count : MAX_PLUGIN_COPIES));
}

/* A plugin may depend on its own path, so a copy that cannot be set up is no failure. */
static void set_up_next_copy(variant_sampler *sampler) {
    variant_run *run = sampler->run;
    const int32_t copy_index = get_next_copy_index(sampler);
    sampler->copies_code = sampler->copies_code && variant_select_copy(run, copy_index);
    if (sampler->copies_code) {
        variant_set_up(run);
        if (is_pending(run) || copy_index == 0) {
            return;
        }
        variant_tear_down(run);
        variant_clear_failure(run);
        sampler->copies_code = false;
    }
    variant_select_copy(run, 0);
}

static void begin_burst(variant_sampler *sampler, bool warms_up) {
    const sample_options *options = &sampler->options;
    variant_enter(sampler->run);
    contention_begin_repeat(&sampler->contention);
    if (sampler->is_relocated) {
        set_up_next_copy(sampler);
    }
    if (warms_up && (sampler->is_short ||
                     (!options->is_cold && options->typical_seconds < max_warmed_seconds))) {
        make_checked_call(sampler->run);
        sampler->progress.call_count++;
    }
    const bool trains_predictor =
        sampler->copies_code && options->typical_seconds < max_trained_seconds;
    for (int32_t i = 0; trains_predictor && i < TRAINING_CALLS; i++) {
        make_warming_call(sampler->run);
    }
}

static bool end_burst(variant_sampler *sampler) {
    contention_end_repeat(&sampler->contention);
    if (sampler->is_relocated) {
        variant_tear_down(sampler->run);
    }
    return variant_leave(sampler->run);
}

/* The warming call runs on the previous inputs, since the new ones reach the device after it. */
static double take_sample(variant_sampler *sampler, bool renews_inputs) {
    if (renews_inputs) {
        renew_timed_inputs(sampler->state, sampler->run);
    }
    if (!sampler->options.is_cold && (sampler->is_short || renews_inputs) &&
        sampler->options.typical_seconds < max_warmed_seconds) {
        make_warming_call(sampler->run);
    }
    sampler->progress.call_count++;
    return sampler->batch.run ? time_call_batch(&sampler->batch, sampler->options)
                              : make_timed_call(sampler->run, &sampler->options);
}

bool sampler_start_pipelining(variant_sampler *sampler) {
    variant_run *run = sampler->run;
    call_batch batch = create_call_batch(run, &sampler->options, sampler->rule.max_time);
    begin_burst(sampler, false);
    audit_call_batch(&batch, sampler->options, 0);
    if (is_time_independent_of_reuse(sampler->state, &batch, sampler->options,
                                     sampler->rule.clock_step)) {
        sampler->batch = batch;
        sampler->sample_cost += batch.call_count * sampler->options.typical_seconds;
    } else {
        sampler->renews_inputs = true;
        run->measurement.flags |= is_pending(run) ? FLAG_INPUT_REUSE : 0;
    }
    return end_burst(sampler);
}

bool sampler_time_first_call(variant_sampler *sampler, bool renews_inputs, double *seconds) {
    begin_burst(sampler, renews_inputs);
    sampler->progress.call_count += !renews_inputs;
    *seconds = renews_inputs ? take_sample(sampler, true)
                             : make_timed_call(sampler->run, &sampler->options);
    *seconds = rank_group_get_max(get_group(sampler), *seconds);
    return end_burst(sampler);
}

/* Sorts `times`, and leaves out those that were discarded. */
static void record_repeat(variant_sampler *sampler, double *times, size_t count) {
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        times[kept_count] = times[i];
        kept_count += isfinite(times[i]) != 0;
    }
    for (size_t i = 0; sampler->state->job->settings.keeps_samples && i < kept_count; i++) {
        APPEND(sampler->state->problem.arena, sampler->run->attachments.samples, times[i]);
    }
    sampler->progress.repeat_count++;
    if (kept_count > 0) {
        sample_set_add(&sampler->times, times, kept_count);
        double median = sample_set_get_quantile(&(sample_set){times, kept_count}, 0.5);
        sample_set_add(&sampler->progress.repeat_times, &median, 1);
        sampler->options.typical_seconds =
            sample_set_get_quantile(&sampler->progress.repeat_times, 0.5);
    }
}

bool sampler_take_repeat(variant_sampler *sampler) {
    enum { SAMPLE_COST, NEGATED_CLOCK, EXPIRED_HOLDS, ELAPSED, TIMES };
    variant_run *run = sampler->run;
    device_handle *device = run->operands->device;
    const double burst_seconds = fmin(max_burst_seconds, sampler->rule.max_time / MIN_SAMPLES);
    const size_t count =
        (size_t)fmax(fmin(burst_seconds / sampler->sample_cost, MAX_BURST_SAMPLES), 1);
    double agreed[TIMES + MAX_BURST_SAMPLES] = {0};
    const double start_time = get_monotonic_time();
    begin_burst(sampler, true);
    const double burst_start_time = get_monotonic_time();
    for (size_t i = 0; i < count && can_call(run); i++) {
        agreed[TIMES + i] = take_sample(sampler, sampler->renews_inputs);
    }
    agreed[SAMPLE_COST] = (get_monotonic_time() - burst_start_time) / (double)count;
    agreed[NEGATED_CLOCK] = -device->backend->clock_share(&device->context);
    agreed[EXPIRED_HOLDS] = run->expired_hold_count;
    if (sampler->batch.run) {
        audit_call_batch(&sampler->batch, sampler->options, sampler->progress.repeat_count + 1);
    }
    sample_set_add(&sampler->empty_times,
                   &(double){sampler->batch.run ? 0 : time_empty_call(device)}, 1);
    if (!end_burst(sampler)) {
        return false;
    }
    agreed[ELAPSED] = get_monotonic_time() - start_time;
    rank_group_reduce_max(get_group(sampler), agreed, TIMES + count);
    record_repeat(sampler, agreed + TIMES, count);
    sample_set_add(&sampler->clock_fractions, &(double){-agreed[NEGATED_CLOCK]}, 1);
    sampler->sample_cost = agreed[SAMPLE_COST];
    sampler->progress.elapsed_seconds += agreed[ELAPSED];
    sampler->options.synchronizes |= agreed[EXPIRED_HOLDS] >= MIN_EXPIRED_HOLDS;
    sampler->copies_code &= burst_start_time - start_time < max_copied_repeat_seconds;
    return true;
}

void sampler_restart(variant_sampler *sampler) {
    sampler->run->attachments.samples.count = 0;
    sample_set_free(&sampler->times);
    sample_set_free(&sampler->progress.repeat_times);
    sampler->progress = (sampling_progress){.call_count = sampler->progress.call_count};
}

void sampler_summarize(const variant_sampler *sampler) {
    row_measurement *measurement = &sampler->run->measurement;
    const sampling_progress *progress = &sampler->progress;
    const bool has_time = progress->repeat_times.count >= MIN_SAMPLES;
    const bool is_contended = rank_group_is_any(
        get_group(sampler), has_contention(&sampler->contention, progress->elapsed_seconds));
    measurement->flags |= is_contended || !has_time ? FLAG_CONTENTION : 0;
    measurement->flags |= sampler->batch.run ? get_batch_flags(&sampler->batch) : 0;
    if (!has_time) {
        return;
    }
    measurement->samples = sampler->times.count;
    measurement->median = estimate_time(&sampler->rule, progress);
    measurement->minimum = sampler->times.values[0];
    measurement->p95 = sample_set_get_quantile(&sampler->times, 0.95);
    measurement->empty = sample_set_get_quantile(&sampler->empty_times, 0.5);
    measurement->clock_fraction = sample_set_get_quantile(&sampler->clock_fractions, 0.5);
    measurement->flags |= (has_converged(&sampler->rule, progress) ? 0 : FLAG_NOT_CONVERGED) |
                          (measurement->clock_fraction < min_clock_fraction ? FLAG_THROTTLED : 0) |
                          (sampler->options.synchronizes ? FLAG_SYNCHRONIZES : 0);
}

void sampler_free(variant_sampler *sampler) {
    sample_set_free(&sampler->times);
    sample_set_free(&sampler->progress.repeat_times);
    sample_set_free(&sampler->clock_fractions);
    sample_set_free(&sampler->empty_times);
}
