#include "model/variant_label.h"

#include "model/variant.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What is known of one implementation while the rows are scanned. */
typedef struct tunable_scan {
    const result_file *file;   /* That is being scanned. */
    const char **first_values; /* The first non-empty cell in each of its columns, or NULL. */
    string_list varying_columns;
} tunable_scan;

const char *get_tunable_name(const char *column, const char *impl) {
    const char *colon = strrchr(impl, ':');
    const char *prefixes[] = {impl, colon ? colon + 1 : impl, "define"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const size_t length = strlen(prefixes[i]);
        if (strncasecmp(column, prefixes[i], length) == 0 && column[length] == '.') {
            return column + length + 1;
        }
    }
    return NULL;
}

const char *format_row_label(memory_arena *arena, const result_row *row,
                             const string_list *columns) {
    const result_file *file = row->file;
    const char *label = row->impl;
    for (size_t i = 0; i < (columns ? columns->count : file->columns.count); i++) {
        const ptrdiff_t index =
            columns ? result_file_find_column(file, columns->items[i]) : (ptrdiff_t)i;
        if (index < 0 || !*row->cells[index] || file->columns.items[index].role != ROLE_TUNABLE) {
            continue;
        }
        const char *name = get_tunable_name(file->columns.items[index].name, row->impl);
        label = name ? append_tunable_to_label(arena, label, name, row->cells[index]) : label;
    }
    return label;
}

static void scan_row(memory_arena *arena, tunable_scan *scan, const result_row *row,
                     const char *excluded_column) {
    if (!scan->first_values || scan->file != row->file) {
        scan->file = row->file;
        scan->first_values = arena_allocate(arena, row->file->columns.count, sizeof(char *));
    }
    for (size_t i = 0; i < row->file->columns.count; i++) {
        const result_column *column = &row->file->columns.items[i];
        if (column->role != ROLE_TUNABLE || !*row->cells[i]) {
            continue;
        }
        scan->first_values[i] = scan->first_values[i] ? scan->first_values[i] : row->cells[i];
        if (strcmp(row->cells[i], scan->first_values[i]) != 0 &&
            !(excluded_column && strcasecmp(column->name, excluded_column) == 0) &&
            string_list_find_ignoring_case(&scan->varying_columns, column->name) ==
                scan->varying_columns.count) {
            APPEND(arena, scan->varying_columns, column->name);
        }
    }
}

static int compare_names(const void *first, const void *second) {
    return strcasecmp(*(const char *const *)first, *(const char *const *)second);
}

size_t *index_variant_labels(memory_arena *arena, const result_set *set,
                             const char *excluded_column, string_map *labels) {
    size_t *indices = arena_allocate(arena, set->rows.count, sizeof *indices);
    string_map implementations = {0};
    LIST(tunable_scan) scans = {0};
    for (size_t i = 0; i < set->rows.count; i++) {
        indices[i] = string_map_add(arena, &implementations, set->rows.items[i]->impl);
        if (indices[i] >= scans.count) {
            APPEND(arena, scans, (tunable_scan){0});
        }
        scan_row(arena, &scans.items[indices[i]], set->rows.items[i], excluded_column);
    }
    for (size_t i = 0; i < scans.count; i++) {
        string_list *columns = &scans.items[i].varying_columns;
        if (columns->count > 1) {
            qsort(columns->items, columns->count, sizeof *columns->items, compare_names);
        }
    }
    for (size_t i = 0; i < set->rows.count; i++) {
        memory_arena scratch = {0};
        const string_list *columns = &scans.items[indices[i]].varying_columns;
        indices[i] =
            string_map_add(arena, labels, format_row_label(&scratch, set->rows.items[i], columns));
        arena_free(&scratch);
    }
    return indices;
}
