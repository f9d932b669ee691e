/* A job is one case and the variants to run on it: the unit of work that a worker receives. */
#ifndef MODEL_JOB_H
#define MODEL_JOB_H

#include "model/plugin_manifest.h"

/* Values in the order of their assay_parameter table. */
typedef LIST(assay_value) job_values;

enum { MAX_ELEMENT_TYPES = 16 };

/* A device's measured limits. Each is 0 until a row has measured it. */
typedef struct device_ceilings {
    double bandwidth;                     /* Bytes a second. */
    double flop_rates[MAX_ELEMENT_TYPES]; /* By assay_type. */
} device_ceilings;

/* An implementation with one value for each of its tunables. */
typedef struct job_variant {
    descriptor_reference implementation;
    descriptor_reference device;
    job_values tunables;
    device_ceilings ceilings;
    const char *label; /* The row's name, for external profilers. */
} job_variant;

/* Screening gives a search a rough time from a few calls. Its rows are never reported as ok. */
typedef enum screening_mode {
    SCREENING_OFF,
    SCREENING_QUICK,   /* Only the calls that it times are verified. */
    SCREENING_VERIFIED /* The verifier's rounds come first. */
} screening_mode;

/* Contains no pointers, so it is encoded as bytes. */
typedef struct job_settings {
    bool timed; /* Otherwise the case is only verified. */
    bool keeps_samples;
    bool is_profiling; /* A timed job makes profiled calls instead of taking samples. */
    bool is_pipelined;
    bool cold;
    bool oversubscribe;
    int32_t threads; /* 0 selects the default. */
    int32_t gpu;
    int32_t rank_count; /* The world size that the worker must find; 1 without a group. */
    uint64_t seed;
    double max_time;
    double interval;
    screening_mode screening;
    double best_seconds; /* When screening: the shortest time so far in this case, or INFINITY. */
} job_settings;

typedef struct job {
    descriptor_reference operation;
    descriptor_reference group; /* Its path is NULL for a single process. */
    job_values parameters;
    LIST(job_variant) rows;
    job_settings settings;
    const char *counters; /* The setting; may be NULL. */
    const char *platform; /* The path of the platform to simulate; NULL for real ranks. */
} job;

typedef enum job_phase {
    PHASE_STARTING, /* Loading plugins, joining the group, opening devices. */
    PHASE_PREPARING,
    PHASE_GENERATING,
    PHASE_REFERENCE,
    PHASE_TRANSFERRING, /* Allocating and uploading operands. */
    PHASE_COMPARING,
    PHASE_SETUP, /* This phase and the later ones run an implementation's code. */
    PHASE_CALL,
    PHASE_SAMPLING,
    PHASE_TEARDOWN,
    PHASE_COUNT
} job_phase;

/* The resources that a job used. */
typedef struct job_cost {
    double seconds[PHASE_COUNT];
    double peak_bytes; /* The worker's peak resident memory so far. */
} job_cost;

/* What one rank is executing, for attributing a crash or a timeout. */
typedef struct worker_location {
    int32_t rank;
    int32_t row; /* An index into job.rows; -1 outside any implementation. */
    job_phase phase;
} worker_location;

/* "in setup", "while starting". */
const char *get_phase_description(job_phase phase);

#endif
