/* What a worker keeps from one job to the next. */
#ifndef MEASURE_WORKER_CONTEXT_H
#define MEASURE_WORKER_CONTEXT_H

#include "measure/device_handle.h"
#include "measure/host_memory.h"
#include "measure/job_reporter.h"
#include "measure/plugin_loader.h"
#include "measure/rank_group.h"
#include "measure/scheduler_monitor.h"
#include "measure/thread_settings.h"

typedef struct worker_context {
    rank_group group;
    job_reporter reporter;
    plugin_loader loader;
    device_registry devices;
    host_slab slab;
    thread_defaults threads;
    scheduler_monitor scheduler;
    int32_t max_thread_count;
    bool is_in_process;         /* A debugger may be attached, so code is not copied. */
    uint64_t timed_input_count; /* Never reset, so that no two cases share timed inputs. */
    LIST(const assay_implementation *) warmed_up; /* In the loader's arena. */
} worker_context;

/* `observer` must outlive the context. */
worker_context *create_worker_context(const job_observer *observer, bool is_in_process);
void destroy_worker_context(worker_context *worker);

#endif
