#include "measure/call_batch.h"

#include "stats/sample_set.h"

#include <math.h>

enum {
    MIN_CALLS = 2,
    PREFERRED_MIN_CALLS = 32, /* The first call of a batch is slower, since it finds new inputs. */
    MAX_HOST_CALLS = 1024,
    MAX_GRAPH_CALLS = 128,  /* Each sample pays for capturing them. */
    MAX_LAUNCHED_CALLS = 32 /* They must be queued within one hold. */
};

static const double preferred_batch_seconds = 2e-3;

/* One execution of a batch. */
typedef struct batch_execution {
    call_batch *batch;
    int32_t call_count;
    bool poisons_before_last;
    bool has_requested[MAX_BUFFERS]; /* The dynamic outputs that the captured calls obtained. */
} batch_execution;

static bool is_in_out(const device_buffers *operands, size_t index) {
    return operands->buffers[index].original.start && is_output(&operands->problem->buffers[index]);
}

static bool has_in_outs(const device_buffers *operands) {
    bool is_found = false;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        is_found = is_found || is_in_out(operands, i);
    }
    return is_found;
}

static void restore_in_outs(const device_buffers *operands) {
    device_handle *device = operands->device;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        if (is_in_out(operands, i)) {
            device->backend->copy(&device->context, operands->buffers[i].block.data,
                                  operands->buffers[i].original.start);
        }
    }
}

static assay_status queue_calls(const batch_execution *execution) {
    variant_run *run = execution->batch->run;
    assay_status (*const function)(assay_call *) = run->implementation->run;
    const bool restores = has_in_outs(run->operands);
    const int32_t poisoned_index = execution->poisons_before_last ? execution->call_count - 1 : -1;
    assay_status status = function(&run->call);
    for (int32_t i = 1; i < execution->call_count && status == ASSAY_OK; i++) {
        run->operands->call_index++;
        if (i == poisoned_index) {
            device_buffers_reset(run->operands);
        } else if (restores) {
            restore_in_outs(run->operands);
        }
        status = function(&run->call);
    }
    return status;
}

/* A graph is launched only once, so state that `run` keeps on the host, such as a call counter,
 * stays consistent with the device. After a failed capture it is not, so the variant is set up
 * again. */
static void capture_calls(void *data) {
    batch_execution *execution = data;
    call_batch *batch = execution->batch;
    variant_run *run = batch->run;
    device_handle *device = run->operands->device;
    if (!batch->uses_graph) {
        return;
    }
    report_phase(&run->worker->reporter, run->row, PHASE_CALL);
    run->operands->call_index++;
    device->backend->begin_capture(&device->context);
    const assay_status status = queue_calls(execution);
    const bool is_captured = device->backend->end_capture(&device->context) && status == ASSAY_OK;
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        execution->has_requested[i] = run->operands->buffers[i].is_requested;
    }
    if (rank_group_is_any(&run->worker->group, !is_captured)) {
        batch->uses_graph = false;
        batch->call_count =
            batch->call_count < MAX_LAUNCHED_CALLS ? batch->call_count : MAX_LAUNCHED_CALLS;
        variant_tear_down(run);
        variant_set_up(run);
    }
}

static assay_status launch_calls(void *data) {
    const batch_execution *execution = data;
    device_buffers *operands = execution->batch->run->operands;
    if (!execution->batch->uses_graph) {
        return queue_calls(execution);
    }
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        operands->buffers[i].is_requested = execution->has_requested[i];
    }
    operands->device->backend->launch_graph(&operands->device->context);
    return ASSAY_OK;
}

static double execute_batch(batch_execution execution, sample_options options) {
    variant_run *run = execution.batch->run;
    const call_hooks hooks = {&execution, .prepare = capture_calls, .run = launch_calls};
    const bool was_pending = is_pending(run);
    options.hooks = &hooks;
    options.typical_seconds *= execution.call_count;
    const double seconds = make_timed_call(run, &options);
    if (was_pending && run->measurement.status == ROW_WRONG) {
        measurement_fail(&run->measurement, run->measurement.reason,
                         "%s, after %d back-to-back calls%s", run->measurement.detail.text,
                         execution.call_count, execution.batch->uses_graph ? " in a graph" : "");
    }
    return seconds / execution.call_count;
}

call_batch create_call_batch(variant_run *run, const sample_options *options, double max_time) {
    const device_handle *device = run->operands->device;
    const bool uses_graph = device->backend->begin_capture && !options->synchronizes;
    const double max_queued_calls = uses_graph ? MAX_GRAPH_CALLS : MAX_LAUNCHED_CALLS;
    const double preferred =
        fmax(preferred_batch_seconds / options->typical_seconds, PREFERRED_MIN_CALLS);
    const double affordable = fmax(max_time / MIN_SAMPLES / options->typical_seconds, MIN_CALLS);
    const double count = fmin(fmin(preferred, affordable),
                              device->context.is_host ? MAX_HOST_CALLS : max_queued_calls);
    return (call_batch){run, (int32_t)count, uses_graph};
}

double time_call_batch(call_batch *batch, sample_options options) {
    return execute_batch((batch_execution){batch, batch->call_count}, options);
}

void audit_call_batch(call_batch *batch, sample_options options, uint64_t audit_index) {
    const int32_t shortening =
        (int32_t)(audit_index * audit_index % (uint64_t)(batch->call_count - 1));
    options.contention = &(contention_filter){0};
    execute_batch((batch_execution){batch, batch->call_count - shortening, true}, options);
}

void make_warming_batch(const call_batch *batch) {
    variant_run *run = batch->run;
    if (can_call(run)) {
        report_phase(&run->worker->reporter, run->row, PHASE_CALL);
        device_buffers_reset(run->operands);
        call_batch direct = {run};
        const assay_status status = queue_calls(&(batch_execution){&direct, batch->call_count});
        variant_wait(run, status == ASSAY_SKIP ? ASSAY_ERROR : status);
    }
}

uint32_t get_batch_flags(const call_batch *batch) {
    const device_buffers *operands = batch->run->operands;
    const bool restores = rank_group_is_any(&batch->run->worker->group, has_in_outs(operands));
    return (operands->device->backend->begin_capture && !batch->uses_graph ? FLAG_NOT_CAPTURED
                                                                           : 0) |
           (restores ? FLAG_RESTORES_INPUTS : 0);
}
