/* Compares two runs row by row. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/series_summary.h"

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_INCONCLUSIVE, /* Both rows are ok, but the data do not decide. */
    VERDICT_BASELINE,     /* In a relative comparison, the baseline's own row. */
    VERDICT_MISSING,      /* The old row is ok, and there is no new one. */
    VERDICT_NO_LONGER_OK,
    VERDICT_FAILED, /* The new row failed, and no old one is ok. */
    VERDICT_NOW_OK,
    VERDICT_NEW,
    VERDICT_NOT_OK_BEFORE,
    VERDICT_COUNT
} verdict;

typedef struct comparison_options {
    double threshold;                /* 0.05 for 5%. */
    bool is_relative;                /* Compare speed-ups instead of times. */
    string_list allowed_differences; /* Columns in which paired rows may differ. */
} comparison_options;

typedef struct row_comparison {
    const result_group *group;
    const result_case *item;
    const data_point *old_point, *new_point; /* One of them may be NULL. */
    verdict verdict;
    estimate ratio; /* New time over old, or old speed-up over new; NaN if either is absent. */
} row_comparison;

typedef struct run_comparison {
    LIST(row_comparison) rows;
    size_t verdict_counts[VERDICT_COUNT];
    ratio_summary_list ratios; /* Empty if no row was compared. Several only if relative. */
    string_map device_changes;
} run_comparison;

const char *get_verdict_name(verdict value);

/* A ratio beyond `threshold` is slower or faster if its confidence interval excludes 1, and
 * inconclusive if not. */
verdict classify_ratio(estimate ratio, double threshold);

/* The new median over the old. On one GPU model, a change in the launch overhead (empty_us) is not
 * the implementation's, and is subtracted. */
estimate compute_time_ratio(const result_row *old_row, const result_row *new_row);

/* `results` has two files, the old one first. Fails if paired rows measure different things. */
bool compare_runs(memory_arena *arena, const grouped_results *results,
                  const comparison_options *options, run_comparison *comparison, error_info *error);

#endif
