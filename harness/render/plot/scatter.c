/* A metric against a number that describes the input, with one marker for each row. The inputs are
 * unrelated, so no line joins them. */
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"
#include "render/plot/point_cloud.h"

static double get_column_value(const plot_figure *figure, const data_point *point) {
    return get_point_number(point, figure->x_column);
}

void draw_scatter(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    const reference_lines references = find_reference_lines(canvas);
    add_series_legend_entries(canvas, false);
    add_annotation_legend_entries(canvas, &references, true);
    write_heading(canvas);
    point_cloud cloud = {get_column_value, .grid = plan_xy_grid(canvas)};
    const bool is_rate =
        !metric_definitions[figure->metric].is_time && figure->metric != METRIC_SPEEDUP;
    cloud.y = make_metric_axis(figure, references.max_value, is_rate ? INFINITY : 4);
    axis_pad(&cloud.y, cloud.y.is_logarithmic ? 0.05 : 0, 0.05);
    axis_add_ticks(canvas->arena, &cloud.y, cloud.grid.height / 20);
    const double strip_fraction =
        reserve_failure_strip(has_failed_point(&figure->points), &cloud.y, cloud.grid.height);
    cloud.failure_y = axis_get_value(&cloud.y, 1 - strip_fraction / 2);
    cloud.grid = lay_out_xy_panels(canvas, cloud.grid, axis_get_max_tick_width(&cloud.y));
    cloud.x = make_value_axis(measure_cloud_x(figure, &cloud), SCALE_AUTOMATIC, 8);
    cloud.x.title = figure->x_column;
    axis_pad(&cloud.x, cloud.x.low == 0 ? 0 : 0.04, 0.04);
    axis_add_ticks(canvas->arena, &cloud.x, cloud.grid.width / 56);
    axis_thin_ticks(&cloud.x, cloud.grid.width);
    string_buffer_printf(&canvas->data, "# %s\t%s\tlow\thigh", figure->x_column,
                         metric_definitions[figure->metric].column);
    for (size_t i = 0; i < figure->panels.count; i++) {
        begin_xy_panel(canvas, &cloud.grid, i, &cloud.x, &cloud.y);
        draw_reference_lines(canvas, &references, true);
        draw_failure_strip(canvas, 0, 1 - strip_fraction);
        draw_point_cloud(canvas, &cloud, &figure->panels.items[i]);
        end_panel(canvas);
    }
    add_footnotes(canvas, has_cloud_error_bars(figure));
}
