/* Export formats that a family of plugins provides, since only it knows its operations.
 *
 * Such a format is the program lib/assay/export/FORMAT. It reads one line for each row from
 * descriptor 3, as tab-separated NAME=VALUE fields: op, impl, status, median_us (if the row is
 * timed), case (equal for rows with equal parameters and settings), tunable.NAME, and column.NAME
 * for each other column outside the schema table. It prints the file, in which # starts a comment,
 * or else prints why it cannot and exits with a nonzero status. */
#ifndef RENDER_EXTERNAL_EXPORT_H
#define RENDER_EXTERNAL_EXPORT_H

#include "base/error.h"
#include "base/string_buffer.h"
#include "model/result_row.h"

/* A line of the file with this prefix is also shown to the user. */
#define EXPORT_WARNING_PREFIX "# Warning: "

/* Appends the names of the installed formats. */
void find_external_formats(memory_arena *arena, string_list *names);

/* Appends the file's text for `rows`. */
bool format_externally(memory_arena *arena, const char *name, const result_row_list *rows,
                       string_buffer *text, error_info *error);

#endif
