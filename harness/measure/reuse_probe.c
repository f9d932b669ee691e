/* Both kinds of call follow the same transfers, so they find the caches alike and differ only in
 * the values. */
#include "measure/reuse_probe.h"

#include "stats/sample_set.h"

#include <math.h>

enum { MIN_PAIRS = 3, MAX_PAIRS = 16 };

/* How much slower than the median repeated call the fastest first call may be. */
static const double first_call_tolerance = 1.1;

typedef struct reuse_probe {
    case_state *state;
    const call_batch *batch;
    sample_options options;
    assay_span saved_outputs[MAX_BUFFERS]; /* Empty for the other buffers. */
    bool is_repeat;
} reuse_probe;

static bool allocate_saved_outputs(reuse_probe *probe) {
    const device_buffers *operands = probe->batch->run->operands;
    bool is_allocated = true;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const case_buffer *buffer = &operands->problem->buffers[i];
        if (!is_input(buffer) && buffer->bytes > 0) {
            probe->saved_outputs[i] = device_allocate(operands->device, buffer->bytes);
            is_allocated = is_allocated && probe->saved_outputs[i].start;
        }
    }
    return !rank_group_is_any(&probe->state->worker->group, !is_allocated);
}

static void copy_outputs(const reuse_probe *probe, bool is_saving) {
    const device_buffers *operands = probe->batch->run->operands;
    device_handle *device = operands->device;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const assay_span saved = probe->saved_outputs[i];
        const assay_span output = operands->buffers[i].block.data;
        if (saved.start) {
            device->backend->copy(&device->context, is_saving ? saved : output,
                                  is_saving ? output.start : saved.start);
        }
    }
}

static void restore_outputs(void *data) {
    const reuse_probe *probe = data;
    if (probe->is_repeat) {
        copy_outputs(probe, false);
    }
}

static assay_status run_once(void *data) {
    variant_run *run = ((reuse_probe *)data)->batch->run;
    return run->implementation->run(&run->call);
}

/* The batch runs on the previous inputs, since the generated ones reach the device after it. */
static double time_call_after_batch(reuse_probe *probe, bool is_repeat) {
    case_state *state = probe->state;
    variant_run *run = probe->batch->run;
    probe->is_repeat = is_repeat;
    generate_timed_inputs(state, run,
                          is_repeat ? state->problem.spec : get_next_timed_round(state));
    make_warming_batch(probe->batch);
    copy_outputs(probe, true);
    return rank_group_get_max(&state->worker->group, make_timed_call(run, &probe->options));
}

/* Noise only lengthens a call, so one fast first call is proof enough. */
static bool find_fast_first_call(reuse_probe *probe, double clock_step) {
    sample_set repeat_times = {0};
    double first_call_seconds = INFINITY;
    bool is_found = false;
    for (int32_t pair = 0; pair < MAX_PAIRS && !is_found && can_call(probe->batch->run); pair++) {
        first_call_seconds = fmin(first_call_seconds, time_call_after_batch(probe, false));
        double repeat_seconds = time_call_after_batch(probe, true);
        sample_set_add(&repeat_times, &repeat_seconds, isfinite(repeat_seconds) ? 1 : 0);
        is_found =
            repeat_times.count >= MIN_PAIRS &&
            first_call_seconds <=
                first_call_tolerance * sample_set_get_quantile(&repeat_times, 0.5) + 2 * clock_step;
    }
    sample_set_free(&repeat_times);
    return is_found;
}

bool is_time_independent_of_reuse(case_state *state, const call_batch *batch,
                                  sample_options options, double clock_step) {
    reuse_probe probe = {state, batch, options};
    probe.options.contention = &(contention_filter){0};
    probe.options.hooks = &(call_hooks){&probe, .after_reset = restore_outputs, .run = run_once};
    const bool is_allocated = allocate_saved_outputs(&probe);
    if (!is_allocated && is_pending(batch->run)) {
        measurement_fail(&batch->run->measurement, REASON_OUT_OF_MEMORY,
                         "timing = pipelined needs memory for a copy of the outputs");
    }
    const bool is_independent = is_allocated && find_fast_first_call(&probe, clock_step);
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        device_release(batch->run->operands->device, probe.saved_outputs[i]);
    }
    return is_independent;
}
