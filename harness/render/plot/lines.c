/* A metric over a swept number: one line for each series. */
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"

#include <math.h>

enum { MAX_FAILURE_ROWS = 5, FAILURE_ROW_PITCH = 6 };

typedef struct line_layout {
    plot_axis x, y;
    /* Failed rows are crosses above the data, in a row for each series. */
    size_t failure_row_count;
    size_t *failure_row_indices;
    double strip_fraction; /* Their fraction of the panel height. */
    panel_grid grid;
} line_layout;

static void assign_failure_rows(const plot_canvas *canvas, line_layout *layout) {
    const plot_figure *figure = canvas->figure;
    layout->failure_row_indices =
        arena_allocate(canvas->arena, figure->series.count, sizeof(size_t));
    size_t failed_series_count = 0;
    for (size_t index = 0; index < figure->series.count; index++) {
        for (size_t i = 0; i < figure->points.count; i++) {
            const data_point *point = figure->points.items[i];
            if (is_failed(point) && point->series == figure->series.items[index]) {
                layout->failure_row_indices[index] = failed_series_count++ % MAX_FAILURE_ROWS;
                break;
            }
        }
    }
    layout->failure_row_count =
        failed_series_count < MAX_FAILURE_ROWS ? failed_series_count : MAX_FAILURE_ROWS;
}

static void draw_series(plot_canvas *canvas, const line_layout *layout, const figure_panel *panel,
                        size_t index) {
    const plot_figure *figure = canvas->figure;
    string_buffer value_rows = {0};
    string_buffer failure_rows = {0};
    bool has_values = false;
    for (size_t i = 0; i < panel->cases.count; i++) {
        const data_point *point = figure_find_point(canvas->figure, panel->cases.items[i], index);
        const size_t x_index = panel->cases.items[i]->value_indices[0];
        const char *x = figure->x->values.items[x_index];
        if (point) {
            const estimate y = result_row_get_metric(point->row, figure->metric);
            has_values = has_values || !isnan(y.value);
            append_estimate_row(&value_rows, figure->x->numbers[x_index], y);
        }
        if (point && is_failed(point)) {
            string_buffer_printf(&failure_rows, "%s\t%s\n", x, get_point_status(point));
        }
    }
    const series_style style = figure_get_style(canvas->figure, index);
    const char *comment = format_block_comment(canvas, panel, index);
    const char *block = has_values ? add_data_block(canvas, comment, &value_rows) : NULL;
    string_buffer_free(&value_rows);
    if (block) {
        add_line_clauses(canvas, block, &style, panel->cases.count);
    }
    const double depth = 1 + FAILURE_ROW_PITCH * ((double)layout->failure_row_indices[index] + 0.5);
    draw_failure_markers(canvas, comment, &failure_rows,
                         axis_get_value(&layout->y, 1 - depth / layout->grid.height), &style);
}

static line_layout compute_layout(plot_canvas *canvas, const reference_lines *references) {
    const plot_figure *figure = canvas->figure;
    line_layout layout = {0};
    assign_failure_rows(canvas, &layout);
    layout.grid = plan_xy_grid(canvas);
    const double height = layout.grid.height;
    const double log_threshold = metric_definitions[figure->metric].is_time ? 8
                                 : figure->metric == METRIC_SPEEDUP         ? 12
                                                                            : INFINITY;
    layout.y = make_metric_axis(figure, references->max_value, log_threshold);
    axis_pad(&layout.y, layout.y.is_logarithmic ? 0.05 : 0, 0.05);
    axis_add_ticks(canvas->arena, &layout.y, height / 20);
    layout.strip_fraction =
        layout.failure_row_count > 0
            ? (FAILURE_ROW_PITCH * (double)layout.failure_row_count + 2) / height
            : 0;
    axis_pad(&layout.y, 0, layout.strip_fraction);
    layout.grid = lay_out_xy_panels(canvas, layout.grid, axis_get_max_tick_width(&layout.y));
    layout.x = make_parameter_axis(canvas->arena, figure->x, layout.grid.width);
    return layout;
}

void draw_lines(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    const reference_lines references = find_reference_lines(canvas);
    add_series_legend_entries(canvas, true);
    add_annotation_legend_entries(canvas, &references, true);
    write_heading(canvas);
    const line_layout layout = compute_layout(canvas, &references);
    string_buffer_printf(&canvas->data, "# %s\t%s\tlow\thigh", figure->x->name,
                         metric_definitions[figure->metric].column);
    for (size_t i = 0; i < figure->panels.count; i++) {
        begin_xy_panel(canvas, &layout.grid, i, &layout.x, &layout.y);
        draw_reference_lines(canvas, &references, true);
        draw_failure_strip(canvas, 0, 1 - layout.strip_fraction);
        for (size_t index = 0; index < figure->series.count; index++) {
            draw_series(canvas, &layout, &figure->panels.items[i], index);
        }
        end_panel(canvas);
    }
    add_footnotes(canvas, true);
}
