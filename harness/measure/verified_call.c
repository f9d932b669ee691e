/* Work that escapes the device's queue would also escape its clock. So the outputs are poisoned
 * from inside a held queue, which overwrites whatever ran early, and they are compared at the end
 * of the queue, before whatever runs late. */
#include "measure/verified_call.h"

#include "measure/barrier_probe.h"
#include "measure/output_check.h"

#include <math.h>

/* The limit of a hold. A call that waits for the device loses this much, and a launch sequence that
 * takes longer is timed with its delays. */
static const double hold_seconds = 1e-3;

/* For a call that waits for the device: covers its first launch, and little else. */
static const double brief_hold_seconds = 20e-6;

/* How long the queue stays held after the call, so that a kernel on another queue can start. */
static const double checked_linger_seconds = 100e-6;
static const double timed_linger_seconds = 20e-6;

enum { MAX_EVICTED_SPANS = 256 };

static void evict_caches(const variant_run *run) {
    const device_buffers *operands = run->operands;
    device_handle *device = operands->device;
    assay_span spans[MAX_EVICTED_SPANS];
    int32_t count = 0;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        spans[count++] = operands->buffers[i].block.data;
    }
    for (const scratch_block *node = run->scratch.blocks; node; node = node->next) {
        if (count == MAX_EVICTED_SPANS) {
            device->backend->evict(&device->context, spans, count, false);
            count = 0;
        }
        spans[count++] = node->block.data;
    }
    device->backend->evict(&device->context, spans, count, operands->has_hidden_memory);
}

/* Ranks that share a device would wait for each other's holds. */
static bool can_hold(const variant_run *run) {
    const device_handle *device = run->operands->device;
    return device->backend->hold &&
           run->worker->group.ranks.local_count <= device->context.capacity;
}

/* Makes the call between `start` and `stop`, and queues its check. */
static assay_status invoke(variant_run *run, const call_hooks *hooks, output_check *check) {
    device_handle *device = run->operands->device;
    assay_status (*const function)(assay_call *) = run->implementation->run;
    const bool names_ranges = device->backend->push_range;
    if (names_ranges) {
        device->backend->push_range(&device->context, run->variant->label);
    }
    device->backend->start(&device->context);
    const assay_status status = hooks ? hooks->run(hooks->data) : function(&run->call);
    device->backend->stop(&device->context);
    if (names_ranges) {
        device->backend->pop_range(&device->context);
    }
    output_check_begin(check, run->operands);
    return status;
}

static void resume_queue(variant_run *run, double linger_seconds) {
    device_handle *device = run->operands->device;
    const bool was_held = device->backend->resume(&device->context, linger_seconds);
    run->expired_hold_count = was_held ? 0 : run->expired_hold_count + 1;
}

/* Waits for the call, compares its outputs and returns its time. */
static double complete_call(variant_run *run, assay_status status, const output_check *check) {
    device_handle *device = run->operands->device;
    variant_wait(run, status);
    if (!is_pending(run)) {
        return INFINITY;
    }
    const double seconds = device->backend->elapsed(&device->context);
    if (!run->worker->reporter.is_sampling) {
        report_phase(&run->worker->reporter, run->row, PHASE_COMPARING);
    }
    output_check_finish(check, &run->measurement);
    run->measurement.verified_calls++;
    return fmax(seconds, device->context.resolution / 2);
}

static double call_and_compare(variant_run *run, bool is_held) {
    device_handle *device = run->operands->device;
    output_check check;
    report_phase(&run->worker->reporter, run->row, PHASE_CALL);
    if (is_held) {
        device->backend->hold(&device->context, hold_seconds);
    }
    device_buffers_reset(run->operands);
    if (!is_held) {
        device_wait(device);
    }
    const assay_status status = invoke(run, NULL, &check);
    if (is_held) {
        resume_queue(run, checked_linger_seconds);
    }
    return complete_call(run, status, &check);
}

/* A wrong output that is right when nothing is held indicates work on another queue. */
static void diagnose_mismatch(variant_run *run) {
    if (run->measurement.reason != REASON_OUTPUT_MISMATCH || !can_hold(run) ||
        run->worker->group.ranks.count > 1) {
        return;
    }
    const row_measurement failure = run->measurement;
    variant_clear_failure(run);
    call_and_compare(run, false);
    const bool was_right_when_idle =
        is_pending(run) || run->measurement.reason == REASON_UNORDERED_WORK;
    run->measurement = failure;
    if (was_right_when_idle) {
        measurement_fail(&run->measurement, REASON_OUTPUT_MISMATCH,
                         "%s; the same call on an idle device gave another result: either it has a "
                         "race, or %s",
                         failure.detail.text, describe_unordered_work(run->operands->device));
    }
}

void make_checked_call(variant_run *run) {
    variant_set_up(run);
    if (can_call(run)) {
        probe_barrier_ranks(run);
        run->min_call_seconds = fmin(run->min_call_seconds, call_and_compare(run, can_hold(run)));
        diagnose_mismatch(run);
    }
}

double make_simultaneous_call(variant_run *run) {
    rank_group_synchronize(&run->worker->group);
    return can_call(run) ? call_and_compare(run, false) : INFINITY;
}

