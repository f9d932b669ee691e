/* Obtains a result for every row of a case, whatever happens to the workers. */
#ifndef SUPERVISOR_DISPATCHER_H
#define SUPERVISOR_DISPATCHER_H

#include "model/row_attachments.h"
#include "plan/benchmark_plan.h"
#include "supervisor/worker_pool.h"

typedef struct case_record {
    const planned_benchmark *benchmark;
    const assay_value *values; /* One for each axis. */
    case_facts facts;
    row_measurement *rows;        /* One for each variant. */
    row_attachments *attachments; /* The same. */
    bool is_profiling;            /* The rows are to be profiled instead of timed. */
} case_record;

typedef struct dispatcher {
    worker_pool *pool;
    const plugin_catalog *catalog;
    bool timed;
    bool keeps_samples;
    device_ceilings *ceilings;   /* One for each of the catalog's devices. */
    void (*on_idle)(void *data); /* Called at least every WORKER_POLL_MILLISECONDS during a job. */
    void *data;
    job_cost cost; /* The total of all jobs so far. */
} dispatcher;

/* With a pending row for each of the benchmark's variants. */
case_record create_case_record(memory_arena *arena, const planned_benchmark *benchmark,
                               const assay_value *values);

/* Gives each pending row of `record` a status. Returns false after an interrupt signal. */
bool dispatch_case(dispatcher *self, case_record *record, memory_arena *arena);

#endif
