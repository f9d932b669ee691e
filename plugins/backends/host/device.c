#include "host.h"

#include <stdlib.h>

static assay_status open_host(assay_device_context *context) {
    ((host_state *)context->state)->can_flush = host_can_flush();
    host_read_cpu_model("/proc/cpuinfo", context->model, sizeof context->model);
    context->services->note("cpu", context->model);
    context->is_host = true;
    context->capacity = context->ranks->local_cores;
    host_calibrate_clock(context);
    return ASSAY_OK;
}

static assay_status finish_work(assay_device_context *context) {
    host_state *host = context->state;
    const uint64_t missing_bytes = host->missing_eviction_bytes;
    host->missing_eviction_bytes = 0;
    if (missing_bytes == 0) {
        return ASSAY_OK;
    }
    return assay_skip(
        context->reason,
        "cache = cold needs %llu MiB of host memory to evict the caches, which is not free",
        (unsigned long long)missing_bytes >> 20U);
}

static uint64_t get_free_bytes(assay_device_context *context) {
    return context->services->host_bytes_free();
}

static void copy_to_span(assay_device_context *context, assay_span to, const void *from) {
    context->services->copy_bytes(to.start, from, to.bytes);
}

static void copy_from_span(assay_device_context *context, void *to, assay_span from) {
    context->services->copy_bytes(to, from.start, from.bytes);
}

static void fill_span(assay_device_context *context, assay_span to, uint8_t byte) {
    context->services->set_bytes(to.start, byte, to.bytes);
}

const assay_device host_devices[] = {
    ASSAY_DEVICE(.name = "host", .state_size = sizeof(host_state), .open = open_host,
                 .close = host_free_eviction_buffer, .finish = finish_work,
                 .bytes_free = get_free_bytes, .allocate = host_allocate, .release = host_release,
                 .upload = copy_to_span, .download = copy_from_span, .copy = copy_to_span,
                 .fill = fill_span, .digest = host_digest, .evict = host_evict,
                 .start = host_start_clock, .stop = host_stop_clock, .elapsed = host_get_elapsed,
                 .clock_share = host_measure_clock_fraction, .bandwidth = host_measure_bandwidth,
                 .measure_flop_rate = host_measure_flop_rate, .profile = host_profile),
    ASSAY_END};
