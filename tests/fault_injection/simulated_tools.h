/* The simulated device's graphs, named ranges and profiler. */
#ifndef FAULT_INJECTION_SIMULATED_TOOLS_H
#define FAULT_INJECTION_SIMULATED_TOOLS_H

#include <assay/plugin.h>

/* For the queues. The first returns whether a capture has taken the task. */
bool simulated_capture_task(void (*function)(void *arguments), const void *arguments, size_t bytes);
void simulated_invalidate_capture(void);
void simulated_set_cold(bool is_cold);

/* What a profiler that has been attached to this process adds to every time, in seconds. */
double simulated_get_profiler_overhead(void);

/* For implementations. */
int32_t simulated_count_captured_tasks(void); /* 0 outside a capture. */
const char *simulated_get_range_name(void);   /* "" outside a range. */
bool simulated_is_profiling(void);
void simulated_trace(assay_kernel_record record);

/* For the descriptor. */
void simulated_begin_capture(assay_device_context *context);
bool simulated_end_capture(assay_device_context *context);
void simulated_launch_graph(assay_device_context *context);
void simulated_push_range(assay_device_context *context, const char *name);
void simulated_pop_range(assay_device_context *context);
void simulated_profile(assay_device_context *context, assay_profiler *profiler);
double simulated_measure_flop_rate(assay_device_context *context, assay_type type);

#endif
