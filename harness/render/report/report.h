/* Assembles a report from its sections. */
#ifndef RENDER_REPORT_REPORT_H
#define RENDER_REPORT_REPORT_H

#include "analysis/grouping.h"
#include "render/report/document.h"
#include "render/report/table_columns.h"

/* The format for the extension of `path`, or NULL. */
const document_format *find_document_format(memory_arena *arena, const char *path);

/* The caller sets `arena`, `results`, `format` and `columns`, and frees `output`. */
typedef struct report_writer {
    memory_arena *arena;
    const grouped_results *results;
    const document_format *format;
    table_columns columns;
    string_buffer output;
    string_list warnings;
    string_list launcher_arguments; /* Of all the results' launchers, for redaction. */
} report_writer;

/* Writes the document into writer->output. `title` may be NULL. If the figures cannot be drawn, it
 * returns false, and the document is complete without them. */
bool build_report(report_writer *writer, const char *title, error_info *error);

#endif
