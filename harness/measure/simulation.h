/* Jobs with a platform. Their ranks are coroutines of this process, and each runs the same code as
 * a real rank, with its own worker_context. Such a job has one row, and uses up its worker. */
#ifndef MEASURE_SIMULATION_H
#define MEASURE_SIMULATION_H

#include "measure/worker_context.h"

/* Runs `request` on every simulated rank, and ends the process. */
_Noreturn void run_simulated_job(worker_context *worker, const job *request);

#endif
