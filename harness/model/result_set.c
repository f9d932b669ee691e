#include "model/result_set.h"

#include "base/files.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "model/case_identity.h"
#include "model/settings.h"

#include <string.h>

typedef struct input_file {
    const char *path;
    const char *hash;
    const char *unified_path; /* NULL until it is chosen. */
    bool is_matched;          /* By an input of the results file that is being unified. */
} input_file;

typedef struct input_table {
    string_map paths;
    LIST(input_file) inputs;
} input_table;

static bool is_path_of_file(const result_file *file, const char *path) {
    bool is_match = is_same_file(path, file->path) ||
                    (file->metadata_path && is_same_file(path, file->metadata_path));
    for (size_t i = 0; !is_match && i < file->merged_shards.count; i++) {
        is_match = is_path_of_file(file->merged_shards.items[i], path);
    }
    return is_match;
}

bool result_set_contains_path(const result_set *set, const char *path) {
    for (size_t i = 0; i < set->files.count; i++) {
        if (is_path_of_file(set->files.items[i], path)) {
            return true;
        }
    }
    return false;
}

static input_file *add_input(memory_arena *arena, input_table *table, const char *path,
                             const char *hash) {
    const size_t index = string_map_add(arena, &table->paths, path);
    if (index == table->inputs.count) {
        APPEND(arena, table->inputs, (input_file){path, hash});
    }
    return &table->inputs.items[index];
}

/* Adds the rows' input files to `table`, and applies the unified paths that it has. */
static void visit_inputs(memory_arena *arena, input_table *table, const result_row_list *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        result_row *row = rows->items[i];
        for (size_t column = 0; column < row->file->columns.count; column++) {
            const char *hash = get_input_hash(row, column);
            const char *cell = row->cells[column];
            const bool is_unhashed_file = row->file->columns.items[column].role == ROLE_INPUT &&
                                          *cell && !ends_with(cell, ")");
            if (*hash || is_unhashed_file) {
                const input_file *input = add_input(arena, table, cell, hash);
                row->cells[column] = input->unified_path ? input->unified_path : input->path;
            }
        }
    }
}

static const char *get_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Without a hash, as in files of 0.4.0, the name decides, and the rows' facts then verify it. */
static bool is_same_input(const input_file *first, const input_file *second, bool needs_same_name) {
    const bool has_same_name = strcmp(get_file_name(first->path), get_file_name(second->path)) == 0;
    if (!*first->hash || !*second->hash) {
        return has_same_name;
    }
    return strcmp(first->hash, second->hash) == 0 && (has_same_name || !needs_same_name);
}

/* Copies of one file stay distinct inputs, so each earlier input is matched at most once. */
static void match_by_content(input_table *earlier, input_table *current, bool needs_same_name) {
    for (size_t i = 0; i < current->inputs.count; i++) {
        input_file *input = &current->inputs.items[i];
        for (size_t j = 0; !input->unified_path && j < earlier->inputs.count; j++) {
            input_file *other = &earlier->inputs.items[j];
            if (!other->is_matched && is_same_input(other, input, needs_same_name)) {
                input->unified_path = other->path;
                other->is_matched = true;
            }
        }
    }
}

static void match_inputs(input_table *earlier, input_table *current) {
    for (size_t i = 0; i < earlier->inputs.count; i++) {
        input_file *other = &earlier->inputs.items[i];
        const ptrdiff_t index = string_map_find(&current->paths, other->path);
        other->is_matched = index >= 0;
        if (index >= 0) {
            current->inputs.items[index].unified_path = other->path;
        }
    }
    match_by_content(earlier, current, true);
    match_by_content(earlier, current, false);
}

void result_set_unify_input_paths(result_set *set) {
    memory_arena scratch = {0};
    input_table earlier = {0};
    for (size_t i = 0, first = 0; set->files.count > 1 && first < set->rows.count; i++) {
        const result_row_list rows = {set->rows.items + first, set->files.items[i]->row_count};
        input_table current = {0};
        visit_inputs(&scratch, &current, &rows);
        match_inputs(&earlier, &current);
        visit_inputs(&scratch, &current, &rows);
        visit_inputs(&scratch, &earlier, &rows);
        first += rows.count;
    }
    arena_free(&scratch);
}

typedef struct setting_scan {
    const result_file *file; /* That is being scanned. */
    const char *first_value; /* In that file. */
    bool is_swept;
} setting_scan;

static string_list list_unswept_benchmarks(memory_arena *arena, const result_set *set,
                                           const char *name) {
    string_map benchmarks = {0};
    LIST(setting_scan) scans = {0};
    for (size_t i = 0; i < set->rows.count; i++) {
        const result_row *row = set->rows.items[i];
        const char *value = result_row_get_cell(arena, row, name);
        const size_t index = string_map_add(arena, &benchmarks, row->benchmark);
        if (index >= scans.count) {
            APPEND(arena, scans, (setting_scan){0});
        }
        setting_scan *scan = &scans.items[index];
        if (!scan->file || scan->file != row->file) {
            const char *configured = result_row_find_config_value(row, name);
            *scan = (setting_scan){row->file, value,
                                   scan->is_swept || (configured && strchr(configured, ','))};
        }
        scan->is_swept = scan->is_swept || strcmp(value, scan->first_value) != 0;
    }
    string_list unswept = {0};
    for (size_t i = 0; i < scans.count; i++) {
        if (!scans.items[i].is_swept) {
            APPEND(arena, unswept, benchmarks.keys.items[i]);
        }
    }
    return unswept;
}

void result_set_mark_conditions(memory_arena *arena, result_set *set) {
    static const setting_id conditions[] = {SETTING_THREADS, SETTING_SEED};
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        const char *name = get_setting_name(conditions[i]);
        const string_list unswept = list_unswept_benchmarks(arena, set, name);
        for (size_t j = 0; j < set->files.count; j++) {
            result_file *file = set->files.items[j];
            const ptrdiff_t index = result_file_find_column(file, name);
            if (index >= 0 && file->columns.items[index].role == ROLE_SETTING) {
                file->columns.items[index].condition_benchmarks = unswept;
            }
        }
    }
}
