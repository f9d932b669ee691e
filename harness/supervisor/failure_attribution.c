#include "supervisor/failure_attribution.h"

#include "base/number.h"

#include <math.h>

/* Starting, generating and comparing may take this multiple of a call's timeout. */
static const double harness_timeout_factor = 20;
static const double min_harness_timeout_seconds = 120;

time_limits derive_time_limits(double timeout_seconds) {
    return (time_limits){timeout_seconds, fmax(harness_timeout_factor * timeout_seconds,
                                               min_harness_timeout_seconds)};
}

static double get_time_limit(time_limits limits, job_phase phase) {
    return phase >= PHASE_SETUP ? limits.in_implementation : limits.in_harness;
}

/* When one rank dies the launcher kills the others, so prefer a rank inside an implementation. */
const rank_state *find_dead_rank(const rank_state *ranks, size_t rank_count) {
    const rank_state *dead = NULL;
    for (const rank_state *rank = ranks; rank < ranks + rank_count; rank++) {
        if (rank->is_disconnected &&
            (!dead || (dead->location.row < 0 && rank->location.row >= 0))) {
            dead = rank;
        }
    }
    return dead;
}

const rank_state *find_overdue_rank(const rank_state *ranks, size_t rank_count,
                                    time_limits limits) {
    for (const rank_state *rank = ranks; rank < ranks + rank_count; rank++) {
        if (rank->elapsed_seconds > get_time_limit(limits, rank->location.phase)) {
            return rank;
        }
    }
    return NULL;
}

row_measurement *find_pending_row(const job_rows *rows, int32_t index) {
    const bool exists = index >= 0 && (size_t)index < rows->count;
    return exists && rows->items[index]->status == ROW_PENDING ? rows->items[index] : NULL;
}

void fail_pending_rows(const job_rows *rows, row_reason reason, const char *detail) {
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->items[i]->status == ROW_PENDING) {
            measurement_fail(rows->items[i], reason, "%s", detail);
        }
    }
}

void attribute_launch_failure(const char *launcher_name, const char *cause, const job_rows *rows) {
    memory_arena arena = {0};
    fail_pending_rows(rows, REASON_LAUNCH_FAILED,
                      arena_format(&arena,
                                   "launcher '%s' %s; it must match the MPI library (under Slurm, "
                                   "use launcher = srun --mpi=pmix)",
                                   launcher_name, cause));
    arena_free(&arena);
}

static bool are_all_rows_pending(const job_rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->items[i]->status != ROW_PENDING) {
            return false;
        }
    }
    return true;
}

static const char *describe_failure(memory_arena *arena, const worker_failure *failure) {
    const worker_location location = failure->location;
    const char *phase = get_phase_description(location.phase);
    if (!failure->exit_description) {
        return arena_format(arena, "hung %s (timeout = %s)", phase,
                            format_seconds(get_time_limit(failure->limits, location.phase)).text);
    }
    const char *process =
        failure->launcher_name ? arena_format(arena, "rank %d", location.rank) : "the worker";
    return arena_format(arena, "%s %s %s", process, failure->exit_description, phase);
}

void attribute_failure(const worker_failure *failure, const job_rows *rows) {
    memory_arena arena = {0};
    const row_reason reason = failure->exit_description ? REASON_PROCESS_DIED : REASON_TIMEOUT;
    row_measurement *row = find_pending_row(rows, failure->location.row);
    /* A failure outside any implementation may be the delayed effect of an earlier one, so it
     * counts only in a new worker that has finished no row. */
    const bool is_new_worker = failure->is_first_job && are_all_rows_pending(rows);
    if (row) {
        measurement_fail(row, reason, "%s", describe_failure(&arena, failure));
    } else if (is_new_worker && failure->launcher_name &&
               failure->location.phase == PHASE_STARTING) {
        attribute_launch_failure(failure->launcher_name,
                                 failure->exit_description
                                     ? "started ranks that exited during initialization"
                                     : "started ranks that hung during initialization",
                                 rows);
    } else if (is_new_worker) {
        fail_pending_rows(rows, reason, describe_failure(&arena, failure));
    }
    arena_free(&arena);
}

void attribute_simulation_failure(worker_failure failure, const job_rows *rows) {
    if (failure.exit_description && failure.location.row < 0 &&
        failure.location.phase == PHASE_STARTING) {
        fail_pending_rows(rows, REASON_LAUNCH_FAILED,
                          "the simulator cannot load the platform; its output gives the cause");
    }
    failure.location.row = 0;
    attribute_failure(&failure, rows);
}
