#include "base/text_table.h"

#include "base/string_util.h"
#include "base/utf8.h"
#include <string.h>

void text_table_add_cell(text_table *table, const char *format, ...) {
    const size_t start = table->cells.length;
    va_list arguments;
    va_start(arguments, format);
    string_buffer_vprintf(&table->cells, format, arguments);
    va_end(arguments);
    replace_control_characters(table->cells.bytes + start);
    if (table->next_column + 1 >= MAX_COLUMNS) {
        string_buffer_printf(&table->cells, "  ");
        return;
    }
    const size_t width = count_utf8_characters(table->cells.bytes + start);
    if (width > table->widths[table->next_column]) {
        table->widths[table->next_column] = width;
    }
    table->next_column++;
    string_buffer_printf(&table->cells, "\t");
}

void text_table_end_row(text_table *table) {
    string_buffer_printf(&table->cells, "\n");
    table->next_column = 0;
}

void text_table_end_row_with_note(text_table *table, const char *note) {
    const size_t start = table->cells.length;
    string_buffer_printf(&table->cells, "%s", note);
    replace_control_characters(table->cells.bytes + start);
    text_table_end_row(table);
}

void text_table_print(text_table *table, FILE *stream) {
    string_buffer line = {0};
    size_t column = 0;
    for (char *cell = table->cells.bytes; cell && *cell; cell += strlen(cell) + 1) {
        const size_t length = strcspn(cell, "\t\n");
        const bool is_last_cell = cell[length] == '\n';
        cell[length] = '\0';
        const int padding =
            is_last_cell ? 0 : (int)(table->widths[column] - count_utf8_characters(cell));
        const int left_padding = table->is_right_aligned[column] ? padding : 0;
        string_buffer_printf(&line, "%*s%s%*s", left_padding, "", cell, padding - left_padding + 2,
                             "");
        column++;
        if (is_last_cell) {
            while (line.length > 0 && line.bytes[line.length - 1] == ' ') {
                line.length--;
            }
            fprintf(stream, "%.*s\n", (int)line.length, line.bytes);
            line.length = 0;
            column = 0;
        }
    }
    string_buffer_free(&line);
    string_buffer_free(&table->cells);
}
