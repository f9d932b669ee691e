#include "analysis/case_parameters.h"

#include "analysis/value_labels.h"
#include "base/string_buffer.h"
#include "base/string_util.h"
#include "model/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A swept parameter while the cases are being formed. */
typedef struct parameter_scan {
    case_parameter parameter;
    size_t *value_indices; /* One for each point. */
    double axis_score;
} parameter_scan;

typedef LIST(parameter_scan) scan_list;

bool is_rank_count(const char *name) {
    return strcmp(name, get_setting_name(SETTING_RANKS)) == 0;
}

static int compare_numerically(const void *first, const void *second) {
    const double a = strtod(*(const char *const *)first, NULL);
    const double b = strtod(*(const char *const *)second, NULL);
    return (a > b) - (a < b);
}

static int compare_alphabetically(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static int compare_axis_scores(const void *first, const void *second) {
    const parameter_scan *a = first;
    const parameter_scan *b = second;
    return a->axis_score != b->axis_score ? (a->axis_score < b->axis_score ? 1 : -1)
                                          : strcmp(a->parameter.name, b->parameter.name);
}

/* The more values, the better an x axis, but a size outranks the rank count. Long values (inputs)
 * win a tie against short ones (choices such as f32). */
static double compute_axis_score(const case_parameter *parameter) {
    const double length = (double)strlen(parameter->values.items[0]);
    const double count = (double)parameter->values.count;
    return is_rank_count(parameter->name) && count > 2 ? 2.99 : count + length / (length + 50);
}

/* In lower case, the columns that have a case role in any of the group's files. */
static string_list list_parameter_names(memory_arena *arena, const result_group *group) {
    string_list names = {0};
    const result_file *file = NULL;
    for (size_t i = 0; i < group->points.count; i++) {
        const result_row *row = group->points.items[i]->row;
        for (size_t j = 0; row->file != file && j < row->file->columns.count; j++) {
            if (is_case_role(result_row_get_role(row, j))) {
                string_list_add(arena, &names,
                                to_lower_case(arena, row->file->columns.items[j].name));
            }
        }
        file = row->file;
    }
    return names;
}

case_parameter make_case_parameter(memory_arena *arena, const char *name, string_list values) {
    case_parameter parameter = {name, values};
    bool is_numeric = true;
    for (size_t i = 0; i < values.count; i++) {
        is_numeric = is_numeric && parse_cell_number(values.items[i], &(double){0});
    }
    if (is_numeric && values.items) {
        qsort(values.items, values.count, sizeof *values.items, compare_numerically);
        parameter.numbers = arena_allocate(arena, values.count, sizeof(double));
        for (size_t i = 0; i < values.count; i++) {
            parameter.numbers[i] = strtod(values.items[i], NULL);
        }
    }
    parameter.labels = format_value_labels(arena, name, &values);
    return parameter;
}

/* The caller frees the scan's value_indices. */
static parameter_scan index_values(memory_arena *arena, const char *name, string_list values,
                                   const string_list *cells) {
    parameter_scan scan = {make_case_parameter(arena, name, values),
                           allocate_zeroed(cells->count, sizeof(size_t))};
    memory_arena scratch = {0};
    string_map indices = {0};
    for (size_t i = 0; i < values.count; i++) {
        string_map_add(&scratch, &indices, values.items[i]);
    }
    for (size_t i = 0; i < cells->count; i++) {
        scan.value_indices[i] = (size_t)string_map_find(&indices, cells->items[i]);
    }
    arena_free(&scratch);
    return scan;
}

/* Adds the column to `scans` if it varies, or else to group->constants. A column that some files
 * lack does not count as varying for that reason alone: only swept parameters are required. */
static void scan_parameter(memory_arena *arena, result_group *group, const char *name, bool is_x,
                           scan_list *scans) {
    const size_t count = group->points.count;
    const string_list cells = {allocate_zeroed(count, sizeof(char *)), count};
    const result_file *file = NULL;
    string_map values = {0};
    string_map stored_values = {0};
    const bool is_timing = strcmp(name, get_setting_name(SETTING_TIMING)) == 0;
    bool has_column = false;
    for (size_t i = 0; i < count; i++) {
        const result_row *row = group->points.items[i]->row;
        has_column = row->file == file ? has_column : result_file_has_column(row->file, name);
        file = row->file;
        cells.items[i] = result_row_get_cell(arena, row, name);
        /* A file without the column has isolated times. */
        cells.items[i] = is_timing && !has_column ? DEFAULT_TIMING : cells.items[i];
        string_map_add(arena, &values, cells.items[i]);
        if ((has_column || is_timing) && stored_values.keys.count < 2) {
            string_map_add(arena, &stored_values, cells.items[i]);
        }
    }
    const char *first = cells.items[0];
    if (is_x || stored_values.keys.count > 1) {
        parameter_scan scan = index_values(arena, name, values.keys, &cells);
        scan.axis_score = is_x ? INFINITY : compute_axis_score(&scan.parameter);
        APPEND(arena, *scans, scan);
    } else if (values.keys.count == 1 && *first &&
               !(is_rank_count(name) && strcmp(first, "1") == 0)) {
        APPEND(arena, group->constants,
               arena_format(arena, "%s=%s", name, format_value_label(arena, name, first)));
    }
    free(cells.items);
}

/* Returns the index in `keys` of the case's values, ignoring `omitted` and dependent ones. */
static size_t add_case_key(memory_arena *arena, string_map *keys, const result_group *group,
                           const size_t *value_indices, parameter_mask omitted) {
    string_buffer key = {0};
    string_buffer_append(&key, "", 0);
    for (size_t i = 0; i < group->swept.count; i++) {
        const case_parameter *parameter = &group->swept.items[i];
        if (!parameter->is_dependent && !(omitted & get_parameter_bit(group, parameter))) {
            string_buffer_printf(&key, "%zu ", value_indices[i]);
        }
    }
    const size_t index = string_map_add(arena, keys, key.bytes);
    string_buffer_free(&key);
    return index;
}

static void assign_cases(memory_arena *arena, result_group *group, const scan_list *scans) {
    memory_arena scratch = {0};
    string_map keys = {0};
    size_t *value_indices = arena_allocate(arena, scans->count, sizeof *value_indices);
    for (size_t i = 0; i < group->points.count; i++) {
        for (size_t j = 0; j < scans->count; j++) {
            value_indices[j] = scans->items[j].value_indices[i];
        }
        const size_t index = add_case_key(&scratch, &keys, group, value_indices, 0);
        if (index >= group->cases.count) {
            APPEND(arena, group->cases, (result_case){value_indices});
            value_indices = arena_allocate(arena, scans->count, sizeof *value_indices);
        }
        APPEND(arena, group->cases.items[index].points, group->points.items[i]);
    }
    arena_free(&scratch);
}

/* A parameter other than the first is dependent if the cases stay distinct without it. */
static void mark_dependent_parameters(result_group *group) {
    for (size_t i = 1; i < group->swept.count; i++) {
        memory_arena scratch = {0};
        string_map keys = {0};
        size_t j = 0;
        group->swept.items[i].is_dependent = true;
        while (j < group->cases.count &&
               add_case_key(&scratch, &keys, group, group->cases.items[j].value_indices, 0) == j) {
            j++;
        }
        group->swept.items[i].is_dependent = j == group->cases.count;
        arena_free(&scratch);
    }
}

void form_cases(memory_arena *arena, result_group *group, const char *x_column) {
    string_list names = list_parameter_names(arena, group);
    const size_t x_index =
        x_column ? string_list_add(arena, &names, to_lower_case(arena, x_column)) : SIZE_MAX;
    scan_list scans = {0};
    for (size_t i = 0; i < names.count; i++) {
        scan_parameter(arena, group, names.items[i], i == x_index, &scans);
    }
    if (group->constants.count > 1) {
        qsort(group->constants.items, group->constants.count, sizeof(char *),
              compare_alphabetically);
    }
    if (scans.count > 1) {
        qsort(scans.items, scans.count, sizeof *scans.items, compare_axis_scores);
    }
    for (size_t i = 0; i < scans.count; i++) {
        APPEND(arena, group->swept, scans.items[i].parameter);
    }
    assign_cases(arena, group, &scans);
    for (size_t i = 0; i < scans.count; i++) {
        free(scans.items[i].value_indices);
    }
    mark_dependent_parameters(group);
}

/* The largest number of the case's points in `column`, or NaN. */
static double get_case_number(const result_case *item, const char *column) {
    double number = NAN;
    for (size_t i = 0; i < item->points.count; i++) {
        number = fmax(number, get_point_number(item->points.items[i], column));
    }
    return number;
}

parameter_mask find_influencing_parameters(const result_group *group, const char *column,
                                           double tolerance) {
    double *numbers = allocate_zeroed(2 * group->cases.count, sizeof *numbers);
    double *first_numbers = numbers + group->cases.count; /* For each key. */
    for (size_t i = 0; i < group->cases.count; i++) {
        numbers[i] = get_case_number(&group->cases.items[i], column);
    }
    parameter_mask mask = 0;
    for (size_t i = 0; i < group->swept.count; i++) {
        const parameter_mask bit = get_parameter_bit(group, &group->swept.items[i]);
        memory_arena scratch = {0};
        string_map keys = {0};
        for (size_t j = 0; j < group->cases.count && !(mask & bit); j++) {
            if (!isnan(numbers[j])) {
                const size_t key_count = keys.keys.count;
                const size_t index =
                    add_case_key(&scratch, &keys, group, group->cases.items[j].value_indices, bit);
                first_numbers[index] = index == key_count ? numbers[j] : first_numbers[index];
                mask |= fabs(numbers[j] - first_numbers[index]) > tolerance * fabs(numbers[j]) ? bit
                                                                                               : 0;
            }
        }
        arena_free(&scratch);
    }
    free(numbers);
    return mask;
}
