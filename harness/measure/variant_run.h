/* One row of a job: an implementation with its tunables, its state and its measurement so far. With
 * several ranks, all must call each function together. */
#ifndef MEASURE_VARIANT_RUN_H
#define MEASURE_VARIANT_RUN_H

#include "measure/device_buffers.h"
#include "measure/scratch_memory.h"
#include "measure/worker_context.h"

typedef struct variant_run {
    assay_call call; /* First, so that the implementation's pointer converts to this struct. */
    int32_t row;
    const job_variant *variant;
    loaded_plugin *plugin;
    const assay_implementation *implementation; /* In the copy of the plugin that is in use. */
    int32_t copy_index;
    worker_context *worker;
    device_buffers *operands;
    assay_reason reason;
    row_measurement measurement; /* Pending until something fails or the job ends. */
    row_attachments attachments; /* In the problem's arena. */
    bool is_stopped;             /* All ranks know that it has failed. */

    bool is_set_up;
    bool is_in_setup;
    uint64_t setup_generation; /* Of the inputs that the setup saw. */
    double setup_seconds;      /* Of the last setup. */
    scratch_memory scratch;

    /* From its checked calls. */
    double min_call_seconds;
    int32_t expired_hold_count; /* Consecutive calls that outlasted the device's hold. */

    uint64_t barrier_draw_count; /* Random numbers drawn for barrier probes; equal on all ranks. */

    thread_settings threads;
    assay_device_settings device_settings;
    bool has_device_settings;
    bool skips_pool_check; /* Its calls are known not to change the OpenMP threads. */
} variant_run;

static inline bool is_pending(const variant_run *run) {
    return run->measurement.status == ROW_PENDING;
}

/* A rank that has failed must keep making calls until the others know. */
static inline bool can_call(const variant_run *run) {
    return run->worker->group.ranks.count > 1 ? !run->is_stopped : is_pending(run);
}

/* An implementation's code runs only between these two, which isolate its settings. The second also
 * fails the row if memory was overwritten, merges the ranks' statuses, and returns is_pending. */
void variant_enter(variant_run *run);
bool variant_leave(variant_run *run);

/* Uploads the current inputs and calls `setup`, unless it is set up and may ignore their change. */
void variant_set_up(variant_run *run);
void variant_tear_down(variant_run *run);

/* Has the next setup use that copy of the plugin. Returns false if there is no such copy. */
bool variant_select_copy(variant_run *run, int32_t copy_index);

/* Waits for the device, and fails the row on its error or on `status`, which an implementation's
 * function returned. Ends the worker if it could not continue. */
void variant_wait(variant_run *run, assay_status status);

/* Makes a failed row pending again. */
void variant_clear_failure(variant_run *run);

/* Tears it down if needed, and reports its row. Call it outside variant_enter. */
void variant_finish(variant_run *run);

#endif
