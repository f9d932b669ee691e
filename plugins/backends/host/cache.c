/* A cold cache on the host. Flushing the operands' own lines costs in proportion to their size,
 * where reading through a large buffer costs milliseconds for every sample. */
#include "host.h"

#include <math.h>
#include <stdlib.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

enum { LINE_BYTES = 64, CHUNK_BYTES = 64 << 10, BANDWIDTH_PASSES = 3 };

/* The eviction buffer is a multiple of the caches, within these limits. A processor may have one L3
 * for every few cores, which cache_bytes_per_core allows for. */
static const double cache_bytes_per_core = 8 << 20;
static const double eviction_factor = 3;
static const double min_eviction_bytes = 128 << 20;
static const double max_eviction_bytes = 1 << 30;

#if defined(__x86_64__)
bool host_can_flush(void) {
    unsigned words[4] = {0};
    return __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) &&
           words[1] & bit_CLFLUSHOPT;
}

__attribute__((target("clflushopt"))) static void flush_lines(char *start, uint64_t bytes) {
    for (uint64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
        _mm_clflushopt(start + offset);
    }
    _mm_mfence();
}
#elif defined(__aarch64__)
bool host_can_flush(void) {
    return true;
}

/* Linux lets user code clean and invalidate by address. CTR_EL0 has the smallest line size. */
static void flush_lines(char *start, uint64_t bytes) {
    uint64_t cache_type = 0;
    __asm__("mrs %0, ctr_el0" : "=r"(cache_type));
    const uint64_t line_bytes = UINT64_C(4) << (cache_type >> 16U & 15U);
    for (uint64_t offset = 0; offset < bytes; offset += line_bytes) {
        __asm__ volatile("dc civac, %0" ::"r"(start + offset) : "memory");
    }
    __asm__ volatile("dsb ish" ::: "memory");
}
#else
bool host_can_flush(void) {
    return false;
}

static void flush_lines(char *start, uint64_t bytes) {
    (void)start;
    (void)bytes;
}
#endif

static void flush_span(assay_span span) {
    if (span.bytes < HOST_PARALLEL_BYTES) {
        flush_lines(span.start, span.bytes);
        return;
    }
#pragma omp parallel for schedule(static)
    for (uint64_t offset = 0; offset < span.bytes; offset += CHUNK_BYTES) {
        flush_lines((char *)span.start + offset,
                    span.bytes - offset < CHUNK_BYTES ? span.bytes - offset : CHUNK_BYTES);
    }
}

static double read_l3_bytes(void) {
    char kibibytes[32] = "";
    FILE *size = fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "r");
    if (!size) {
        return 0;
    }
    const bool has_read = fgets(kibibytes, sizeof kibibytes, size);
    fclose(size);
    return has_read ? 1024 * strtod(kibibytes, NULL) : 0;
}

void host_free_eviction_buffer(assay_device_context *context) {
    host_state *host = context->state;
    if (host->eviction_buffer.start) {
        host_release(context, host->eviction_buffer);
    }
    host->eviction_buffer = (assay_span){0};
}

static uint64_t count_eviction_bytes(const assay_device_context *context) {
    const double cache_bytes = read_l3_bytes() + cache_bytes_per_core * context->capacity;
    return (uint64_t)fmin(fmax(eviction_factor * cache_bytes, min_eviction_bytes),
                          max_eviction_bytes);
}

/* Empty if there is no memory for it. */
static assay_span get_eviction_buffer(assay_device_context *context) {
    host_state *host = context->state;
    if (!host->eviction_buffer.start) {
        const uint64_t bytes = count_eviction_bytes(context);
        void *start = host_allocate(context, bytes);
        if (start) {
            host->eviction_buffer = (assay_span){start, bytes};
            context->services->set_bytes(start, 1, bytes);
        }
    }
    return host->eviction_buffer;
}

/* One word of each line. A thread reads several streams at once, which keeps more lines in flight
 * than the prefetcher does for one. */
static void read_all_lines(assay_span span) {
    enum { STREAMS = 8 };
    const volatile char *bytes = span.start;
    const uint64_t part =
        span.bytes / STREAMS / LINE_BYTES * LINE_BYTES - (span.bytes ? 9 * LINE_BYTES : 0);
#pragma omp parallel for schedule(static)
    for (uint64_t offset = 0; offset < part; offset += LINE_BYTES) {
        for (uint64_t stream = 0; stream < STREAMS; stream++) {
            (void)bytes[stream * part + offset];
        }
    }
}

void host_evict(assay_device_context *context, const assay_span *spans, int32_t count,
                bool everything) {
    host_state *host = context->state;
    if (everything || !host->can_flush) {
        const assay_span buffer = get_eviction_buffer(context);
        read_all_lines(buffer);
        host->missing_eviction_bytes = buffer.start ? 0 : count_eviction_bytes(context);
    }
    for (int32_t i = 0; host->can_flush && i < count; i++) {
        flush_span(spans[i]);
    }
}

double host_measure_bandwidth(assay_device_context *context) {
    const assay_span eviction_buffer = get_eviction_buffer(context);
    double min_seconds = INFINITY;
    for (int32_t pass = 0; pass < BANDWIDTH_PASSES; pass++) {
        host_start_clock(context);
        read_all_lines(eviction_buffer);
        host_stop_clock(context);
        min_seconds = fmin(min_seconds, host_get_elapsed(context));
    }
    host_free_eviction_buffer(context);
    return eviction_buffer.bytes > 0 ? (double)eviction_buffer.bytes / min_seconds : 0;
}
