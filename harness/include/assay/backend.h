/* Backends. A device owns memory, a clock and a cache; a group makes several processes act as one.
 * Neither knows anything of operations. Most plugins need nothing from this header. */
#ifndef ASSAY_BACKEND_H
#define ASSAY_BACKEND_H

#include <assay/element.h>

/* A range of device memory. */
typedef struct assay_span {
    void *start;
    uint64_t bytes;
} assay_span;

/* The maximum number of digests pending between two calls of `finish`. A comparison counts as two.
 */
enum { ASSAY_MOST_DIGESTS = 128 };

/* An output to compare with the reference. The pointers are in the memory of whoever compares. */
typedef struct assay_comparison {
    uint32_t size;
    assay_type type;
    int64_t count;
    const void *actual;
    const void *expected;
    const void *bounds; /* The error allowed in each element, of the same type; NULL for none. */
    bool by_value;      /* Elements are compared with assay_match_value; otherwise bit for bit. */
} assay_comparison;

typedef struct assay_comparison_result {
    uint64_t mismatch_count; /* Only its difference from zero matters. */
    double worst_error_ratio;
} assay_comparison_result;

/* Whether `actual` is within `bound` of `expected`. An expected NaN matches any NaN, and no bound
 * admits another NaN or infinity. Raises `worst_error_ratio` to a match's error over its bound. */
ASSAY_HOST_DEVICE static inline bool assay_match_value(double expected, double actual, double bound,
                                                       double *worst_error_ratio) {
    const double error = __builtin_fabs(actual - expected);
    if (error <= bound && error < __builtin_huge_val()) {
        if (error > *worst_error_ratio * bound) {
            *worst_error_ratio = error / bound;
        }
        return true;
    }
    return actual == expected || (__builtin_isnan(actual) && __builtin_isnan(expected));
}

/* Space for the settings of a device that an implementation can change. */
typedef struct assay_device_settings {
    uint64_t words[32];
} assay_device_settings;

/* A kernel, or a copy or fill, that a profiled call has executed. */
typedef struct assay_kernel_record {
    uint32_t size;
    const char *name; /* NULL for a copy or fill, which has only the two times. */
    uint64_t start_ns;
    uint64_t end_ns;
    int32_t grid[3];
    int32_t block[3];
    uint32_t registers;    /* Per thread. */
    uint32_t local_bytes;  /* Per thread: register spills and stack. */
    uint32_t shared_bytes; /* Per block, static and dynamic. */
    double occupancy;      /* Resident over maximum warps of an SM, in theory; 0 if unknown. */
} assay_kernel_record;

/* The harness's side of profiling one row. */
typedef struct assay_profiler assay_profiler;
struct assay_profiler {
    uint32_t size;
    const char *const *counters; /* The config's `counters`. */
    int32_t counter_count;
    int32_t repeat_count; /* The calls that a noisy value can afford. */

    /* Prepares the operands and the caches as for a timed call, and waits for the device. Then
     * calls `begin`, the implementation and `end`, and verifies the outputs. Returns false if the
     * row has failed; it then calls both functions or neither. */
    bool (*make_call)(assay_profiler *profiler, void (*begin)(void *data), void (*end)(void *data),
                      void *data);
    /* A column that is reported several times gets the median. */
    void (*report_value)(assay_profiler *profiler, const char *column, double value);
    /* All that one call has executed, in any order. */
    void (*report_trace)(assay_profiler *profiler, const assay_kernel_record *records,
                         int32_t count);
    /* Says which columns stay empty, and why. Equal messages are printed once in a run. */
    void (*warn)(assay_profiler *profiler, const char *message);
};

/* An open device. */
typedef struct assay_device_context {
    uint32_t size;
    void *state;     /* `state_size` zeroed bytes. */
    int32_t ordinal; /* The config's `gpu`. */
    const assay_ranks *ranks;
    assay_reason *reason;
    const assay_services *services;

    /* Set by `open`. */
    char model[128];        /* For the CSV's `device`. */
    void *stream;           /* Handed to implementations. */
    bool is_host;           /* Its memory is the host's, and calls finish before they return. */
    int32_t capacity;       /* Ranks of one node that can be timed without sharing hardware. */
    double resolution;      /* Seconds in one step of its clock. */
    double shortest_sample; /* Unused: every call is timed alone. */

    /* Optional: non-zero and unique to the hardware, among all nodes. Ranks with distinct values
     * can be timed whatever the `capacity`, as when each sees only its own GPU. */
    uint64_t hardware_id;
} assay_device_context;

/* The descriptor of a device. Functions without a result queue their work in order; an error in
 * any of them is kept for `finish`. Write it with ASSAY_DEVICE. */
