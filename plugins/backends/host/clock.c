#include "host.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { CALIBRATION_SAMPLES = 501, CHAIN_STEPS = 2048, SMOOTHED_PROBES = 512 };

static int64_t read_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Not inlined, so that calibration pays what the harness's calls pay. */
__attribute__((noinline)) void host_start_clock(assay_device_context *context) {
    ((host_state *)context->state)->start_ns = read_nanoseconds();
}

__attribute__((noinline)) void host_stop_clock(assay_device_context *context) {
    ((host_state *)context->state)->stop_ns = read_nanoseconds();
}

double host_get_elapsed(assay_device_context *context) {
    const host_state *host = context->state;
    return 1e-9 * (double)(host->stop_ns - host->start_ns) - host->clock_overhead;
}

static int compare_integers(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Some clocks count nanoseconds in steps of ten or more. Rounding puts readings of one step on two
 * neighbouring values, so the step is the gap beyond those. */
void host_calibrate_clock(assay_device_context *context) {
    host_state *host = context->state;
    int64_t empty[CALIBRATION_SAMPLES];
    for (int32_t i = 0; i < CALIBRATION_SAMPLES; i++) {
        host_start_clock(context);
        host_stop_clock(context);
        empty[i] = host->stop_ns - host->start_ns;
    }
    qsort(empty, CALIBRATION_SAMPLES, sizeof *empty, compare_integers);
    const int64_t median = empty[CALIBRATION_SAMPLES / 2];
    int64_t step = INT64_MAX;
    for (int32_t i = 0; i < CALIBRATION_SAMPLES; i++) {
        const int64_t gap = llabs(empty[i] - median);
        step = gap > 1 && gap < step ? gap : step;
    }
    host->clock_overhead = 1e-9 * (double)median;
    context->resolution = 1e-9 * (double)(step <= median ? step : 1);
    host->min_chain_seconds = INFINITY;
}

/* A chain of dependent multiplications takes a fixed number of cycles. The full rate is the best
 * that this worker has seen sustained, so a brief boost does not make the rest look throttled. */
double host_measure_clock_fraction(assay_device_context *context) {
    host_state *host = context->state;
    host_start_clock(context);
    uint64_t value = (uint64_t)host->start_ns | 1U;
    for (int32_t i = 0; i < CHAIN_STEPS; i++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
    host_stop_clock(context);
    const double seconds = fmax(host_get_elapsed(context), context->resolution);
    const double previous = host->mean_chain_seconds > 0 ? host->mean_chain_seconds : seconds;
    host->mean_chain_seconds =
        previous + (fmin(seconds, 2 * previous) - previous) / SMOOTHED_PROBES;
    host->min_chain_seconds = fmin(host->min_chain_seconds, host->mean_chain_seconds);
    return fmin(host->min_chain_seconds / seconds, 1);
}
