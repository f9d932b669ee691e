/* Keeps one variant's thread settings from affecting another's: OpenMP's control variables, and
 * each OpenMP thread's CPU affinity and floating-point modes. */
#ifndef MEASURE_THREAD_SETTINGS_H
#define MEASURE_THREAD_SETTINGS_H

#include <fenv.h>
#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct openmp_controls {
    int max_threads;
    int is_dynamic;
    int max_active_levels;
    int schedule_chunk;
    omp_sched_t schedule;
} openmp_controls;

/* What one variant has set. Zeroed, it stands for the defaults. */
typedef struct thread_settings {
    bool is_modified;
    openmp_controls controls;
    int32_t thread_count;
    cpu_set_t *affinities; /* By OpenMP thread number. */
} thread_settings;

typedef struct pool_thread {
    pid_t id;
    clockid_t cpu_clock;
    int64_t cpu_ns; /* When the variant was entered. */
    cpu_set_t affinity;
} pool_thread;

/* The defaults, and the OpenMP threads that were last seen. It starts zeroed. */
typedef struct thread_defaults {
    openmp_controls controls;
    cpu_set_t affinity; /* Of the calling thread. */
    femode_t float_modes;
    int32_t max_thread_count;
    pool_thread *pool;
    int32_t pool_size;
} thread_defaults;

/* Takes the calling thread's settings as the defaults, with `thread_count` OpenMP threads. */
void capture_thread_defaults(thread_defaults *defaults, int32_t thread_count,
                             int32_t max_thread_count);
void free_thread_defaults(thread_defaults *defaults);

/* These two bracket a variant's code. The first applies its affinities and control variables. The
 * second saves them and reverts everything; without `checks_pool`, on the calling thread only. */
void restore_thread_settings(thread_defaults *defaults, const thread_settings *settings,
                             bool checks_pool);
void save_thread_settings(thread_defaults *defaults, thread_settings *settings, bool checks_pool);

#endif
