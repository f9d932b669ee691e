/* Skipped rows grouped by cause, so that a table needs one line for each cause. */
#ifndef ANALYSIS_SKIP_SUMMARY_H
#define ANALYSIS_SKIP_SUMMARY_H

#include "analysis/grouping.h"

typedef struct skip_cause {
    const char *detail;
    size_t row_count;
    string_map benchmarks, cases, implementations; /* The labels of the affected ones. */
} skip_cause;

/* A zeroed summary is empty. */
typedef struct skip_summary {
    LIST(skip_cause) causes;
    string_map keys;
} skip_summary;

/* Counts one skipped row, and returns its cause. `case_label` may be "". */
skip_cause *skip_summary_add_row(memory_arena *arena, skip_summary *summary, const result_row *row,
                                 const char *case_label, const char *implementation);

/* Counts a skipped point of the case `item` under `implementation`, its series' name or label. */
void skip_summary_add(memory_arena *arena, skip_summary *summary, const result_group *group,
                      const result_case *item, const data_point *point, const char *implementation);

#endif
