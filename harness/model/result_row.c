#include "model/result_row.h"

#include <string.h>
#include <strings.h>

result_row *result_row_create(memory_arena *arena, const result_file *file) {
    result_row *row = arena_allocate(arena, 1, sizeof *row);
    row->file = file;
    row->cells = arena_allocate(arena, file->columns.count, sizeof *row->cells);
    for (size_t i = 0; i < file->columns.count; i++) {
        row->cells[i] = "";
    }
    for (size_t i = 0; i < schema_column_count; i++) {
        if (schema_columns[i].type != COLUMN_STATUS) {
            schema_parse_cell(&schema_columns[i], "", row, &(error_info){0});
        }
    }
    return row;
}

ptrdiff_t result_file_find_column(const result_file *file, const char *name) {
    for (size_t i = 0; i < file->columns.count; i++) {
        if (strcasecmp(file->columns.items[i].name, name) == 0) {
            return (ptrdiff_t)i;
        }
    }
    return -1;
}

bool result_file_has_column(const result_file *file, const char *name) {
    return string_list_find_ignoring_case(&file->header, name) < file->header.count;
}

const char *result_row_get_cell(memory_arena *arena, const result_row *row, const char *name) {
    const ptrdiff_t index = result_file_find_column(row->file, name);
    if (index >= 0) {
        return row->cells[index];
    }
    const schema_column *column = schema_find_column(name);
    return column ? schema_format_cell(arena, column, row) : "";
}

column_role result_row_get_role(const result_row *row, size_t column_index) {
    const result_column *column = &row->file->columns.items[column_index];
    if (string_list_find(&column->condition_benchmarks, row->benchmark) >= 0) {
        return ROLE_CONDITION;
    }
    return string_list_find(&column->fact_operations, row->op) >= 0 ? ROLE_FACT : column->role;
}

const char *metadata_find_value(const metadata_list *metadata, const char *section,
                                const char *key) {
    for (size_t i = 0; i < metadata->count; i++) {
        const metadata_note *note = &metadata->items[i];
        if (strcasecmp(note->key, key) == 0 && strcmp(note->section, section) == 0) {
            return note->value;
        }
    }
    return NULL;
}

const char *result_row_find_config_value(const result_row *row, const char *key) {
    static const char prefix[] = CONFIG_SECTION_PREFIX;
    const metadata_list *metadata = &row->file->metadata;
    for (size_t i = 0; i < metadata->count; i++) {
        const metadata_note *note = &metadata->items[i];
        if (strcasecmp(note->key, key) == 0 &&
            strncmp(note->section, prefix, strlen(prefix)) == 0 &&
            strcmp(note->section + strlen(prefix), row->benchmark) == 0) {
            return note->value;
        }
    }
    return NULL;
}
