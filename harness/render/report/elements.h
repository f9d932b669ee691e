/* Adds headings, paragraphs and tables to a report. Home directories are redacted from all text. */
#ifndef RENDER_REPORT_ELEMENTS_H
#define RENDER_REPORT_ELEMENTS_H

#include "analysis/series_summary.h"
#include "render/report/report.h"

void report_write_heading(report_writer *writer, int level, const char *text);
void report_write_paragraph(report_writer *writer, const char *text);

/* `header` has the column names, separated by "|". Those of numeric columns start with ">". */
report_table create_table(const report_writer *writer, const char *header);

void add_cell(const report_writer *writer, report_table *table, const char *text);
void add_emphasized_cell(const report_writer *writer, report_table *table, const char *text,
                         cell_emphasis emphasis);

/* Writes the table without its empty columns, unless nothing remains. */
void report_write_table(report_writer *writer, const report_table *table);

/* How many of the group's cases the tables show. A browser cannot open a page with all the rows of
 * a large file, so HTML has only the first ones, with a paragraph that says so. */
size_t limit_listed_cases(report_writer *writer, const result_group *group);

/* How many of its settings, the best ones, appear beneath an implementation. */
size_t count_listed_settings(const implementation_summary *summary);

/* Writes the group's title and constant parameters. */
void write_group_heading(report_writer *writer, const result_group *group);

/* "1.20×", or "" for NaN. */
const char *format_quantity(memory_arena *arena, double value, const char *unit);

/* "1.18 to 1.22×", or "" unless low < high. */
const char *format_range(memory_arena *arena, double low, double high, const char *unit);

#endif
