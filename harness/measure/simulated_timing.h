/* What a simulated job does in place of sampling. */
#ifndef MEASURE_SIMULATED_TIMING_H
#define MEASURE_SIMULATED_TIMING_H

#include "measure/case_state.h"

/* Returns ASSAY_SKIP once the buffers of the ranks that have called it exceed the free memory. */
assay_status reserve_simulated_memory(const device_buffers *operands, assay_reason *reason);

/* Verifies the job's only variant, and times one verified call. Simulated time is deterministic, so
 * repeats would add nothing. */
void time_simulated_variant(case_state *state);

#endif
