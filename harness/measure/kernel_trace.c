#include "measure/kernel_trace.h"

#include "base/utf8.h"

#include <stdlib.h>

static int compare_start_times(const void *first, const void *second) {
    const uint64_t a = ((const assay_kernel_record *)first)->start_ns;
    const uint64_t b = ((const assay_kernel_record *)second)->start_ns;
    return (a > b) - (a < b);
}

/* `records` are sorted by start time. */
static double measure_union_seconds(const assay_kernel_record *records, size_t count) {
    uint64_t total_ns = 0;
    uint64_t covered_until_ns = 0;
    for (const assay_kernel_record *record = records; record < records + count; record++) {
        if (record->end_ns > covered_until_ns) {
            total_ns += record->end_ns -
                        (record->start_ns > covered_until_ns ? record->start_ns : covered_until_ns);
            covered_until_ns = record->end_ns;
        }
    }
    return 1e-9 * (double)total_ns;
}

kernel_trace create_kernel_trace(memory_arena *arena, const assay_kernel_record *records,
                                 size_t count) {
    assay_kernel_record *sorted = arena_allocate(arena, count + 1, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        memcpy(&sorted[i], (const char *)records + i * records->size,
               records->size < sizeof *sorted ? records->size : sizeof *sorted);
    }
    qsort(sorted, count, sizeof *sorted, compare_start_times);
    kernel_trace trace = {.kernels.items = sorted,
                          .busy_seconds = measure_union_seconds(sorted, count)};
    for (size_t i = 0; i < count; i++) {
        if (!sorted[i].name) {
            continue;
        }
        assay_kernel_record *kernel = &sorted[trace.kernels.count++];
        *kernel = sorted[i];
        kernel->name = make_printable(arena, arena_copy_string(arena, kernel->name));
        if (!trace.longest ||
            kernel->end_ns - kernel->start_ns > trace.longest->end_ns - trace.longest->start_ns) {
            trace.longest = kernel;
        }
    }
    trace.kernel_seconds = measure_union_seconds(sorted, trace.kernels.count);
    return trace;
}
