/* Row counts of a run, in total and for each implementation. */
#ifndef SESSION_RUN_SUMMARY_H
#define SESSION_RUN_SUMMARY_H

#include "base/string_map.h"
#include "model/result_row.h"

typedef struct implementation_summary {
    const char *op;
    const char *impl;
    size_t ok_count;
    size_t skipped_count;
    size_t failed_count;
    double max_error_ratio;
    const char *first_skip_detail; /* NULL if it was never skipped. */
} implementation_summary;

/* A zeroed summary is empty. Free it with arena_free(&summary->arena). */
typedef struct run_summary {
    memory_arena arena;
    bool is_complete;
    size_t row_counts[ROW_SKIPPED + 1]; /* By status. */
    string_map keys;
    LIST(implementation_summary) implementations;
} run_summary;

void run_summary_add_row(run_summary *summary, const result_row *row);

/* Whether a row failed, or none is ok. */
bool run_summary_has_failures(const run_summary *summary);

static inline bool is_always_skipped(const implementation_summary *implementation) {
    return implementation->ok_count + implementation->failed_count == 0;
}

#endif
