/* Reports a job's progress and results to an observer, and accounts its time by phase. */
#ifndef MEASURE_JOB_REPORTER_H
#define MEASURE_JOB_REPORTER_H

#include "model/job.h"
#include "model/measurement.h"
#include "model/row_attachments.h"

/* Each callback receives `context`. A `row` is an index into job.rows. */
typedef struct job_observer {
    void *context;
    void (*on_location)(void *context, worker_location location);
    void (*on_note)(void *context, metadata_note note);
    /* These four are called on rank 0 only. */
    void (*on_facts)(void *context, const case_facts *facts);
    void (*on_attachments)(void *context, int32_t row, row_attachments *attachments);
    void (*on_row)(void *context, int32_t row, const row_measurement *measurement);
    void (*on_done)(void *context, const job_cost *cost);
    /* The worker cannot continue. Must not return. Row -1 stands for all pending rows. */
    void (*on_abort)(void *context, int32_t row, const row_measurement *measurement);
} job_observer;

typedef struct job_reporter {
    const job_observer *observer;
    const assay_ranks *ranks;
    bool is_sampling; /* While set, every phase of a row is reported as PHASE_SAMPLING. */
    worker_location location;
    double phase_start_time;
    double last_report_time;
    job_cost cost;
} job_reporter;

void report_job_start(job_reporter *reporter);
void report_job_end(job_reporter *reporter);

/* Announces what this rank executes next, which also restarts the timeout. */
void report_phase(job_reporter *reporter, int32_t row, job_phase phase);

void report_facts(const job_reporter *reporter, const case_facts *facts);
void report_row(const job_reporter *reporter, int32_t row, const row_measurement *measurement,
                row_attachments *attachments);

/* Reports the row from this rank and ends the worker, which the supervisor replaces. */
_Noreturn void abort_worker(const job_reporter *reporter, int32_t row,
                            const row_measurement *measurement);

#endif
