/* Markdown with GitHub's tables. */
#include "render/report/document.h"

#include <ctype.h>
#include <string.h>

static void append_escaped(string_buffer *out, const char *text) {
    for (const char *c = text; *c; c++) {
        /* An underscore inside a word is not emphasis, so it needs no escape. */
        const bool is_inside_word =
            *c == '_' && c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        if (*c == '<' || *c == '&') {
            string_buffer_printf(out, "&%s;", *c == '<' ? "lt" : "amp");
        } else {
            string_buffer_printf(out, "%s%c",
                                 strchr("\\`*_[]>|#~$", *c) && !is_inside_word ? "\\" : "", *c);
        }
    }
}

static void write_heading(string_buffer *out, int level, const char *text) {
    string_buffer_printf(out, "%s%.*s ", level > 0 ? "\n" : "", level + 1, "###");
    append_escaped(out, text);
    string_buffer_printf(out, "\n");
}

static void write_header(string_buffer *out, const char *title) {
    write_heading(out, 0, title);
}

static void write_paragraph(string_buffer *out, const char *text) {
    string_buffer_printf(out, "\n");
    append_escaped(out, text);
    string_buffer_printf(out, "\n");
}

static void write_table(string_buffer *out, const report_table *table) {
    string_buffer_printf(out, "\n");
    for (size_t i = 0; i < table->columns.count; i++) {
        string_buffer_printf(out, "| ");
        if (table->columns.items[i].group) {
            append_escaped(out, table->columns.items[i].group);
            string_buffer_printf(out, ", ");
        }
        append_escaped(out, table->columns.items[i].name);
        string_buffer_printf(out, " ");
    }
    string_buffer_printf(out, "|\n");
    for (size_t i = 0; i < table->columns.count; i++) {
        string_buffer_printf(out, "|---%s", table->columns.items[i].is_numeric ? ":" : "");
    }
    string_buffer_printf(out, "|\n");
    for (size_t i = 0; table->columns.count > 0 && i < table->cells.count; i++) {
        const table_cell *cell = &table->cells.items[i];
        const char *delimiter = cell->emphasis == EMPHASIS_BEST      ? "**"
                                : cell->emphasis == EMPHASIS_FAILURE ? "*"
                                                                     : "";
        string_buffer_printf(out, "| %s%s", cell->is_indented ? "&emsp;" : "", delimiter);
        append_escaped(out, cell->text);
        string_buffer_printf(out, "%s %s", delimiter,
                             (i + 1) % table->columns.count == 0 ? "|\n" : "");
    }
}

const document_format markdown_format = {.extensions = ".md .markdown",
                                         .comment = {"<!--", " -->"},
                                         .max_series_per_table = 8,
                                         .write_header = write_header,
                                         .write_heading = write_heading,
                                         .write_paragraph = write_paragraph,
                                         .write_table = write_table,
                                         .footer = ""};
