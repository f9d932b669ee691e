#include "analysis/grouping.h"

#include "analysis/baselines.h"
#include "analysis/case_parameters.h"
#include "analysis/series.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/utf8.h"
#include "model/variant_label.h"

#include <string.h>

/* The file's stem, or its path if another file has the same stem. */
static const char *get_default_label(memory_arena *arena, const result_set *set, size_t index) {
    const char *path = set->files.items[index]->path;
    const char *stem = get_path_stem(arena, path);
    for (size_t i = 0; i < set->files.count; i++) {
        if (i != index && strcmp(get_path_stem(arena, set->files.items[i]->path), stem) == 0) {
            return redact_home_directories(arena, path);
        }
    }
    return stem;
}

static void create_points(memory_arena *arena, const grouping_options *options,
                          grouped_results *results) {
    const result_set *set = results->set;
    const size_t *variants =
        index_variant_labels(arena, set, options->x_column, &results->variants);
    data_point *points = arena_allocate(arena, set->rows.count, sizeof *points);
    results->points.items = arena_allocate(arena, set->rows.count, sizeof(data_point *));
    for (size_t i = 0; i < set->rows.count; i++) {
        points[i] = (data_point){set->rows.items[i], variants[i]};
        results->points.items[results->points.count++] = &points[i];
    }
    identify_baselines(arena, results, &options->baselines);
}

/* Simulated rows have their own groups, so that no figure, mean or comparison mixes them with
 * measured ones. */
static const char *format_group_name(memory_arena *arena, const result_row *row) {
    return row->flags & FLAG_SIMULATED ? arena_format(arena, "simulated %s", row->benchmark)
                                       : row->benchmark;
}

static void form_groups(memory_arena *arena, const grouping_options *options,
                        grouped_results *results) {
    memory_arena scratch = {0};
    string_map names = {0};
    size_t dropped_count = 0;
    size_t index = 0;
    const result_row *previous = NULL;
    for (size_t i = 0; i < results->points.count; i++) {
        const result_row *row = results->points.items[i]->row;
        if (!result_filter_accepts_row(&options->filter, row)) {
            continue;
        }
        if (options->x_column && !*result_row_get_cell(&scratch, row, options->x_column)) {
            dropped_count++;
            continue;
        }
        if (!previous || previous->benchmark != row->benchmark || previous->op != row->op ||
            (previous->flags ^ row->flags) & FLAG_SIMULATED) {
            index = string_map_add(
                &scratch, &names,
                arena_format(&scratch, "%s\n%s", format_group_name(&scratch, row), row->op));
        }
        previous = row;
        if (index >= results->groups.count) {
            APPEND(arena, results->groups,
                   (result_group){format_group_name(arena, row), row->op, results});
        }
        APPEND(arena, results->groups.items[index].points, results->points.items[i]);
    }
    if (dropped_count > 0) {
        APPEND(arena, results->warnings,
               arena_format(arena, "omitted %zu rows that have no value of %s", dropped_count,
                            options->x_column));
    }
    arena_free(&scratch);
}

void group_results(memory_arena *arena, const result_set *set, const grouping_options *options,
                   grouped_results *results) {
    *results = (grouped_results){set, .renames = options->renames};
    for (size_t i = 0; i < set->files.count; i++) {
        const char *label = i < options->file_labels.count ? options->file_labels.items[i]
                                                           : get_default_label(arena, set, i);
        APPEND(arena, results->file_labels, make_printable(arena, label));
    }
    create_points(arena, options, results);
    form_groups(arena, options, results);
    for (size_t i = 0; i < results->groups.count; i++) {
        form_cases(arena, &results->groups.items[i], options->x_column);
        form_series(arena, results, &results->groups.items[i], &options->order);
    }
}
