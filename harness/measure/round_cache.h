/* Keeps a round's inputs and expected outputs, for rounds that every variant repeats. A reduction's
 * reference draws the inputs of all ranks, which costs far more than copying its result. */
#ifndef MEASURE_ROUND_CACHE_H
#define MEASURE_ROUND_CACHE_H

#include "measure/case_state.h"

/* Zeroed, it is empty. It lives in the job's arena. */
typedef struct cached_round {
    char *host_copies; /* Of the problem's slab. */
    void *operation_state;
    case_buffer buffers[MAX_BUFFERS];
    uint64_t generation;
} cached_round;

/* begin_round, from `cache` if it holds that round. A cache serves one `spec`. */
void begin_cached_round(case_state *state, int32_t row, round_spec spec, cached_round *cache);

#endif
