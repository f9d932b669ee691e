/* Decides which rank failed, and which rows a worker's death or timeout is charged to. These
 * functions do no I/O. */
#ifndef SUPERVISOR_FAILURE_ATTRIBUTION_H
#define SUPERVISOR_FAILURE_ATTRIBUTION_H

#include "model/job.h"
#include "model/measurement.h"

typedef struct rank_state {
    worker_location location;
    double elapsed_seconds; /* Since it reported that location, without time spent suspended. */
    bool is_disconnected;
} rank_state;

/* The seconds that a rank may stay at one location. */
typedef struct time_limits {
    double in_implementation;
    double in_harness;
} time_limits;

/* The limits that follow from the `timeout` setting. */
time_limits derive_time_limits(double timeout_seconds);

/* The rank that most likely died first, or NULL if all are connected. */
const rank_state *find_dead_rank(const rank_state *ranks, size_t rank_count);

/* A rank that has exceeded its limit, or NULL. */
const rank_state *find_overdue_rank(const rank_state *ranks, size_t rank_count, time_limits limits);

typedef struct worker_failure {
    worker_location location;
    const char *exit_description; /* From describe_exit_status; NULL for a timeout. */
    time_limits limits;
    const char *launcher_name; /* NULL for a single process. */
    bool is_first_job;
} worker_failure;

/* The rows of one job, in its order. */
typedef LIST(row_measurement *) job_rows;

/* The row at `index`, or NULL if there is none or it already has a status. */
row_measurement *find_pending_row(const job_rows *rows, int32_t index);

void fail_pending_rows(const job_rows *rows, row_reason reason, const char *detail);

/* Fails the rows that `failure` is charged to. The others stay pending, for a new worker. */
void attribute_failure(const worker_failure *failure, const job_rows *rows);

/* The same for a simulation, whose worker has only one row. */
void attribute_simulation_failure(worker_failure failure, const job_rows *rows);

/* Fails all pending rows with REASON_LAUNCH_FAILED. `cause` follows "launcher 'NAME' ". */
void attribute_launch_failure(const char *launcher_name, const char *cause, const job_rows *rows);

#endif
