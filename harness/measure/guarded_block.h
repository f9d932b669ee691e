/* Device memory between two guards, which show out-of-bounds writes. */
#ifndef MEASURE_GUARDED_BLOCK_H
#define MEASURE_GUARDED_BLOCK_H

#include "measure/device_handle.h"

enum { GUARD_BYTES = 4096 };
enum { GUARD_BEFORE, GUARD_AFTER, GUARD_COUNT };

/* Queued digests are written into the block, so it must not move. */
typedef struct guarded_block {
    assay_span allocation;
    assay_span data; /* Aligned to 256 bytes. The guards adjoin its two ends. */
    assay_span guards[GUARD_COUNT];
    uint8_t guard_byte;
    uint64_t intact_digests[GUARD_COUNT];
    uint64_t current_digests[GUARD_COUNT];
} guarded_block;

/* Allocates `bytes` of uninitialized data; false if the device is full. While the device
 * quarantines, the data starts at a random offset within a page. */
bool guarded_block_allocate(device_handle *device, guarded_block *block, uint64_t bytes);
void guarded_block_release(device_handle *device, guarded_block *block);

/* Queues writing the guards. It must follow the allocation, and also repairs them. */
void guarded_block_write_guards(device_handle *device, guarded_block *block, uint8_t guard_byte);

/* Queue a check, wait for the device, then ask for the result. `byte_offset` is that of the first
 * overwritten byte from the start of the data, and may be negative. */
void guarded_block_queue_check(device_handle *device, guarded_block *block);
bool guarded_block_find_overwrite(device_handle *device, const guarded_block *block,
                                  int64_t *byte_offset);

#endif
