/* A case's operands on one device. All variants on the device share them. */
#ifndef MEASURE_DEVICE_BUFFERS_H
#define MEASURE_DEVICE_BUFFERS_H

#include "measure/case_problem.h"
#include "measure/guarded_block.h"

typedef struct device_buffer {
    guarded_block block;
    assay_span original;    /* For a buffer that is restored before each call. */
    assay_span expected;    /* For an output, if the device compares. */
    assay_span bounds;      /* The same, for a rounded output. */
    uint64_t generation;    /* Of the uploaded input; 0 if there is none. */
    uint64_t input_digest;  /* Of a read-only input as uploaded. */
    int64_t expected_count; /* Of an ASSAY_DYNAMIC output, for the uploaded inputs. */
    bool is_requested;      /* The current call has obtained that output. */
} device_buffer;

typedef struct device_buffers {
    device_handle *device;
    const case_problem *problem;
    void *args; /* The operation's args, with device addresses. */
    device_buffer buffers[MAX_BUFFERS];
    uint64_t generation;    /* Of the problem when it was last uploaded. */
    uint64_t call_index;    /* Counts the calls of device_buffers_reset. */
    bool has_hidden_memory; /* Some variant keeps memory that the harness cannot see. */
} device_buffers;

/* The device memory that they need. */
double device_buffers_count_bytes(const device_buffers *operands);

/* `operands` must be zeroed but for its first two fields. Returns ASSAY_SKIP if they do not fit. */
assay_status device_buffers_allocate(device_buffers *operands, assay_reason *reason);
void device_buffers_release(device_buffers *operands);

/* Moves the operands to new addresses, if there is memory for that. No variant may be set up. */
void device_buffers_relocate(device_buffers *operands);

/* Uploads whatever has changed since the last upload. Errors are kept for device_finish. */
void device_buffers_upload(device_buffers *operands);

/* Precedes each call. Queues restoring the in-outs and a collective's inputs, and poisoning the
 * outputs. */
void device_buffers_reset(device_buffers *operands);

/* Waits for the device. If a guard or an input was overwritten, repairs it, writes `description`
 * and returns the reason; otherwise returns REASON_NONE. Errors are kept for device_finish. */
row_reason device_buffers_find_overwrite(device_buffers *operands, assay_reason *description);

#endif
