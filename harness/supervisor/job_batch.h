/* One job on the supervisor's side: the pending rows of a case that can share a worker. */
#ifndef SUPERVISOR_JOB_BATCH_H
#define SUPERVISOR_JOB_BATCH_H

#include "supervisor/dispatcher.h"

typedef struct job_batch {
    dispatcher *dispatcher;
    case_record *record;
    memory_arena *arena;
    launch_request launch;
    job job;
    job_rows rows;
    LIST(device_ceilings *) ceilings; /* Of each row's device. */
    pooled_worker *worker;            /* NULL unless the job is running. */
} job_batch;

/* Sends a worker the job for the row at `first_index` and the later rows that can join it. `batch`
 * must be zeroed but for its first three fields. If no worker starts, the rows fail. */
void job_batch_start(job_batch *batch, size_t first_index);

/* Handles the worker's next event, and returns it. */
worker_event job_batch_receive(job_batch *batch);

#endif