typedef struct assay_device {
    uint32_t size;
    const char *name;
    uint32_t state_size;

    /* Gives ASSAY_SKIP, with the reason, where this machine has no such device. */
    assay_status (*open)(assay_device_context *context);
    /* Optional. */
    void (*close)(assay_device_context *context);
    /* Waits for all work on the device, on any queue, and reports the first error. */
    assay_status (*finish)(assay_device_context *context);

    /* Bytes that `allocate` can still give. */
    uint64_t (*bytes_free)(assay_device_context *context);
    /* Memory aligned to 256 bytes, or NULL. */
    void *(*allocate)(assay_device_context *context, uint64_t bytes);
    /* Frees what `allocate` gave, after the queued work. */
    void (*release)(assay_device_context *context, assay_span memory);
    /* Copies from the host, and has done so on return. */
    void (*upload)(assay_device_context *context, assay_span to, const void *from);
    /* Copies to the host, and has done so on return. */
    void (*download)(assay_device_context *context, void *to, assay_span from);
    /* Copies within the device. */
    void (*copy)(assay_device_context *context, assay_span to, const void *from);
    /* Sets every byte. */
    void (*fill)(assay_device_context *context, assay_span to, uint8_t byte);
    /* Hashes each span into `digests`, which are valid after the next `finish`. */
    void (*digest)(assay_device_context *context, const assay_span *spans, int32_t count,
                   uint64_t *digests);
    /* Evicts the spans from the caches; with `everything`, all other memory too. If that is not
     * possible, the next `finish` must return ASSAY_SKIP. */
    void (*evict)(assay_device_context *context, const assay_span *spans, int32_t count,
                  bool everything);

    /* Optional, as a pair. `hold` stalls the queue, so that the host's delay in filling it is not
     * timed. The stall ends by itself after `limit` seconds, so a call that waits cannot deadlock.
     * `resume` ends it after `linger` seconds, and returns false if it had ended already. */
    void (*hold)(assay_device_context *context, double limit);
    bool (*resume)(assay_device_context *context, double linger);

    /* Mark the two ends of a sample. */
    void (*start)(assay_device_context *context);
    void (*stop)(assay_device_context *context);
    /* Waits for `stop` and gives the seconds since `start`. */
    double (*elapsed)(assay_device_context *context);
    /* The clock rate during or just after the last sample, as a share of the full rate. */
    double (*clock_share)(assay_device_context *context);
    /* Measures the bytes a second at which memory can be read; 0 if it cannot. */
    double (*bandwidth)(assay_device_context *context);
    /* Optional, where a call has a fixed cost that its samples include: queues one that does
     * nothing. */
    void (*call_nothing)(assay_device_context *context);

    /* Optional; without it outputs are downloaded. `result` is valid after the next `finish`. */
    void (*compare)(assay_device_context *context, const assay_comparison *comparison,
                    assay_comparison_result *result);

    /* Optional, as a pair, where an implementation can change settings that would affect the next
     * one, such as a cache's policy. `save_settings` stores them, reverts them and their effects,
     * and returns whether they differed from the defaults. The device is idle. */
    bool (*save_settings)(assay_device_context *context, assay_device_settings *settings);
    void (*restore_settings)(assay_device_context *context, const assay_device_settings *settings);

    /* Optional. Measures the floating-point operations a second that are possible in `type`, within
     * a few milliseconds; 0 if it cannot. */
    double (*measure_flop_rate)(assay_device_context *context, assay_type type);

    /* Optional, as a pair. They name a range of the host's timeline for an external profiler, and
     * queue nothing. */
    void (*push_range)(assay_device_context *context, const char *name);
    void (*pop_range)(assay_device_context *context);

    /* Optional. Collects the columns of --profile, with as many calls as that takes. */
    void (*profile)(assay_device_context *context, assay_profiler *profiler);

    /* Optional, all or none. Work that is queued between the first two is recorded as a graph, and
     * not executed. `end_capture` returns false, and leaves no error, if that was not possible.
     * `launch_graph` queues the last graph, at most once. */
    void (*begin_capture)(assay_device_context *context);
    bool (*end_capture)(assay_device_context *context);
    void (*launch_graph)(assay_device_context *context);
} assay_device;

/* A row of a device table. */
#define ASSAY_DEVICE(...) \
    { .size = sizeof(assay_device), __VA_ARGS__ }

/* The descriptor of a group. Workers are started as `LAUNCHER -n RANKS assay ...`, and every rank
 * calls each function at the same point. Write it with ASSAY_GROUP. */
typedef struct assay_group {
    uint32_t size;
    const char *name;
    uint32_t state_size; /* Zeroed bytes behind `state`. */

    /* "NAME=value NAME=value" for the launcher, each unless the user has set it: always, when all
     * ranks are on this machine, and when they are also more than its cores. */
    const char *environment;
    const char *local_environment;
    const char *crowded_environment;

    /* Joins the group and fills in `ranks`. */
    assay_status (*open)(void *state, assay_ranks *ranks, assay_reason *reason);
    /* Leaves it. */
    void (*close)(void *state);
    /* Replaces each value by its greatest over all ranks. */
    void (*maximum)(void *state, double *values, int32_t count);
    /* Gives every rank the root's bytes. */
    void (*broadcast)(void *state, void *data, int32_t bytes, int32_t root);
    /* Returns on all ranks at the same instant. */
    void (*start_together)(void *state);

    /* For a simulator, whose ranks are coroutines of one process and need no launcher. `simulate`
     * calls `run_rank` on each rank of the platform in that file. It returns when no rank can
     * continue, or with ASSAY_SKIP if the platform is too small. */
    assay_status (*simulate)(const char *platform, int32_t rank_count, void (*run_rank)(void *data),
                             void *data, assay_reason *reason);
    int32_t (*get_running_rank)(void);
    void (*delay_rank)(double seconds); /* Suspends the running rank in simulated time. */

    /* Optional variables for the launcher: when the group binds the ranks itself, and in a Slurm
     * allocation. */
    const char *unbound_environment;
    const char *slurm_environment;

    /* Optional defaults of the `launcher` setting: the path of the library's own program, and an
     * srun command line. */
    const char *launcher;
    const char *slurm_launcher;
} assay_group;

/* A row of a group table. */
#define ASSAY_GROUP(...) \
    { .size = sizeof(assay_group), __VA_ARGS__ }

#endif
