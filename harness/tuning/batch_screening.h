/* Compiles a batch of candidates in parallel, and then screens it with one job for each case. */
#ifndef TUNING_BATCH_SCREENING_H
#define TUNING_BATCH_SCREENING_H

#include "tuning/tuning_state.h"

/* Records and journals the results. After `deadline`, on the monotonic clock, it starts no further
 * work for a space that has a candidate with a time. */
bool screen_candidates(tuning_state *state, tuned_space *space, index_list candidates,
                       double deadline, error_info *error);

#endif
