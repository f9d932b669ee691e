#include "measure/contention_filter.h"

#include <math.h>

/* Below this, a delay is the latency of waking a thread, which is part of a call's time. */
static const double min_delay_seconds = 300e-6;
static const double min_delay_fraction = 0.02;

/* Reading the delays disturbs the caches, so shorter calls use the reading of their repeat. */
static const double min_exact_window_seconds = 100e-6;

static scheduling_delay read_delay(contention_filter *filter) {
    const scheduling_delay delay = read_scheduling_delay(filter->monitor);
    filter->delay_seconds += delay.own_seconds;
    return delay;
}

void contention_begin_repeat(contention_filter *filter) {
    if (filter->monitor) {
        read_scheduling_delay(filter->monitor);
    }
}

void contention_end_repeat(contention_filter *filter) {
    if (filter->monitor) {
        read_delay(filter);
    }
}

void contention_begin_sample(contention_filter *filter, double typical_seconds) {
    filter->is_window_exact = filter->monitor && typical_seconds >= min_exact_window_seconds;
    if (filter->is_window_exact) {
        read_delay(filter);
    }
    if (filter->usage == THREADS_TO_BE_TESTED) {
        wait_for_idle_threads(filter->monitor);
    }
}

double contention_filter_sample(contention_filter *filter, double seconds) {
    filter->sample_count++;
    if (filter->usage == THREADS_TO_BE_TESTED) {
        filter->usage = read_delay(filter).have_others_run ? THREADS_MULTIPLE : THREADS_SINGLE;
        return INFINITY;
    }
    if (!filter->monitor || seconds < min_delay_seconds) {
        return seconds;
    }
    const scheduling_delay delay = read_delay(filter);
    const bool is_single = filter->usage == THREADS_SINGLE;
    if (fmax(delay.own_seconds, is_single ? 0 : delay.other_seconds) <
        fmax(min_delay_seconds, min_delay_fraction * seconds)) {
        return seconds;
    }
    filter->descheduled_count++;
    if (filter->usage == THREADS_UNKNOWN && filter->is_window_exact &&
        filter->descheduled_count > 1) {
        filter->usage = THREADS_TO_BE_TESTED;
    }
    /* Short calls have enough undisturbed samples, and the subtraction would be too coarse. */
    const double running_seconds = seconds - delay.own_seconds;
    return is_single && filter->is_window_exact && running_seconds > 3 * min_delay_seconds
               ? running_seconds
               : INFINITY;
}

bool has_contention(const contention_filter *filter, double elapsed_seconds) {
    return (filter->descheduled_count > 1 &&
            filter->descheduled_count > filter->sample_count / 10) ||
           filter->delay_seconds > fmax(0.2 * elapsed_seconds, 2e-3);
}
