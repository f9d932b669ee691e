/* Runs the schedules of all ranks in one process, under the strictest rules that a transport may
 * have: nothing is buffered, and a transfer may touch its memory at any time until its wait. */
#ifndef TESTS_SIMULATOR_H
#define TESTS_SIMULATOR_H

#include "collectives/kernels/algorithms/schedule.h"

enum { MAX_RANKS = 32 };

typedef struct simulated_rank {
    assay_collective args;
    schedule steps;
    int64_t region_bytes[REGION_COUNT];
    int64_t next;         /* The next action. */
    int64_t first_posted; /* The actions from here to `next` may hold pending transfers. */
    bool *finished;       /* For each action. */
} simulated_rank;

/* Returns NULL, or an error message. */
const char *simulate_ranks(simulated_rank *ranks, int32_t count);

#endif
