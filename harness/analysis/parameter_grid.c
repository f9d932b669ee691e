#include "analysis/parameter_grid.h"

#include "analysis/case_parameters.h"

#include <stdlib.h>

typedef struct located_point {
    size_t cell;
    const data_point *point;
} located_point;

grid_axis scan_grid_axis(memory_arena *arena, const point_list *points, const char *column) {
    grid_axis axis = {0};
    string_map values = {0};
    for (size_t i = 0; i < points->count; i++) {
        const result_row *row = points->items[i]->row;
        const ptrdiff_t index = result_file_find_column(row->file, column);
        if (index >= 0 && *row->cells[index]) {
            string_map_add(arena, &values, row->cells[index]);
            axis.is_tunable = row->file->columns.items[index].role == ROLE_TUNABLE;
        }
    }
    axis.parameter = make_case_parameter(arena, column, values.keys);
    for (size_t i = 0; i < axis.parameter.values.count; i++) {
        string_map_add(arena, &axis.indices, axis.parameter.values.items[i]);
    }
    return axis;
}

static ptrdiff_t find_position(const grid_axis *axis, const result_row *row) {
    const ptrdiff_t index = result_file_find_column(row->file, axis->parameter.name);
    return index < 0 ? -1 : string_map_find(&axis->indices, row->cells[index]);
}

/* By cell, and within a cell the best point first. */
static int compare_located_points(const void *first, const void *second) {
    const located_point *a = first;
    const located_point *b = second;
    return a->cell != b->cell ? (a->cell > b->cell) - (a->cell < b->cell)
                              : compare_row_times(a->point->row, b->point->row);
}

void parameter_grid_add_case(const parameter_grid *grid, const result_case *item,
                             size_t implementation, grid_cell *cells) {
    located_point *points = allocate_zeroed(item->points.count, sizeof *points);
    size_t count = 0;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        if (grid->group->series.items[point->series].implementation == implementation) {
            const ptrdiff_t x = find_position(&grid->x, point->row);
            const ptrdiff_t y = find_position(&grid->y, point->row);
            points[count] =
                (located_point){(size_t)y * grid->x.parameter.values.count + (size_t)x, point};
            count += x >= 0 && y >= 0;
        }
    }
    qsort(points, count, sizeof *points, compare_located_points);
    const data_point *best = find_best_setting(grid->group, item, implementation);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || points[i].cell != points[i - 1].cell) {
            const double value = result_row_get_metric(points[i].point->row, grid->metric).value /
                                 (grid->is_relative ? best->row->median_us.value : 1);
            cells[points[i].cell].has_failed |= is_failed(points[i].point);
            if (value > 0) {
                geometric_mean_add(&cells[points[i].cell].mean, value);
            }
        }
    }
    free(points);
}

string_list list_swept_tunables(memory_arena *arena, const result_group *group,
                                size_t implementation) {
    memory_arena scratch = {0};
    point_list points = {0}; /* One for each setting. */
    bool *is_seen = arena_allocate(&scratch, group->series.count, sizeof *is_seen);
    for (size_t i = 0; i < group->points.count; i++) {
        const size_t series = group->points.items[i]->series;
        if (!is_seen[series] && group->series.items[series].implementation == implementation) {
            is_seen[series] = true;
            APPEND(&scratch, points, group->points.items[i]);
        }
    }
    string_list names = {0};
    const result_file *file = points.count > 1 ? points.items[0]->row->file : NULL;
    size_t *counts = file ? arena_allocate(&scratch, file->columns.count, sizeof *counts) : NULL;
    for (size_t i = 0; file && i < file->columns.count; i++) {
        const result_column *column = &file->columns.items[i];
        const size_t count =
            column->role == ROLE_TUNABLE
                ? scan_grid_axis(&scratch, &points, column->name).parameter.values.count
                : 0;
        if (count > 1) {
            APPEND(arena, names, column->name);
            size_t j = names.count - 1;
            for (; j > 0 && counts[j - 1] < count; j--) {
                counts[j] = counts[j - 1];
                names.items[j] = names.items[j - 1];
            }
            counts[j] = count;
            names.items[j] = column->name;
        }
    }
    arena_free(&scratch);
    return names;
}
