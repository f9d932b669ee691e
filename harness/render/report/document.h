/* The elements of a report, and the formats that write them. Every string is plain text. */
#ifndef RENDER_REPORT_DOCUMENT_H
#define RENDER_REPORT_DOCUMENT_H

#include "render/output_guard.h"

typedef enum cell_emphasis { EMPHASIS_NONE, EMPHASIS_BEST, EMPHASIS_FAILURE } cell_emphasis;

typedef struct table_cell {
    const char *text;
    cell_emphasis emphasis;
    bool is_indented; /* Its row belongs to the one above. */
} table_cell;

typedef struct table_column {
    const char *name;
    bool is_numeric;
    const char
        *group; /* If set, a heading above this column and its neighbors with the same pointer. */
} table_column;

typedef struct report_table {
    LIST(table_column) columns;
    LIST(table_cell) cells;      /* In row-major order. */
    const char *collapsed_label; /* If set, the table is hidden until this label is clicked. */
} report_table;

/* The number of columns from `first` on that share its group. */
static inline size_t count_group_columns(const report_table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->columns.count && table->columns.items[first].group &&
           table->columns.items[end].group == table->columns.items[first].group) {
        end++;
    }
    return end - first;
}

static inline bool has_column_groups(const report_table *table) {
    return table->columns.items[table->columns.count - 1].group != NULL;
}

typedef struct document_format {
    const char *extensions; /* Separated by spaces. */
    comment_syntax comment;
    size_t max_series_per_table;
    size_t max_row_characters; /* For a table row's measurements; 0 if tables can scroll. */
    bool is_interactive;       /* It supports images and collapsed tables. */
    void (*write_header)(string_buffer *out, const char *title);
    void (*write_heading)(string_buffer *out, int level, const char *text); /* Level 1 or 2. */
    void (*write_paragraph)(string_buffer *out, const char *text);
    void (*write_table)(string_buffer *out, const report_table *table);
    void (*write_image)(string_buffer *out, const char *description, const string_buffer *svg);
    const char *footer;
} document_format;

extern const document_format html_format;
extern const document_format markdown_format;
extern const document_format latex_format;

#endif
