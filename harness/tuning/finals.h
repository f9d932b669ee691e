/* Measures the best candidates against each other, as `assay run` would. Only these rows, and the
 * failures, are reported. */
#ifndef TUNING_FINALS_H
#define TUNING_FINALS_H

#include "tuning/tuning_state.h"

typedef struct final_round {
    memory_arena arena;
    LIST(case_result) results;       /* One for each case that has rows. */
    journal_entry_list new_failures; /* Of finalists that screening had passed. */
    bool lacks_timing;               /* Contention left a verified finalist without a time. */
} final_round;

/* The most rows that a round would time. */
size_t count_final_rows(const tuning_state *state);

/* Gives each row `max_time`, and rejects the finalists that fail. Free round->arena afterwards. */
bool run_final_round(tuning_state *state, double max_time, final_round *round, error_info *error);

#endif
