/* --profile on the host. Each event gets calls of its own, so that none is multiplexed. */
#include "host.h"
#include "perf_events.h"

#include <math.h>
#include <sys/resource.h>

typedef struct usage_window {
    struct rusage before;
    struct rusage after;
} usage_window;

static void begin_usage(void *data) {
    getrusage(RUSAGE_SELF, &((usage_window *)data)->before);
}

static void end_usage(void *data) {
    getrusage(RUSAGE_SELF, &((usage_window *)data)->after);
}

static void count_resource_usage(assay_profiler *profiler) {
    usage_window window;
    const struct rusage *before = &window.before;
    const struct rusage *after = &window.after;
    for (int32_t i = 0; i < profiler->repeat_count &&
                        profiler->make_call(profiler, begin_usage, end_usage, &window);
         i++) {
        profiler->report_value(
            profiler, "page_faults",
            (double)(after->ru_minflt + after->ru_majflt - before->ru_minflt - before->ru_majflt));
        profiler->report_value(
            profiler, "context_switches",
            (double)(after->ru_nvcsw + after->ru_nivcsw - before->ru_nvcsw - before->ru_nivcsw));
    }
}

typedef struct event_window {
    perf_counter counter;
    double count;
} event_window;

static void begin_event(void *data) {
    event_window *window = data;
    window->count = -perf_counter_read(&window->counter);
}

static void end_event(void *data) {
    event_window *window = data;
    window->count += perf_counter_read(&window->counter);
}

/* Returns NULL, or why the column stays empty. */
static const char *count_event(assay_profiler *profiler, const char *event, const char *column) {
    event_window window = {0};
    const char *cause = perf_counter_open(&window.counter, event);
    for (int32_t i = 0; !cause && i < profiler->repeat_count &&
                        profiler->make_call(profiler, begin_event, end_event, &window);
         i++) {
        profiler->report_value(profiler, column, window.count);
        cause = i == 0 && isnan(window.count)
                    ? "the hardware counter was not available throughout the call"
                    : NULL;
    }
    perf_counter_close(&window.counter);
    return cause;
}

/* Consecutive columns that stay empty for one cause share a message. */
typedef struct pending_warning {
    const char *cause;
    char columns[512];
} pending_warning;

static void flush_warning(assay_profiler *profiler, pending_warning *warning) {
    if (warning->cause) {
        assay_reason message;
        assay_explain(&message, ASSAY_OK, "no %s on the host: %s", warning->columns,
                      warning->cause);
        profiler->warn(profiler, message.text);
    }
    *warning = (pending_warning){0};
}

static void count_or_warn(assay_profiler *profiler, const char *event, const char *column,
                          pending_warning *warning) {
    const char *cause = count_event(profiler, event, column);
    if (!cause) {
        return;
    }
    if (cause != warning->cause) {
        flush_warning(profiler, warning);
    }
    const size_t length = strlen(warning->columns);
    snprintf(warning->columns + length, sizeof warning->columns - length, "%s%s",
             length ? ", " : "", column);
    warning->cause = cause;
}

void host_profile(assay_device_context *context, assay_profiler *profiler) {
    (void)context;
    pending_warning warning = {0};
    count_resource_usage(profiler);
    count_or_warn(profiler, "cycles", "cycles", &warning);
    count_or_warn(profiler, "instructions", "instructions", &warning);
    count_or_warn(profiler, "cache-misses", "cache_misses", &warning);
    for (int32_t i = 0; i < profiler->counter_count; i++) {
        count_or_warn(profiler, profiler->counters[i], profiler->counters[i], &warning);
    }
    flush_warning(profiler, &warning);
}
