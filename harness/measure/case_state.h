/* The state of the job in progress, and its rounds of inputs. */
#ifndef MEASURE_CASE_STATE_H
#define MEASURE_CASE_STATE_H

#include "measure/variant_run.h"

typedef struct case_state {
    worker_context *worker;
    const job *job;
    case_problem problem;
    variant_run *runs;
    size_t run_count;
    device_buffers *operand_sets; /* One for each device in use. */
    size_t operand_set_count;
    /* The error bounds on random values are too loose to verify a call, so timed inputs are small
     * integers. */
    bool times_exact_inputs;
} case_state;

/* Whether a pending variant uses `operands`; any operands, if that is NULL. */
bool has_pending_variant(const case_state *state, const device_buffers *operands);

/* Generates inputs and their reference on all threads. A crash in it is attributed to `row`, which
 * may be -1. Devices receive the inputs when a variant next needs them. */
void begin_round(case_state *state, int32_t row, round_spec spec);

/* Inputs for timing, which no implementation in this worker has seen. */
round_spec get_next_timed_round(case_state *state);

/* begin_round on those, between two calls of `run`. It keeps the number of OpenMP threads, since a
 * change would make OpenMP create threads in a timed call. */
void renew_timed_inputs(case_state *state, const variant_run *run);

/* The same for a given round, which may be the current one. */
void generate_timed_inputs(case_state *state, const variant_run *run, round_spec spec);

#endif
