#include "host_kernels.h"
#include "simulated_device.h"
#include "simulated_tools.h"

#define FAMILY "simulated"
#define DEVICE "simulated"

typedef struct launch {
    fault_state state;
    assay_spmv spmv;
    assay_segmented_reduce reduce;
} launch;

#define MAP(pointer) ((pointer) = simulated_map(pointer))

static void run_kernel(void *arguments) {
    launch *kernel = arguments;
    MAP(kernel->state.scratch);
    if (is_segmented(kernel->state.kind)) {
        MAP(kernel->reduce.in.offsets);
        MAP(kernel->reduce.in.values);
        MAP(kernel->reduce.out);
        run_reduce_loop(&kernel->reduce, kernel->state);
    } else {
        MAP(kernel->spmv.a.offsets);
        MAP(kernel->spmv.a.columns);
        MAP(kernel->spmv.a.values);
        MAP(kernel->spmv.x);
        MAP(kernel->spmv.y);
        run_spmv_loop(&kernel->spmv, kernel->state);
    }
}

static void launch_kernel(const assay_call *call, int32_t queue, fault_state state) {
    launch kernel = {state};
    if (is_segmented(state.kind)) {
        kernel.reduce = *(const assay_segmented_reduce *)call->args;
    } else {
        kernel.spmv = *(const assay_spmv *)call->args;
    }
    simulated_set_cold(false);
    simulated_enqueue(queue, run_kernel, &kernel, sizeof kernel);
}

static assay_status run_variant(assay_call *call) {
    ASSAY_TRY(begin_call(call));
    launch_kernel(call, MAIN_QUEUE, *(const fault_state *)call->state);
    return ASSAY_OK;
}

/* Which calls go to the side queue, and whether `run` waits. */
typedef struct queue_use {
    int32_t first_side_call;
    bool synchronizes;
} queue_use;

static assay_status run_on_queue(assay_call *call) {
    const queue_use *use = call->data;
    const int32_t queue =
        ++*(int32_t *)call->state >= use->first_side_call ? SIDE_QUEUE : MAIN_QUEUE;
    launch_kernel(call, queue, (fault_state){FAULT_slow});
    if (use->synchronizes) {
        simulated_synchronize(queue);
    }
    return ASSAY_OK;
}

static assay_status set_cache_policy(assay_call *call) {
    simulated_cache_policy = call->data != NULL;
    return ASSAY_OK;
}

/* Fails unless the policy is the one that its own setup chose. */
static assay_status run_with_cache_policy(assay_call *call) {
    launch_kernel(call, MAIN_QUEUE, (fault_state){FAULT_correct});
    return simulated_cache_policy == (call->data != NULL)
               ? ASSAY_OK
               : assay_fail(call->reason, "the cache policy is another row's");
}

/* Only the first call of a graph does any work. */
static assay_status run_once_per_graph(assay_call *call) {
    if (simulated_count_captured_tasks() == 0) {
        launch_kernel(call, MAIN_QUEUE, (fault_state){FAULT_slow});
    }
    return ASSAY_OK;
}

/* Fails during a capture, and in every later call under the same setup. */
static assay_status run_without_capture(assay_call *call) {
    int32_t *has_failed = call->state;
    launch_kernel(call, MAIN_QUEUE, (fault_state){FAULT_slow});
    *has_failed = *has_failed || simulated_count_captured_tasks() > 0;
    return *has_failed ? assay_fail(call->reason, "it cannot be captured") : ASSAY_OK;
}

/* A fill, then two kernels that overlap by 1 ns and are recorded out of order. */
static assay_status run_traced(assay_call *call) {
    assay_report(call, "range", "%s", simulated_get_range_name());
    launch_kernel(call, MAIN_QUEUE, (fault_state){FAULT_correct});
    simulated_trace((assay_kernel_record){
        0, "void tests::second<int, 2>(int)", 13, 20, {4, 2, 1}, {128, 1, 1}, 40, 16, 2048, 0.75});
    simulated_trace((assay_kernel_record){0, "first", 10, 14, {1, 1, 1}, {32, 1, 1}, 8});
    simulated_trace((assay_kernel_record){0, NULL, 1, 6});
    return ASSAY_OK;
}

/* `data` is the fault that it has under a profiler. */
static assay_status run_faulty_if_profiled(assay_call *call) {
    const fault kind = simulated_is_profiling() ? *(const fault *)call->data : FAULT_correct;
    launch_kernel(call, MAIN_QUEUE, (fault_state){kind});
    return kind == FAULT_crashes_in_run ? raise(SIGSEGV) : ASSAY_OK;
}

static const queue_use queue_uses[] = {{INT32_MAX}, {INT32_MAX, true}, {1}, {CALL_IN_TIMING}};

#define SPMV_ROW(row_name, ...)                                                   \
    ASSAY_IMPLEMENTATION(.name = row_name, .operation = "spmv", .device = DEVICE, \
                         .state_size = sizeof(int32_t), __VA_ARGS__)

static const assay_implementation implementations[] = {
    SPMV_ROW("stream.given", .data = &queue_uses[0], .run = run_on_queue),
    SPMV_ROW("stream.synchronized", .data = &queue_uses[1], .run = run_on_queue),
    SPMV_ROW("stream.other", .data = &queue_uses[2], .run = run_on_queue),
    SPMV_ROW("stream.other_in_timing", .data = &queue_uses[3], .run = run_on_queue),
    SPMV_ROW("settings.changed", .data = "", .setup = set_cache_policy,
             .run = run_with_cache_policy),
    SPMV_ROW("settings.default", .run = run_with_cache_policy),
    SPMV_ROW("graph.first_call_only", .run = run_once_per_graph),
    SPMV_ROW("graph.refused", .run = run_without_capture),
    SPMV_ROW("profile.traced", .run = run_traced, .columns = "range"),
    SPMV_ROW("profile.wrong", .data = &all_faults[FAULT_skips_last_row],
             .run = run_faulty_if_profiled),
    SPMV_ROW("profile.crashes", .data = &all_faults[FAULT_crashes_in_run],
             .run = run_faulty_if_profiled),
    FAULTS(FAULT_ROW) ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations, .devices = simulated_devices);
