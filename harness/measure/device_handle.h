/* The devices that a worker has opened. Each is opened once and stays open. */
#ifndef MEASURE_DEVICE_HANDLE_H
#define MEASURE_DEVICE_HANDLE_H

#include "base/arena.h"

#include <assay/backend.h>

enum { QUARANTINE_CAPACITY = 128 };

typedef struct device_handle {
    const assay_device *backend;
    assay_device_context context;
    assay_status open_status;
    assay_reason reason; /* Why `open` or `finish` failed. */

    int32_t pending_results;      /* Digests and comparisons since the last `finish`. */
    assay_status deferred_status; /* Of a `finish` whose status nobody has received yet. */

    /* Released memory that is kept allocated, so that new allocations get other addresses. */
    bool is_quarantining;
    assay_span quarantine[QUARANTINE_CAPACITY];
    uint64_t random_index;
} device_handle;

/* A zeroed registry is empty. */
typedef struct device_registry {
    memory_arena arena;
    LIST(device_handle *) devices;
} device_registry;

device_handle *get_device(device_registry *registry, const assay_device *backend, int32_t ordinal,
                          const assay_ranks *ranks);
void close_devices(device_registry *registry);

/* Waits for all work, and returns the first error since the last call. */
assay_status device_finish(device_handle *device);

/* Waits for all work, and keeps any error for device_finish. */
void device_wait(device_handle *device);

/* The destinations of these two are written by the next device_finish or device_wait at the latest,
 * and must exist until then. */
void device_queue_digests(device_handle *device, const assay_span *spans, int32_t count,
                          uint64_t *digests);
void device_queue_comparison(device_handle *device, const assay_comparison *comparison,
                             assay_comparison_result *result);

/* `start` is NULL if the device is full. */
assay_span device_allocate(device_handle *device, uint64_t bytes);
void device_release(device_handle *device, assay_span memory);

/* Turning the quarantine off frees its contents. */
void device_set_quarantine(device_handle *device, bool is_enabled);

/* A pseudo-random number below `limit`, for varying the placement of memory. */
uint32_t device_draw_random(device_handle *device, uint32_t limit);

/* Writes "needs `bytes` of NAME memory, and so much is free", and returns ASSAY_SKIP. */
assay_status describe_out_of_memory(device_handle *device, double bytes, const char *qualifier,
                                    assay_reason *reason);

#endif
