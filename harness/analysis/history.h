/* Treats the files of a result set as runs in time, and finds the changes between them. */
#ifndef ANALYSIS_HISTORY_H
#define ANALYSIS_HISTORY_H

#include "analysis/comparison.h"

typedef struct run_sequence {
    size_t *positions;  /* For each file: by date if every file has one, else as given. */
    string_list labels; /* For each position. */
    const char *key;    /* What the labels are. */
} run_sequence;

/* `key` is a tag, "commit", "date" or "file". NULL selects the first of these that labels the runs
 * best, where a tag must be unique to each run. */
run_sequence order_runs(memory_arena *arena, const grouped_results *results, const char *key);

/* Fails unless `key` is "file", or some file has a value for it. */
bool check_run_key(memory_arena *arena, const grouped_results *results, const char *key,
                   error_info *error);

/* Whether the group looks like a history: three or more dated runs on the same devices. */
bool is_run_history(const result_group *group);

/* One series in one run. */
typedef struct history_entry {
    estimate value;  /* NaN if absent. */
    estimate change; /* The ratio to the previous value; NaN if there is no comparable one. */
    bool has_failed;
} history_entry;

typedef struct history_query {
    const run_sequence *runs;
    const size_t *series_indices; /* Maps a point's series to [0, series_count), or SIZE_MAX. */
    size_t series_count;
    metric metric;
    double threshold;
} history_query;

/* These fill `entries` for each series and then each run. The second gives the geometric mean of
 * the cases' changes, chained from 1, so that a case that is added or dropped does not move it. */
void trace_case(const history_query *query, const result_case *item, history_entry *entries);
void trace_mean(const history_query *query, const result_group *group, history_entry *entries);

/* Whether the change is beyond the threshold, with an interval that does not contain 1. */
bool is_significant_change(const history_query *query, const history_entry *entry);

#endif
