/* A metric over two columns, each a parameter or a tunable, for one implementation. */
#ifndef ANALYSIS_PARAMETER_GRID_H
#define ANALYSIS_PARAMETER_GRID_H

#include "analysis/grouping.h"
#include "stats/geometric_mean.h"

typedef struct grid_axis {
    case_parameter parameter;
    string_map indices; /* Of parameter.values. */
    bool is_tunable;
} grid_axis;

/* The distinct non-empty cells of `points` in `column`. */
grid_axis scan_grid_axis(memory_arena *arena, const point_list *points, const char *column);

typedef struct grid_cell {
    geometric_mean mean; /* Over the cases, of the best row in each. */
    bool has_failed;
} grid_cell;

typedef struct parameter_grid {
    const result_group *group;
    grid_axis x, y;
    metric metric;
    bool is_relative; /* Divide each time by that of the implementation's best setting. */
} parameter_grid;

/* Adds the case's rows of `implementation` to `cells`, which are in row-major order. */
void parameter_grid_add_case(const parameter_grid *grid, const result_case *item,
                             size_t implementation, grid_cell *cells);

/* The tunable columns that vary within `implementation`, those with the most values first. */
string_list list_swept_tunables(memory_arena *arena, const result_group *group,
                                size_t implementation);

#endif
