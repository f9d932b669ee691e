/* What the stages of tuning one benchmark share. */
#ifndef TUNING_TUNING_STATE_H
#define TUNING_TUNING_STATE_H

#include "session/run_loop.h"
#include "tuning/journal.h"
#include "tuning/search.h"

typedef struct tuned_case {
    size_t case_index;
    const assay_value *values;
} tuned_case;

/* The search among the variants of one implementation. */
typedef struct tuned_space {
    const variant_space *space;
    size_t index;
    space_search search;
    journal_entry_list failures; /* The first of each rejected candidate. */
    size_t batch_size;
    bool is_unrunnable;       /* Its device or its launch is unavailable, whatever the variant. */
    double max_call_seconds;  /* The longest setup and call of a candidate that has returned. */
    double last_job_overhead; /* Seconds for inputs and references in the last batch. */
} tuned_space;

typedef struct tuning_state {
    memory_arena *arena;
    session *session;
    run_state *run;
    const search_journal *journal;
    const planned_benchmark *benchmark;
    size_t benchmark_index;
    LIST(tuned_case) cases;
    LIST(tuned_space) spaces;
    screening_mode screening;
    double max_timeout;  /* The longest wait for a hung candidate that the budget allows. */
    size_t loaded_count; /* Builds that the current workers have loaded. */
} tuning_state;

/* Fills `cases` and `spaces`, and replays the journal's entries for the benchmark. */
void tuning_state_init(tuning_state *state);

/* Applies a result to a candidate of its space: the shortest time counts, and a failure rejects. */
void record_result(tuning_state *state, size_t candidate_index, journal_entry entry);

/* record_result for a row. Returns the entry for the journal, which refers to the row's detail. */
journal_entry record_row(tuning_state *state, const tuned_space *space, size_t candidate_index,
                         size_t case_number, const row_measurement *row);

/* The candidates as variants, compiled if they come from a source file. */
bool build_candidates(tuning_state *state, memory_arena *arena, const tuned_space *space,
                      index_list candidates, variant_list *variants, error_info *error);

/* Whether the candidate is not rejected, and the constraint allows it in the case. */
bool can_run_candidate(const tuning_state *state, const tuned_space *space, size_t candidate_index,
                       size_t case_number);

/* The index of `value` in `list`, to which it is appended if it is new. */
size_t add_distinct_index(memory_arena *arena, index_list *list, size_t value);

#endif
