/* A performance profile: the fraction of cases in which a series is within a factor of the best
 * time. A case that it failed or skipped is never reached, so its line ends below 100%. */
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"

#include <math.h>
#include <stdlib.h>

enum { MARKER_COUNT = 8 };

typedef LIST(double) ratio_list;

static int compare_ratios(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static ratio_list compute_time_ratios(const plot_canvas *canvas, size_t index) {
    const figure_panel *panel = &canvas->figure->panels.items[0];
    ratio_list ratios = {0};
    for (size_t i = 0; i < panel->cases.count; i++) {
        const data_point *point = figure_find_point(canvas->figure, panel->cases.items[i], index);
        const data_point *best = find_fastest_point(panel->cases.items[i]);
        if (point && is_timed(point)) {
            APPEND(canvas->arena, ratios, point->row->median_us.value / best->row->median_us.value);
        }
    }
    if (ratios.count > 1) {
        qsort(ratios.items, ratios.count, sizeof(double), compare_ratios);
    }
    return ratios;
}

static double get_percentage_within(const plot_canvas *canvas, const ratio_list *ratios,
                                    double factor) {
    size_t low = 0;
    for (size_t high = ratios->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (ratios->items[middle] <= factor) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return 100 * (double)low / (double)canvas->figure->panels.items[0].cases.count;
}

static void draw_series(plot_canvas *canvas, const plot_axis *x, const ratio_list *ratios,
                        size_t index) {
    const series_style style = figure_get_style(canvas->figure, index);
    string_buffer rows = {0};
    string_buffer_printf(&rows, "1\t%g\n", get_percentage_within(canvas, ratios, 1));
    for (size_t i = 0; i < ratios->count; i++) {
        if (ratios->items[i] > 1) {
            string_buffer_printf(&rows, "%g\t%g\n", ratios->items[i],
                                 get_percentage_within(canvas, ratios, ratios->items[i]));
        }
    }
    string_buffer_printf(&rows, "%g\t%g\n", x->high,
                         get_percentage_within(canvas, ratios, x->high));
    add_plot_clause(canvas, "%s with steps dt %d lc rgb \"%s\"",
                    add_data_block(canvas, figure_get_label(canvas->figure, index), &rows),
                    style.dash_type, style.color);
    /* Each series has its markers at other factors, so that they show where lines coincide. */
    const double stagger = ((double)index + 0.5) / (double)canvas->figure->series.count;
    for (int i = 0; i < MARKER_COUNT; i++) {
        const double factor = axis_get_value(x, (i + stagger) / MARKER_COUNT);
        string_buffer_printf(&rows, "%g\t%g\n", factor,
                             get_percentage_within(canvas, ratios, factor));
    }
    const char *comment =
        arena_format(canvas->arena, "markers of %s", figure_get_label(canvas->figure, index));
    add_plot_clause(canvas, "%s with points pt %d lc rgb \"%s\"",
                    add_data_block(canvas, comment, &rows), style.marker, style.color);
}

void draw_profile(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    ratio_list *ratios = arena_allocate(canvas->arena, figure->series.count, sizeof *ratios);
    plot_axis x = {figure->request->scale != SCALE_LINEAR, 1, 1.1};
    for (size_t index = 0; index < figure->series.count; index++) {
        ratios[index] = compute_time_ratios(canvas, index);
        x.high = fmax(x.high,
                      ratios[index].count > 0 ? ratios[index].items[ratios[index].count - 1] : 1);
    }
    add_series_legend_entries(canvas, true);
    write_heading(canvas);
    const panel_grid grid = lay_out_xy_panels(canvas, plan_xy_grid(canvas), 14);
    plot_axis y = {false, -2, 102};
    axis_pad(&x, 0, 0.04);
    axis_add_ticks(canvas->arena, &x, grid.width / 34);
    axis_add_ticks(canvas->arena, &y, fmin(6, grid.height / 14));
    string_buffer_printf(&canvas->data, "# factor\tpercentage of cases");
    x.title = "Time as a multiple of the best";
    y.title = arena_format(canvas->arena, "%% of %zu cases", figure->panels.items[0].cases.count);
    begin_xy_panel(canvas, &grid, 0, &x, &y);
    for (size_t index = 0; index < figure->series.count; index++) {
        draw_series(canvas, &x, &ratios[index], index);
    }
    end_panel(canvas);
    APPEND(canvas->arena, canvas->footnotes,
           "A line shows how many cases take at most that multiple.");
    add_footnotes(canvas, false);
}
