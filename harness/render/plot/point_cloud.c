#include "render/plot/point_cloud.h"

#include "render/plot/annotations.h"

#include <stdlib.h>

/* Points in one panel. Beyond the first limit, markers are small and translucent. */
enum { MAX_SPARSE_POINTS = 120, MAX_EXACT_POINTS = 12000 };

/* Beyond MAX_EXACT_POINTS, a series has at most one marker in each cell of a grid this size. */
enum { GRID_COLUMNS = 72, GRID_ROWS = 40 };

typedef struct cloud_series {
    string_buffer value_rows, failure_rows;
    uint64_t occupied[GRID_COLUMNS]; /* A bit for each row of the grid. */
} cloud_series;

value_range measure_cloud_x(const plot_figure *figure, const point_cloud *cloud) {
    value_range range = EMPTY_RANGE;
    for (size_t i = 0; i < figure->points.count; i++) {
        if (!is_skipped(figure->points.items[i])) {
            range_include(&range, cloud->get_x(figure, figure->points.items[i]));
        }
    }
    return range;
}

bool has_cloud_error_bars(const plot_figure *figure) {
    return figure->points.count <= MAX_SPARSE_POINTS * figure->panels.count;
}

/* Returns whether the grid's cell was free. */
static bool occupy_cell(cloud_series *series, const point_cloud *cloud, double x, double y) {
    const double column = GRID_COLUMNS * axis_get_fraction(&cloud->x, x);
    const double row = GRID_ROWS * axis_get_fraction(&cloud->y, y);
    uint64_t *bits = &series->occupied[(size_t)fmin(fmax(column, 0), GRID_COLUMNS - 1)];
    const uint64_t bit = (uint64_t)1 << (unsigned)fmin(fmax(row, 0), GRID_ROWS - 1);
    const bool is_free = !(*bits & bit);
    *bits |= bit;
    return is_free;
}

static void add_case(const plot_figure *figure, const point_cloud *cloud, const result_case *item,
                     const size_t *indices, cloud_series *all_series) {
    memory_arena scratch = {0};
    const char *label = format_case_label(&scratch, figure->group, item);
    const bool is_exact = figure->points.count <= MAX_EXACT_POINTS;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const double x = cloud->get_x(figure, point);
        if (indices[point->series] == SIZE_MAX || isnan(x)) {
            continue;
        }
        cloud_series *series = &all_series[indices[point->series]];
        const estimate y = result_row_get_metric(point->row, figure->metric);
        if (has_plottable_value(point, figure->metric) &&
            (is_exact || occupy_cell(series, cloud, x, y.value))) {
            string_buffer_printf(&series->value_rows, "%.15g\t%g\t%g\t%g\t# %s\n", x, y.value,
                                 y.low, y.high, label);
        } else if (is_failed(point) && !isnan(cloud->failure_y) &&
                   (is_exact || occupy_cell(series, cloud, x, cloud->failure_y))) {
            string_buffer_printf(&series->failure_rows, "%.15g\t%s\t# %s\n", x,
                                 get_point_status(point), label);
        }
    }
    arena_free(&scratch);
}

void draw_point_cloud(plot_canvas *canvas, const point_cloud *cloud, const figure_panel *panel) {
    const plot_figure *figure = canvas->figure;
    const size_t *indices = index_figure_series(canvas->arena, figure);
    cloud_series *series = allocate_zeroed(figure->series.count, sizeof *series);
    for (size_t i = 0; i < panel->cases.count; i++) {
        add_case(figure, cloud, panel->cases.items[i], indices, series);
    }
    for (size_t position = 0; position < 2 * figure->series.count; position++) {
        const size_t i = position % figure->series.count;
        /* The series with the first color is drawn last, on top of the others. */
        const size_t variant = figure->group->series.items[figure->series.items[i]].variant;
        if ((figure->palette[variant].color_index == 0) != (position >= figure->series.count)) {
            continue;
        }
        const series_style style = figure_get_style(figure, i);
        const char *comment = format_block_comment(canvas, panel, i);
        const char *block = add_data_block(canvas, comment, &series[i].value_rows);
        if (block && has_cloud_error_bars(figure)) {
            add_plot_clause(canvas, "%s using 1:2:3:4 with yerrorbars pt %d lw 0.7 lc rgb \"%s\"",
                            block, style.marker, style.color);
        } else if (block) {
            add_plot_clause(
                canvas, "%s using 1:2 with points pt %d ps 0.6*marker_size lw 0.5 lc rgb \"#40%s\"",
                block, style.marker, style.color + 1);
        }
        draw_failure_markers(canvas, comment, &series[i].failure_rows, cloud->failure_y, &style);
    }
    free(series);
    if (figure->points.count > MAX_EXACT_POINTS) {
        string_list_add(canvas->arena, &canvas->footnotes, "Overlapping markers are drawn once.");
    }
}