/* Lines that the variant's own settings have pinned in the cache would survive eviction. */
static void unpin_cache_lines(variant_run *run) {
    device_handle *device = run->operands->device;
    if (device->backend->save_settings &&
        device->backend->save_settings(&device->context, &run->device_settings)) {
        device->backend->restore_settings(&device->context, &run->device_settings);
    }
}

/* Queues everything that precedes `start`. Several ranks must leave their holds together, and a
 * call that waits would wait out the hold, so in those cases the hold comes last. */
static void prepare_sample(variant_run *run, const sample_options *options) {
    device_handle *device = run->operands->device;
    const assay_device *backend = device->backend;
    const bool holds_first =
        can_hold(run) && !options->synchronizes && run->worker->group.ranks.count == 1;
    if (options->is_cold) {
        unpin_cache_lines(run);
    }
    if (holds_first) {
        backend->hold(&device->context, hold_seconds);
    }
    device_buffers_reset(run->operands);
    if (options->hooks && options->hooks->after_reset) {
        options->hooks->after_reset(options->hooks->data);
    }
    if (options->is_cold) {
        evict_caches(run);
    }
    if (holds_first) {
        /* As in time_empty_call, an empty kernel then precedes `start`. */
        if (backend->call_nothing) {
            backend->call_nothing(&device->context);
        }
        return;
    }
    if (options->synchronizes || !can_hold(run)) {
        device_wait(device);
    }
    contention_begin_sample(options->contention, options->typical_seconds);
    rank_group_synchronize(&run->worker->group);
    if (can_hold(run)) {
        backend->hold(&device->context, options->synchronizes ? brief_hold_seconds : hold_seconds);
    }
}

static double time_call(variant_run *run, const sample_options *options) {
    if (options->hooks && options->hooks->prepare && can_call(run)) {
        options->hooks->prepare(options->hooks->data);
    }
    if (!can_call(run)) {
        return INFINITY;
    }
    output_check check;
    probe_barrier_randomly(run);
    report_phase(&run->worker->reporter, run->row, PHASE_SAMPLING);
    prepare_sample(run, options);
    const assay_status status = invoke(run, options->hooks, &check);
    device_handle *device = run->operands->device;
    double accepted_fraction = 1;
    if (can_hold(run)) {
        rank_group_synchronize(&run->worker->group);
        resume_queue(run, run->worker->group.ranks.count > 1 ? 0 : timed_linger_seconds);
        accepted_fraction = run->expired_hold_count > 0 && !options->synchronizes ? INFINITY : 1;
    } else if (device->context.is_host) {
        const double seconds = fmax(device->backend->elapsed(&device->context), 1e-12);
        accepted_fraction = contention_filter_sample(options->contention, seconds) / seconds;
    }
    const double seconds = complete_call(run, status == ASSAY_SKIP ? ASSAY_ERROR : status, &check);
    if (!options->hooks) {
        diagnose_mismatch(run);
    }
    return accepted_fraction * seconds;
}

/* New inputs give some variants a new setup. Workspace that its first call then allocates belongs
 * to that setup, so the call is repeated. */
double make_timed_call(variant_run *run, const sample_options *options) {
    variant_set_up(run);
    const uint64_t scratch_bytes = scratch_count_bytes(&run->scratch);
    const double seconds = time_call(run, options);
    const bool has_allocated =
        run->implementation->flags & ASSAY_SETUP_READS_INPUTS &&
        rank_group_is_any(&run->worker->group, scratch_count_bytes(&run->scratch) > scratch_bytes);
    return has_allocated ? time_call(run, options) : seconds;
}

void make_profiled_call(variant_run *run, bool is_cold, const call_hooks *hooks) {
    variant_set_up(run);
    if (!can_call(run)) {
        return;
    }
    output_check check;
    report_phase(&run->worker->reporter, run->row, PHASE_CALL);
    device_buffers_reset(run->operands);
    if (is_cold) {
        device_wait(run->operands->device);
        unpin_cache_lines(run);
        evict_caches(run);
    }
    device_wait(run->operands->device);
    rank_group_synchronize(&run->worker->group);
    const assay_status status = invoke(run, hooks, &check);
    complete_call(run, status == ASSAY_SKIP ? ASSAY_ERROR : status, &check);
}

void make_warming_call(variant_run *run) {
    if (can_call(run)) {
        report_phase(&run->worker->reporter, run->row, PHASE_CALL);
        device_buffers_reset(run->operands);
        const assay_status status = run->implementation->run(&run->call);
        variant_wait(run, status == ASSAY_SKIP ? ASSAY_ERROR : status);
    }
}

/* The fixed cost of a launch differs from one process to the next, by up to 0.25 us on an H100. */
double time_empty_call(device_handle *device) {
    const assay_device *backend = device->backend;
    if (!backend->call_nothing || !backend->hold) {
        return 0;
    }
    backend->hold(&device->context, hold_seconds);
    backend->start(&device->context);
    backend->call_nothing(&device->context);
    backend->stop(&device->context);
    backend->resume(&device->context, 0);
    return backend->elapsed(&device->context);
}
