#include "analysis/legacy_identity.h"

#include "base/string_map.h"
#include "model/case_identity.h"
#include "model/settings.h"

#include <stdlib.h>
#include <string.h>

/* The paths that have one file name. */
typedef struct path_group {
    string_list paths[2]; /* In the first and in the second results file. */
    bool lacks_hash;
} path_group;

/* One thread in each rank of a collective, and otherwise OpenMP's default. NULL if unknown. */
static const char *get_default_threads(memory_arena *arena, const result_row *row) {
    if (result_row_find_config_value(row, get_setting_name(SETTING_LAUNCHER))) {
        return "1";
    }
    const metadata_list *metadata = &row->file->metadata;
    const char *value = metadata_find_value(metadata, "environment", "OMP_NUM_THREADS");
    const long count = value ? strtol(value, NULL, 10) : 0;
    return count > 0 ? arena_format(arena, "%ld", count)
                     : metadata_find_value(metadata, "machine", "cores");
}

void restore_default_threads(memory_arena *arena, const result_set *set) {
    const char *key = get_setting_name(SETTING_THREADS);
    for (size_t i = 0; i < set->rows.count; i++) {
        const result_row *row = set->rows.items[i];
        if (row->status != ROW_OK || *result_row_get_cell(arena, row, key) ||
            result_row_find_config_value(row, key) ||
            !result_row_find_config_value(row, get_setting_name(SETTING_OP))) {
            continue;
        }
        const char *threads = get_default_threads(arena, row);
        if (threads) {
            APPEND(arena, set->files.items[row->file->index]->metadata,
                   (metadata_note){arena_format(arena, "config %s", row->benchmark), key, threads});
        }
    }
}

/* NULL unless the cell may be a path. */
static const char *find_file_name(const result_row *row, size_t column) {
    const char *cell = row->cells[column];
    if (!is_case_role(result_row_get_role(row, column)) || strchr(cell, '(')) {
        return NULL;
    }
    const char *slash = strrchr(cell, '/');
    return slash ? slash + 1 : cell;
}

void match_unhashed_inputs(const result_set *set) {
    memory_arena scratch = {0};
    string_map names = {0};
    LIST(path_group) groups = {0};
    for (size_t i = 0; i < set->rows.count; i++) {
        const result_row *row = set->rows.items[i];
        for (size_t column = 0; column < row->file->columns.count; column++) {
            const char *name = find_file_name(row, column);
            if (!name) {
                continue;
            }
            const size_t index = string_map_add(&scratch, &names, name);
            if (index >= groups.count) {
                APPEND(&scratch, groups, (path_group){0});
            }
            path_group *group = &groups.items[index];
            string_list_add(&scratch, &group->paths[row->file->index > 0], row->cells[column]);
            group->lacks_hash = group->lacks_hash || !*get_input_hash(row, column);
        }
    }
    for (size_t i = 0; groups.count > 0 && i < set->rows.count; i++) {
        result_row *row = set->rows.items[i];
        for (size_t column = 0; column < row->file->columns.count; column++) {
            const char *name = find_file_name(row, column);
            const path_group *group = name ? &groups.items[string_map_find(&names, name)] : NULL;
            if (group && group->lacks_hash && group->paths[0].count == 1 &&
                group->paths[1].count == 1) {
                row->cells[column] = group->paths[0].items[0];
            }
        }
    }
    arena_free(&scratch);
}
