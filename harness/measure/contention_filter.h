/* Keeps samples of host calls that were descheduled out of a row's time. */
#ifndef MEASURE_CONTENTION_FILTER_H
#define MEASURE_CONTENTION_FILTER_H

#include "measure/scheduler_monitor.h"

/* Whether a call runs on other threads. It is found out only when one of them has been delayed,
 * since OpenMP's idle threads spin and are delayed too. */
typedef enum thread_usage {
    THREADS_UNKNOWN,
    THREADS_TO_BE_TESTED,
    THREADS_SINGLE,
    THREADS_MULTIPLE
} thread_usage;

/* One variant's. It starts zeroed but for its first two fields. */
typedef struct contention_filter {
    scheduler_monitor *monitor; /* NULL accepts every sample. */
    thread_usage usage;
    bool is_window_exact; /* The delays were last read directly before the call. */
    uint64_t sample_count;
    uint64_t descheduled_count;
    double delay_seconds; /* Of the calling thread, during all repeats. */
} contention_filter;

/* Call these at the two ends of a repeat. */
void contention_begin_repeat(contention_filter *filter);
void contention_end_repeat(contention_filter *filter);

/* Call this last before the clock starts. `typical_seconds` is the expected time of the call. */
void contention_begin_sample(contention_filter *filter, double typical_seconds);

/* Returns `seconds` for an undisturbed sample, the time that it had a core for a descheduled
 * single-threaded call, and INFINITY for a sample to be discarded. */
double contention_filter_sample(contention_filter *filter, double seconds);

/* Whether the cores were contended during `elapsed_seconds` of sampling. */
bool has_contention(const contention_filter *filter, double elapsed_seconds);

#endif
