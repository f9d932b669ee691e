/* What a worker finds out about one variant in one case. These structs contain no pointers, so they
 * are encoded as bytes. */
#ifndef MODEL_MEASUREMENT_H
#define MODEL_MEASUREMENT_H

#include "model/job.h"
#include "stats/estimate.h"

#include <assay/base.h>

typedef enum row_status {
    ROW_PENDING,
    ROW_OK,
    ROW_WRONG,
    ROW_CRASH,
    ROW_TIMEOUT,
    ROW_ERROR,
    ROW_SKIPPED
} row_status;

/* Why a row is not ok, as X(constant, code, status). The code is stored in the `reason` column. */
#define ROW_REASONS(X)                                                \
    X(REASON_OUTPUT_MISMATCH, "output_mismatch", ROW_WRONG)           \
    X(REASON_OUTPUT_SIZE_MISMATCH, "output_size_mismatch", ROW_WRONG) \
    X(REASON_INPUT_MODIFIED, "input_modified", ROW_WRONG)             \
    X(REASON_OUT_OF_BOUNDS_WRITE, "out_of_bounds_write", ROW_WRONG)   \
    X(REASON_UNORDERED_WORK, "unordered_work", ROW_WRONG)             \
    X(REASON_EARLY_RETURN, "early_return", ROW_WRONG)                 \
    X(REASON_PROCESS_DIED, "process_died", ROW_CRASH)                 \
    X(REASON_FATAL_ERROR, "fatal_error", ROW_CRASH)                   \
    X(REASON_TIMEOUT, "timeout", ROW_TIMEOUT)                         \
    X(REASON_DEADLOCK, "deadlock", ROW_TIMEOUT)                       \
    X(REASON_IMPLEMENTATION_ERROR, "implementation_error", ROW_ERROR) \
    X(REASON_OPERATION_ERROR, "operation_error", ROW_ERROR)           \
    X(REASON_DEVICE_ERROR, "device_error", ROW_ERROR)                 \
    X(REASON_PLUGIN_LOAD_FAILED, "plugin_load_failed", ROW_ERROR)     \
    X(REASON_COMPILE_FAILED, "compile_failed", ROW_ERROR)             \
    X(REASON_LAUNCH_FAILED, "launch_failed", ROW_ERROR)               \
    X(REASON_NO_RESULT, "no_result", ROW_ERROR)                       \
    X(REASON_UNSUPPORTED_CASE, "unsupported_case", ROW_SKIPPED)       \
    X(REASON_UNSUPPORTED_TYPE, "unsupported_type", ROW_SKIPPED)       \
    X(REASON_OPERATION_SKIPPED, "operation_skipped", ROW_SKIPPED)     \
    X(REASON_OUT_OF_MEMORY, "out_of_memory", ROW_SKIPPED)             \
    X(REASON_DEVICE_UNAVAILABLE, "device_unavailable", ROW_SKIPPED)   \
    X(REASON_BACKEND_MISSING, "backend_missing", ROW_SKIPPED)         \
    X(REASON_OVERSUBSCRIBED, "oversubscribed", ROW_SKIPPED)           \
    X(REASON_NEEDS_OWN_PROCESS, "needs_own_process", ROW_SKIPPED)

#define ROW_REASON_CONSTANT(constant, code, status) constant,
typedef enum row_reason { REASON_NONE, ROW_REASONS(ROW_REASON_CONSTANT) REASON_COUNT } row_reason;

/* The detail of REASON_OVERSUBSCRIBED on the host, which the supervisor or a worker may detect. */
#define OVERSUBSCRIBED_FORMAT                                                                      \
    "timing needs one core per thread (ranks=%d, threads=%d, cores=%d); set oversubscribe = true " \
    "to time them anyway"

/* The detail of REASON_LAUNCH_FAILED from a rank whose group has the wrong size. */
#define WORLD_SIZE_FORMAT "the world size is %d, expected ranks=%d"

/* Qualifications of an ok row. They are data; their English is rendered from them. */
enum row_flag {
    FLAG_NOT_CONVERGED = 1 << 0, /* max_time ended before the confidence interval met `interval`. */
    FLAG_THROTTLED = 1 << 1,     /* clock_fraction was below 85%. */
    FLAG_SYNCHRONIZES = 1 << 2,  /* The call waits for the device, so launch latency is timed. */
    FLAG_SETUP_READS_INPUTS = 1 << 3, /* The implementation has ASSAY_SETUP_READS_INPUTS. */
    FLAG_CONTENTION = 1 << 4,   /* Other processes competed for the cores. Descheduled samples were
                                 * discarded; if too few remained, the row has no samples. */
    FLAG_INPUT_REUSE = 1 << 5,  /* It is faster on inputs that it has seen, so only first calls
                                 * on new inputs were timed. */
    FLAG_NOT_CAPTURED = 1 << 6, /* Pipelined calls were launched one by one, not as a graph. */
    FLAG_RESTORES_INPUTS = 1 << 7, /* Pipelined times include restoring the in-outs. */
    FLAG_SIMULATED = 1 << 8 /* The row is from a simulator. Rows of any status have this flag. */
};

/* Times are in seconds. Only an ok row of a timed job has samples. */
typedef struct row_measurement {
    row_status status;
    row_reason reason;
    uint32_t flags;
    assay_reason detail;
    char device[128];
    int32_t thread_count; /* The OpenMP threads in effect; 0 if no worker ran the row. */
    uint64_t verified_calls;
    uint64_t samples;
    estimate median;
    double minimum;
    double p95;
    double empty; /* The time of a call that does nothing; 0 on the host. */
    double setup;
    uint64_t setup_bytes;
    double error_ratio;
    double clock_fraction; /* The clock rate while sampling, over the maximum rate. */
    double peak_bandwidth;
    double peak_flop_rate; /* In the case's floating-point type. */
    device_ceilings ceilings;
} row_measurement;

enum { MAX_FACTS = 16 };

/* What the operation reports about a case. */
typedef struct case_facts {
    double bytes;
    double flops;
    double bus_bytes;
    bool known[MAX_FACTS];
    double values[MAX_FACTS]; /* In the order of the operation's `facts`. */
} case_facts;

const char *get_row_status_name(row_status status);

/* The code of `reason`; "" for REASON_NONE. */
const char *get_row_reason_code(row_reason reason);

/* Sets `reason`, the status that it implies, and the detail, and discards the samples. The
 * arguments may include the old detail. */
__attribute__((format(printf, 3, 4))) void measurement_fail(row_measurement *row, row_reason reason,
                                                            const char *format, ...);

#endif
