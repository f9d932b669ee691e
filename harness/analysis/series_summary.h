/* Aggregates of a benchmark's series over its cases. */
#ifndef ANALYSIS_SERIES_SUMMARY_H
#define ANALYSIS_SERIES_SUMMARY_H

#include "analysis/grouping.h"
#include "stats/geometric_mean.h"

/* Ratios over the cases that share one baseline. */
typedef struct ratio_summary {
    const baseline_identity *baseline;
    geometric_mean mean;
    double minimum, maximum;
} ratio_summary;

typedef LIST(ratio_summary) ratio_summary_list;

/* Adds `ratio` to the entry for `baseline`. The entry with the most ratios is first. */
void add_baseline_ratio(memory_arena *arena, ratio_summary_list *summaries,
                        const baseline_identity *baseline, double ratio);

typedef struct series_summary {
    size_t series;
    size_t ok_count, failed_count;
    size_t win_count;        /* Cases in which it is the fastest, and no other interval overlaps. */
    size_t tie_count;        /* Cases in which it shares the first rank. */
    geometric_mean slowdown; /* Its time over the case's best time, where it was timed. */
    ratio_summary_list speedups;
} series_summary;

typedef struct implementation_summary {
    const char *label;
    series_summary best; /* Of its best setting in each case; failed_count covers all settings. */
    LIST(series_summary) settings; /* Best first: by timed rows, then by slowdown. */
} implementation_summary;

typedef struct group_ranking {
    /* Best first: by wins and ties, then by timed cases, then by slowdown. */
    LIST(implementation_summary) implementations;
    /* All series: by the user's order, then by rank if there are several settings of any
     * implementation, and otherwise as in the file. */
    LIST(size_t) display_order;
} group_ranking;

group_ranking rank_implementations(memory_arena *arena, const result_group *group);

static inline size_t count_first_ranks(const series_summary *summary) {
    return summary->win_count + summary->tie_count;
}

/* Whether the series was skipped in every case. */
static inline bool is_always_skipped(const series_summary *summary) {
    return summary->ok_count + summary->failed_count == 0;
}

/* The distinct devices of the points that were not skipped. `file`, unless NULL, restricts them. */
string_list list_devices(memory_arena *arena, const point_list *points, const result_file *file);

#endif
