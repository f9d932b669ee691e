/* A table with a row for each case, and columns for each of several implementations or settings. */
#ifndef RENDER_REPORT_CASE_TABLE_H
#define RENDER_REPORT_CASE_TABLE_H

#include "analysis/series_summary.h"
#include "render/report/report.h"

/* An implementation, which shows its best setting in each case, or else a single series. */
typedef struct table_subject {
    const char *label;
    size_t series;
    bool is_implementation;
} table_subject;

typedef LIST(table_subject) subject_list;

/* Writes the first `case_count` cases, in as many tables as the subjects need to fit the page. */
void write_case_tables(report_writer *writer, const result_group *group, subject_list subjects,
                       size_t case_count);

#endif
