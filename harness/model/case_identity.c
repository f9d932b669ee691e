#include "model/case_identity.h"

#include "base/number.h"
#include "base/string_buffer.h"
#include "base/string_util.h"
#include "model/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A spreadsheet keeps fewer digits of a fractional fact than were stored. */
static const double fact_tolerance = 1e-5;

static const char *normalize_path(memory_arena *arena, const char *path) {
    if (strncmp(path, "./", 2) != 0 && !strstr(path, "/./") && !strstr(path, "//")) {
        return path;
    }
    string_buffer result = {0};
    for (const char *c = path; *c; c++) {
        const bool starts_component = c == path || c[-1] == '/';
        if (starts_component && c[0] == '.' && c[1] == '/') {
            c++;
        } else if (!(starts_component && c != path && *c == '/')) {
            string_buffer_append(&result, c, 1);
        }
    }
    return string_buffer_finish(&result, arena);
}

const char *normalize_cell(memory_arena *arena, const char *cell) {
    static const char *const spellings[][2] = {{"nan", ""}, {"true", "true"}, {"false", "false"}};
    double number = 0;
    if (parse_cell_number(cell, &number)) {
        return arena_copy_string(arena, format_exact(number).text);
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(cell, spellings[i][0]) == 0) {
            return spellings[i][1];
        }
    }
    return strcmp(cell, "NA") == 0 ? "" : normalize_path(arena, cell);
}

static int compare_strings(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* A file without the column has isolated times. */
static bool is_default_timing(const result_row *row, size_t column_index) {
    return strcmp(row->cells[column_index], DEFAULT_TIMING) == 0 &&
           strcasecmp(row->file->columns.items[column_index].name,
                      get_setting_name(SETTING_TIMING)) == 0;
}

const char *format_case_key(memory_arena *arena, const result_row *row) {
    memory_arena scratch = {0};
    string_list parts = {0};
    for (size_t i = 0; i < row->file->columns.count; i++) {
        if (*row->cells[i] && is_case_role(result_row_get_role(row, i)) &&
            !is_default_timing(row, i)) {
            APPEND(&scratch, parts,
                   arena_format(&scratch, "%s=%s",
                                to_lower_case(&scratch, row->file->columns.items[i].name),
                                normalize_cell(&scratch, row->cells[i])));
        }
    }
    if (parts.count > 1) {
        qsort(parts.items, parts.count, sizeof *parts.items, compare_strings);
    }
    const char *key = arena_format(arena, "%s\n%s\n%s", row->benchmark, row->op,
                                   join_strings(&scratch, &parts, "\n"));
    arena_free(&scratch);
    return key;
}

const char *get_input_hash(const result_row *row, size_t column_index) {
    const result_column *columns = row->file->columns.items;
    if (columns[column_index].role != ROLE_INPUT) {
        return "";
    }
    const size_t length = strlen(columns[column_index].name);
    for (size_t i = 0; i < row->file->columns.count; i++) {
        if (columns[i].role == ROLE_INPUT_HASH &&
            strncasecmp(columns[i].name, columns[column_index].name, length) == 0 &&
            strcasecmp(columns[i].name + length, INPUT_HASH_SUFFIX) == 0) {
            return row->cells[i];
        }
    }
    return "";
}

static bool values_differ(const char *first, const char *second) {
    double a = 0;
    double b = 0;
    if (parse_cell_number(first, &a) && parse_cell_number(second, &b)) {
        const bool are_integers = a == floor(a) && b == floor(b);
        return fabs(a - b) > (are_integers ? 0 : fact_tolerance * fmax(fabs(a), fabs(b)));
    }
    return *first && *second && strcmp(first, second) != 0;
}

static bool is_allowed(const string_list *allowed, const char *name) {
    return allowed && string_list_find_ignoring_case(allowed, name) < allowed->count;
}

/* The count that 0.4.0 and earlier used without a `threads` key, or NULL. */
static const char *find_old_default_threads(memory_arena *arena, const result_row *row) {
    const metadata_list *metadata = &row->file->metadata;
    if (metadata->count == 0 || metadata_find_value(metadata, "columns", "op")) {
        return NULL;
    }
    const char *variable = metadata_find_value(metadata, "environment", "OMP_NUM_THREADS");
    if (*result_row_get_cell(arena, row, get_setting_name(SETTING_RANKS))) {
        return "1";
    }
    return variable ? variable : metadata_find_value(metadata, "machine", "cores");
}

/* Files of 0.4.0 and earlier have `threads` and `seed` in the meta file unless they are swept. */
static const char *get_condition(memory_arena *arena, const result_row *row, const char *name) {
    const char *cell = result_row_get_cell(arena, row, name);
    const char *configured = *cell ? NULL : result_row_find_config_value(row, name);
    if (!*cell && !configured && strcmp(name, get_setting_name(SETTING_THREADS)) == 0) {
        configured = find_old_default_threads(arena, row);
    }
    return configured && !strchr(configured, ',') ? configured : cell;
}

/* Equal hashes prove equal content. Facts stand in for them with generators and older files. */
static string_list find_input_differences(memory_arena *arena, const result_row *first,
                                          const result_row *second, const string_list *allowed,
                                          bool is_seed_allowed) {
    string_list differences = {0};
    string_list facts = {0};
    bool is_content_equal = false;
    bool is_excused = false;
    for (size_t i = 0; i < first->file->columns.count; i++) {
        const char *name = first->file->columns.items[i].name;
        const ptrdiff_t j = result_file_find_column(second->file, name);
        if (j < 0) {
            continue;
        }
        const column_role role = result_row_get_role(first, i);
        const char *hashes[] = {get_input_hash(first, i), get_input_hash(second, (size_t)j)};
        if (values_differ(hashes[0], hashes[1])) {
            APPEND(arena, differences,
                   arena_format(arena, "the content of %s (column %s)", first->cells[i], name));
        } else if (role == ROLE_FACT && values_differ(first->cells[i], second->cells[j])) {
            APPEND(arena, facts,
                   arena_format(arena, "%s (%s and %s)", name, first->cells[i], second->cells[j]));
        } else {
            is_content_equal = is_content_equal || (*hashes[0] && *hashes[1]);
            if (role != ROLE_INPUT && role != ROLE_INPUT_HASH) {
                continue;
            }
        }
        is_excused = is_excused || is_allowed(allowed, name);
    }
    const bool facts_matter = differences.count > 0 || !(is_content_equal || is_seed_allowed);
    for (size_t i = 0; facts_matter && i < facts.count; i++) {
        APPEND(arena, differences, facts.items[i]);
    }
    return is_excused ? (string_list){0} : differences;
}

const char *describe_identity_difference(memory_arena *arena, const result_row *first,
                                         const result_row *second, const string_list *allowed) {
    const char *const conditions[] = {get_setting_name(SETTING_THREADS),
                                      get_setting_name(SETTING_SEED)};
    const bool is_seed_allowed =
        is_allowed(allowed, get_setting_name(SETTING_SEED)) &&
        values_differ(get_condition(arena, first, get_setting_name(SETTING_SEED)),
                      get_condition(arena, second, get_setting_name(SETTING_SEED)));
    string_list differences =
        find_input_differences(arena, first, second, allowed, is_seed_allowed);
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        const char *a = get_condition(arena, first, conditions[i]);
        const char *b = get_condition(arena, second, conditions[i]);
        if (values_differ(a, b) && !is_allowed(allowed, conditions[i])) {
            APPEND(arena, differences, arena_format(arena, "%s (%s and %s)", conditions[i], a, b));
        }
    }
    return differences.count > 0 ? join_strings(arena, &differences, ", ") : NULL;
}
