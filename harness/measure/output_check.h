/* Compares the outputs of one call with the reference, and checks that they were complete when the
 * clock stopped. */
#ifndef MEASURE_OUTPUT_CHECK_H
#define MEASURE_OUTPUT_CHECK_H

#include "measure/device_buffers.h"

/* Words of each host output that are read at once when a call returns. */
enum { SNAPSHOT_WORDS = 32 };

typedef struct output_check {
    const device_buffers *operands;
    assay_comparison_result results[MAX_BUFFERS];
    /* A digest of each output as it was when the call ended. */
    uint64_t digests[MAX_BUFFERS];
} output_check;

/* Call this directly after the clock has stopped. It only queues work on an asynchronous device. */
void output_check_begin(output_check *check, const device_buffers *operands);

/* Call this once the device is idle. Updates the row's error_ratio, and fails it if it is wrong. */
void output_check_finish(const output_check *check, row_measurement *measurement);

/* The detail of REASON_UNORDERED_WORK on that device. */
const char *describe_unordered_work(const device_handle *device);

#endif
