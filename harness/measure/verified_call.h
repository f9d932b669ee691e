/* One call of an implementation. An implementation cannot tell which calls are timed: before each,
 * outputs are poisoned and in-outs restored, and after each the outputs are compared. */
#ifndef MEASURE_VERIFIED_CALL_H
#define MEASURE_VERIFIED_CALL_H

#include "measure/contention_filter.h"
#include "measure/variant_run.h"

/* Replaces one call of the implementation's `run` by something that has the same outputs. */
typedef struct call_hooks {
    void *data;
    void (*prepare)(void *data);     /* Optional. The variant is set up, and the device is idle. */
    void (*after_reset)(void *data); /* Optional. Queues work after the outputs are poisoned. */
    assay_status (*run)(void *data);
} call_hooks;

/* How a call is timed. */
typedef struct sample_options {
    bool is_cold;
    bool synchronizes; /* The call waits for the device, so the queue cannot be held through it. */
    double typical_seconds;
    contention_filter *contention;
    const call_hooks *hooks; /* May be NULL. */
} sample_options;

/* These two call variant_set_up first, and fail the row on this rank only. The first updates the
 * variant's min_call_seconds. The second returns the call's time, or INFINITY if it was disturbed
 * or not made. */
void make_checked_call(variant_run *run);
double make_timed_call(variant_run *run, const sample_options *options);

/* Like make_timed_call, but the device is idle when `hooks->run` begins, and no time is taken. */
void make_profiled_call(variant_run *run, bool is_cold, const call_hooks *hooks);

/* A checked call that all ranks start together, and its time on this rank. It is for a simulated
 * clock, which the harness's work does not advance. */
double make_simultaneous_call(variant_run *run);

/* Warms the caches with a call on the inputs that the device already has. It is the only call that
 * is not compared, since comparing would undo that. */
void make_warming_call(variant_run *run);

/* The time of a call that does nothing, or 0 if the device has no such call. */
double time_empty_call(device_handle *device);

#endif
