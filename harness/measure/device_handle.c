#include "measure/device_handle.h"

#include "base/number.h"
#include "measure/plugin_services.h"
#include "measure/random.h"

/* Larger allocations span so many pages that their placement averages out. */
enum { MAX_QUARANTINED_BYTES = 2 << 20 };

device_handle *get_device(device_registry *registry, const assay_device *backend, int32_t ordinal,
                          const assay_ranks *ranks) {
    for (size_t i = 0; i < registry->devices.count; i++) {
        if (registry->devices.items[i]->backend == backend) {
            return registry->devices.items[i];
        }
    }
    device_handle *device = arena_allocate(&registry->arena, 1, sizeof *device);
    device->backend = backend;
    device->context =
        (assay_device_context){.size = sizeof(assay_device_context),
                               .state = arena_allocate(&registry->arena, 1, backend->state_size),
                               .ordinal = ordinal,
                               .ranks = ranks,
                               .reason = &device->reason,
                               .services = &plugin_services};
    device->open_status = backend->open(&device->context);
    APPEND(&registry->arena, registry->devices, device);
    return device;
}

void close_devices(device_registry *registry) {
    for (size_t i = 0; i < registry->devices.count; i++) {
        device_handle *device = registry->devices.items[i];
        if (device->open_status == ASSAY_OK && device->backend->close) {
            device->backend->close(&device->context);
        }
    }
    arena_free(&registry->arena);
}

void device_wait(device_handle *device) {
    const assay_status status = device->backend->finish(&device->context);
    device->pending_results = 0;
    device->deferred_status = status > device->deferred_status ? status : device->deferred_status;
}

assay_status device_finish(device_handle *device) {
    device_wait(device);
    const assay_status status = device->deferred_status;
    device->deferred_status = ASSAY_OK;
    return status;
}

static void reserve_results(device_handle *device, int32_t count) {
    if (device->pending_results + count > ASSAY_MOST_DIGESTS) {
        device_wait(device);
    }
    device->pending_results += count;
}

void device_queue_digests(device_handle *device, const assay_span *spans, int32_t count,
                          uint64_t *digests) {
    reserve_results(device, count);
    device->backend->digest(&device->context, spans, count, digests);
}

void device_queue_comparison(device_handle *device, const assay_comparison *comparison,
                             assay_comparison_result *result) {
    reserve_results(device, 2);
    device->backend->compare(&device->context, comparison, result);
}

assay_span device_allocate(device_handle *device, uint64_t bytes) {
    void *start = device->backend->allocate(&device->context, bytes);
    if (!start && device->is_quarantining) {
        device_set_quarantine(device, false);
        start = device->backend->allocate(&device->context, bytes);
    }
    return (assay_span){start, bytes};
}

void device_release(device_handle *device, assay_span memory) {
    if (device->is_quarantining && memory.start && memory.bytes <= MAX_QUARANTINED_BYTES) {
        assay_span *slot = &device->quarantine[device_draw_random(device, QUARANTINE_CAPACITY)];
        const assay_span evicted = *slot;
        *slot = memory;
        memory = evicted;
    }
    if (memory.start) {
        device->backend->release(&device->context, memory);
    }
}

void device_set_quarantine(device_handle *device, bool is_enabled) {
    device->is_quarantining = is_enabled;
    for (size_t i = 0; !is_enabled && i < QUARANTINE_CAPACITY; i++) {
        device_release(device, device->quarantine[i]);
        device->quarantine[i] = (assay_span){0};
    }
}

uint32_t device_draw_random(device_handle *device, uint32_t limit) {
    return get_random_word(0, 0, device->random_index++) % limit;
}

assay_status describe_out_of_memory(device_handle *device, double bytes, const char *qualifier,
                                    assay_reason *reason) {
    return assay_skip(reason, "needs %s%s of %s memory, and %s is free", format_bytes(bytes).text,
                      qualifier, device->backend->name,
                      format_bytes((double)device->backend->bytes_free(&device->context)).text);
}
