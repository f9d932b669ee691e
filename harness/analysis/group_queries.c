/* The functions of grouping.h that read a finished grouping. */
#include "analysis/grouping.h"
#include "base/string_util.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const data_point *find_series_point(const result_case *item, size_t series) {
    for (size_t i = 0; i < item->points.count; i++) {
        if (item->points.items[i]->series == series) {
            return item->points.items[i];
        }
    }
    return NULL;
}

const data_point *find_fastest_point(const result_case *item) {
    const data_point *fastest = NULL;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        if (is_timed(point) &&
            (!fastest || point->row->median_us.value < fastest->row->median_us.value)) {
            fastest = point;
        }
    }
    return fastest;
}

size_t get_value_index(const result_group *group, const result_case *item,
                       const case_parameter *parameter) {
    return item->value_indices[parameter - group->swept.items];
}

bool is_tied_with(const data_point *point, const data_point *fastest) {
    return is_timed(point) && point->row->median_us.low <= fastest->row->median_us.high;
}

const data_point *find_best_setting(const result_group *group, const result_case *item,
                                    size_t implementation) {
    const data_point *best = NULL;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        if (group->series.items[point->series].implementation == implementation &&
            (!best || is_better_point(point, best))) {
            best = point;
        }
    }
    return best;
}

sample_list get_point_samples(const grouped_results *results, const data_point *point) {
    return results->samples ? results->samples[point - results->points.items[0]] : (sample_list){0};
}

double get_point_number(const data_point *point, const char *column) {
    const ptrdiff_t index = result_file_find_column(point->row->file, column);
    double number = 0;
    if (index >= 0) {
        return parse_cell_number(point->row->cells[index], &number) ? number : NAN;
    }
    const schema_column *schema = schema_find_column(column);
    return schema && schema->type == COLUMN_NUMBER ? schema_get_number(schema, point->row) : NAN;
}

const case_parameter *find_swept_parameter(const result_group *group, const char *name) {
    for (size_t i = 0; i < group->swept.count; i++) {
        if (strcasecmp(group->swept.items[i].name, name) == 0) {
            return &group->swept.items[i];
        }
    }
    return NULL;
}

/* Parameters beyond the width of the mask share its last bit. */
parameter_mask get_parameter_bit(const result_group *group, const case_parameter *parameter) {
    const ptrdiff_t index = parameter ? parameter - group->swept.items : 0;
    return (parameter_mask)(parameter != NULL) << (index < 63 ? index : 63);
}

const char *format_case_label(memory_arena *arena, const result_group *group,
                              const result_case *item) {
    return format_partial_case_label(arena, group, item, 0);
}

const char *format_partial_case_label(memory_arena *arena, const result_group *group,
                                      const result_case *item, parameter_mask omitted) {
    string_list parts = {0};
    for (size_t i = 0; i < group->swept.count; i++) {
        const case_parameter *parameter = &group->swept.items[i];
        const size_t index = item->value_indices[i];
        const bool is_omitted =
            (omitted & get_parameter_bit(group, parameter)) || (omitted && parameter->is_dependent);
        if (!is_omitted && *parameter->values.items[index]) {
            const char *label = parameter->labels.items[index];
            const bool is_input_name = i == 0 && !parameter->numbers && parameter->values.count > 2;
            APPEND(arena, parts,
                   is_input_name ? label : arena_format(arena, "%s=%s", parameter->name, label));
        }
    }
    return join_strings(arena, &parts, ", ");
}

const char *format_group_title(memory_arena *arena, const result_group *group) {
    return strcmp(group->points.items[0]->row->benchmark, group->op) == 0
               ? group->name
               : arena_format(arena, "%s (%s)", group->name, group->op);
}

bool has_failed_point(const point_list *points) {
    for (size_t i = 0; i < points->count; i++) {
        if (is_failed(points->items[i])) {
            return true;
        }
    }
    return false;
}
