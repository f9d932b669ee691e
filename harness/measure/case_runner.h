/* One job from start to end: operands, verification and timing. */
#ifndef MEASURE_CASE_RUNNER_H
#define MEASURE_CASE_RUNNER_H

#include "measure/worker_context.h"

/* Runs the job, and reports each of its rows to the worker's observer. */
void run_job(worker_context *worker, const job *request, memory_arena *arena);

/* Loads the plugin, or fails `row` and ends the worker. */
loaded_plugin *require_plugin(worker_context *worker, descriptor_reference reference, int32_t row);

#endif
