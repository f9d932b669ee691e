#include "simulated_tools.h"

#include "simulated_device.h"

enum { MAX_TASKS = 1024, MAX_ARGUMENT_BYTES = 512, MAX_RECORDS = 16 };

typedef struct captured_task {
    void (*function)(void *arguments);
    size_t bytes;
    _Alignas(max_align_t) char arguments[MAX_ARGUMENT_BYTES];
} captured_task;

static struct {
    bool is_capturing;
    bool is_valid;
    captured_task tasks[MAX_TASKS];
    int32_t task_count;
} graph;

static struct {
    bool is_attached;
    bool is_cold;
    bool was_cold; /* When the call began. */
    assay_kernel_record records[MAX_RECORDS];
    int32_t record_count;
} tracer;

static const char *range_name = "";

bool simulated_capture_task(void (*function)(void *arguments), const void *arguments,
                            size_t bytes) {
    if (!graph.is_capturing) {
        return false;
    }
    graph.is_valid = graph.is_valid && graph.task_count < MAX_TASKS && bytes <= MAX_ARGUMENT_BYTES;
    if (graph.is_valid) {
        captured_task *task = &graph.tasks[graph.task_count++];
        *task = (captured_task){function, bytes};
        memcpy(task->arguments, arguments, bytes);
    }
    return true;
}

void simulated_invalidate_capture(void) {
    graph.is_valid = graph.is_valid && !graph.is_capturing;
}

int32_t simulated_count_captured_tasks(void) {
    return graph.is_capturing ? graph.task_count : 0;
}

void simulated_begin_capture(assay_device_context *context) {
    (void)context;
    graph.is_capturing = true;
    graph.is_valid = true;
    graph.task_count = 0;
}

bool simulated_end_capture(assay_device_context *context) {
    (void)context;
    graph.is_capturing = false;
    return graph.is_valid;
}

static void run_graph(void *arguments) {
    (void)arguments;
    for (captured_task *task = graph.tasks; task < graph.tasks + graph.task_count; task++) {
        task->function(task->arguments);
    }
    graph.task_count = 0;
}

void simulated_launch_graph(assay_device_context *context) {
    simulated_enqueue(MAIN_QUEUE, run_graph, context, 0);
}

void simulated_push_range(assay_device_context *context, const char *name) {
    (void)context;
    range_name = name;
}

void simulated_pop_range(assay_device_context *context) {
    (void)context;
    range_name = "";
}

const char *simulated_get_range_name(void) {
    return range_name;
}

void simulated_set_cold(bool is_cold) {
    tracer.is_cold = is_cold;
}

double simulated_get_profiler_overhead(void) {
    return tracer.is_attached ? 1000 : 0;
}

bool simulated_is_profiling(void) {
    return tracer.is_attached;
}

void simulated_trace(assay_kernel_record record) {
    record.size = sizeof record;
    if (tracer.record_count < MAX_RECORDS) {
        tracer.records[tracer.record_count++] = record;
    }
}

static void begin_trace(void *data) {
    (void)data;
    tracer.record_count = 0;
    tracer.was_cold = tracer.is_cold;
}

static void end_trace(void *data) {
    assay_profiler *profiler = data;
    profiler->report_trace(profiler, tracer.records, tracer.record_count);
}

/* Like a range profiler, it replays the call. dram_bytes counts the passes that were cold. */
void simulated_profile(assay_device_context *context, assay_profiler *profiler) {
    enum { PASS_COUNT = 3 };
    (void)context;
    tracer.is_attached = true;
    int32_t cold_count = 0;
    for (int32_t pass = 0;
         pass < PASS_COUNT && profiler->make_call(profiler, begin_trace, end_trace, profiler);
         pass++) {
        cold_count += tracer.was_cold;
    }
    profiler->report_value(profiler, "dram_bytes", 1000.0 * cold_count);
    for (int32_t i = 0; i < profiler->counter_count; i++) {
        profiler->report_value(profiler, profiler->counters[i], i + 1);
    }
    profiler->warn(profiler, "no l2_hit_pct on the simulated device");
}

/* It rises with every measurement, so that a repeated one shows. */
double simulated_measure_flop_rate(assay_device_context *context, assay_type type) {
    (void)context;
    (void)type;
    static int32_t measurement_count;
    return 1e9 * ++measurement_count;
}
