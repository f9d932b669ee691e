/* The host as a device: its memory, its caches and its clock. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include <assay/plugin.h>

typedef struct host_state {
    assay_span eviction_buffer; /* Larger than the caches; allocated when first needed. */
    bool can_flush;
    uint64_t missing_eviction_bytes; /* Non-zero if an eviction has failed since `finish`. */
    int64_t start_ns;                /* Nanoseconds. */
    int64_t stop_ns;
    double clock_overhead; /* The time of an empty sample, in seconds. */
    /* A moving average of the dependency chain that measures the clock rate, and its minimum. */
    double mean_chain_seconds;
    double min_chain_seconds;
} host_state;

extern const assay_device host_devices[];

/* Spans from this size are processed by all threads. */
enum { HOST_PARALLEL_BYTES = 1 << 20 };

void *host_allocate(assay_device_context *context, uint64_t bytes);
void host_release(assay_device_context *context, assay_span memory);
void host_digest(assay_device_context *context, const assay_span *spans, int32_t count,
                 uint64_t *digests);

/* The name of the first processor in a file like /proc/cpuinfo; "CPU" if it has none. */
void host_read_cpu_model(const char *path, char *model, size_t size);

/* Whether the processor can flush a line cheaply. If not, eviction reads the eviction buffer. */
bool host_can_flush(void);
void host_evict(assay_device_context *context, const assay_span *spans, int32_t count,
                bool everything);
double host_measure_bandwidth(assay_device_context *context);
double host_measure_flop_rate(assay_device_context *context, assay_type type);
void host_free_eviction_buffer(assay_device_context *context);

void host_profile(assay_device_context *context, assay_profiler *profiler);

/* Sets the context's resolution and the state's clock_overhead. */
void host_calibrate_clock(assay_device_context *context);
void host_start_clock(assay_device_context *context);
void host_stop_clock(assay_device_context *context);
double host_get_elapsed(assay_device_context *context);
double host_measure_clock_fraction(assay_device_context *context);

#endif
