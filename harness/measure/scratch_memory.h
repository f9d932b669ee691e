/* The memory that one setup takes from assay_allocate: poisoned, and between guards. */
#ifndef MEASURE_SCRATCH_MEMORY_H
#define MEASURE_SCRATCH_MEMORY_H

#include "measure/guarded_block.h"

typedef struct scratch_block {
    guarded_block block;
    size_t temporary_number; /* From 1, in the order of a call's requests; 0 if not temporary. */
    struct scratch_block *next;
} scratch_block;

/* Empty if zeroed but for `device`. */
typedef struct scratch_memory {
    device_handle *device;
    scratch_block *blocks;
    bool has_failed;          /* An allocation did not fit. */
    double poisoning_seconds; /* The harness's share of the time spent in allocations. */
    assay_reason overwrite;   /* The first out-of-bounds write that was found, or "". */
    uint64_t call_index;      /* Of the last call that requested temporary memory. */
    size_t temporary_count;   /* That call's requests so far. */
} scratch_memory;

/* NULL if the device is full. */
void *scratch_allocate(scratch_memory *scratch, uint64_t bytes);

/* The same for the next request of call `call_index`, reusing the memory of earlier calls. */
void *scratch_allocate_temporary(scratch_memory *scratch, uint64_t call_index, uint64_t bytes);

/* Checks the guards of the allocation at `data`, and frees it. */
void scratch_release(scratch_memory *scratch, const void *data);

/* Frees everything, without checking it. */
void scratch_release_all(scratch_memory *scratch);

uint64_t scratch_count_bytes(const scratch_memory *scratch);

/* Queue a check, wait for the device, then collect the result into `overwrite`. */
void scratch_queue_check(const scratch_memory *scratch);
void scratch_collect_check(scratch_memory *scratch);

#endif
