/* Detects reduced precision in f32 sums of any length. Each f32, f16 or bf16 input in turn holds a
 * few large values (insert_precision_probes) in an exact round. */
#ifndef MEASURE_PRECISION_PROBES_H
#define MEASURE_PRECISION_PROBES_H

#include "measure/case_state.h"

/* Writes the probed_buffers of each exact round, and returns the number of rounds: at least 1. All
 * ranks must call it together. */
size_t plan_exact_rounds(case_state *state, uint32_t probed_buffers[MAX_BUFFERS]);

/* Whether the current round is exact in f32, as it is if the outputs are small enough and affine in
 * the probes; a sum of squares is not. Leaves the round as it was. All ranks must call it
 * together. */
bool is_probed_round_exact(case_state *state);

#endif
