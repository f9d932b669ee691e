/* Text tables with aligned columns. */
#ifndef BASE_TEXT_TABLE_H
#define BASE_TEXT_TABLE_H

#include "base/string_buffer.h"

#include <stdio.h>

/* Cells beyond this count are written without alignment. */
enum { MAX_COLUMNS = 64 };

/* A zeroed table is empty. Widths only grow, so a table can be printed a few rows at a time. */
typedef struct text_table {
    size_t widths[MAX_COLUMNS];
    bool is_right_aligned[MAX_COLUMNS];
    size_t next_column;
    string_buffer cells; /* Not yet printed. A tab terminates a cell, and a newline a row. */
} text_table;

/* Appends a cell to the current row. Control characters become spaces. */
__attribute__((format(printf, 2, 3))) void text_table_add_cell(text_table *table,
                                                               const char *format, ...);
void text_table_end_row(text_table *table);

/* Ends the row with `note`, which does not affect the column widths. */
void text_table_end_row_with_note(text_table *table, const char *note);

/* Writes the rows added since the last call to `stream`, and frees them. */
void text_table_print(text_table *table, FILE *stream);

#endif
