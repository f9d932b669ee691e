/* The calls of a batch share their inputs, and each finds the previous one's outputs. This probe
 * finds implementations that profit from either, and whose pipelined time would therefore be false.
 */
#ifndef MEASURE_REUSE_PROBE_H
#define MEASURE_REUSE_PROBE_H

#include "measure/call_batch.h"
#include "measure/case_state.h"

/* Whether a call after a batch is as fast on new inputs and poisoned outputs as on the batch's own.
 * Call it inside variant_enter, with the variant set up. `clock_step` is in seconds. */
bool is_time_independent_of_reuse(case_state *state, const call_batch *batch,
                                  sample_options options, double clock_step);

#endif
