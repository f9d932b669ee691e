/* A metric over named inputs. Bars are horizontal, to fit long names. Where they would
 * not fit on a page, only their markers are drawn, in one band for each input. */
#include "base/string_util.h"
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"
#include "render/plot/tick_labels.h"

#include <math.h>

enum {
    MAX_BARS = 110,
    BAR_PITCH = 8,
    GROUP_GAP = 6,
    MIN_BAR_PITCH = 7,
    VALUE_LABEL_WIDTH = 36,
    MIN_PANEL_WIDTH = 150
};
enum { MIN_WRAP_WIDTH = 120, NAME_PITCH = 9, FAILURE_STRIP_WIDTH = 26 };

typedef struct bar_layout {
    plot_axis x;
    panel_grid grid;
    reference_lines references;
    double name_width;
    string_list names; /* Of the groups: the inputs, or the series if there is only one case. */
    size_t first;      /* The index of the x value of the first group. */
    size_t bars_per_group;
    bool markers_only;
    double pitch, group_height;
} bar_layout;

static void set_group_names(const plot_canvas *canvas, bar_layout *layout) {
    const plot_figure *figure = canvas->figure;
    layout->bars_per_group = figure->x ? figure->series.count : 1;
    layout->first = figure->x ? SIZE_MAX : 0;
    size_t last = figure->x ? 0 : figure->series.count - 1;
    for (size_t i = 0; figure->x && i < figure->panels.count; i++) {
        const figure_panel *panel = &figure->panels.items[i];
        const size_t min_index = panel->cases.items[0]->value_indices[0];
        const size_t max_index = panel->cases.items[panel->cases.count - 1]->value_indices[0];
        layout->first = min_index < layout->first ? min_index : layout->first;
        last = max_index > last ? max_index : last;
    }
    for (size_t i = layout->first; i <= last; i++) {
        const char *name =
            figure->x ? figure->x->labels.items[i] : figure_get_label(canvas->figure, i);
        if (figure->x && figure->x->numbers) {
            name = arena_format(canvas->arena, "%s=%s", figure->x->name, name);
        }
        APPEND(canvas->arena, layout->names,
               truncate_text(canvas->arena, name, FONT_SIZE, MAX_LABEL_WIDTH));
    }
}

/* Long names take two lines, where groups are tall enough and there is a space to break at. */
static double compute_name_width(const plot_canvas *canvas, const bar_layout *layout) {
    double max_width = 0;
    double max_word_width = 0;
    for (size_t i = 0; i < layout->names.count; i++) {
        max_width = fmax(max_width, measure_text(layout->names.items[i], FONT_SIZE));
        const string_list words = split_string(canvas->arena, layout->names.items[i], " ");
        for (size_t j = 0; j < words.count; j++) {
            max_word_width = fmax(max_word_width, measure_text(words.items[j], FONT_SIZE));
        }
    }
    const double wrap_width = fmax(max_word_width, fmax(MIN_WRAP_WIDTH, 0.6 * max_width));
    bool can_wrap = layout->bars_per_group > 1;
    for (size_t i = 0; can_wrap && i < layout->names.count; i++) {
        can_wrap =
            wrap_text(canvas->arena, layout->names.items[i], FONT_SIZE, wrap_width + 1).count <= 2;
    }
    return (can_wrap ? fmin(wrap_width, max_width) : max_width) + 1;
}

static string_list wrap_group_name(const plot_canvas *canvas, const bar_layout *layout,
                                   size_t group) {
    return wrap_text(canvas->arena, layout->names.items[group], FONT_SIZE, layout->name_width);
}

/* All but the vertical position, which follows the heading. The canvas may widen. */
static bar_layout measure_layout(plot_canvas *canvas) {
    bar_layout layout = {.references = find_reference_lines(canvas)};
    set_group_names(canvas, &layout);
    layout.name_width = compute_name_width(canvas, &layout);
    /* A requested width is kept, so that the text is not scaled down on the page. */
    const bool is_width_fixed = canvas->figure->request->width > 0;
    layout.name_width = fmin(layout.name_width, is_width_fixed ? 0.42 * canvas->width : INFINITY);
    const double left = MARGIN + layout.name_width + 6;
    canvas->width = fmax(canvas->width, is_width_fixed ? 0 : left + MIN_PANEL_WIDTH + MARGIN);
    const size_t column_count = count_panel_columns(canvas, canvas->width - left, MIN_PANEL_WIDTH);
    const size_t row_count = (canvas->figure->panels.count + column_count - 1) / column_count;
    const double count = (double)layout.bars_per_group;
    layout.markers_only = row_count * layout.names.count * layout.bars_per_group > MAX_BARS;
    layout.pitch = layout.markers_only ? fmin(3, 14 / count) : BAR_PITCH;
    double min_height = NAME_PITCH;
    for (size_t i = 0; i < layout.names.count; i++) {
        const double lines = (double)wrap_group_name(canvas, &layout, i).count;
        min_height = fmax(min_height, NAME_PITCH * lines);
    }
    const double group_count = (double)layout.names.count;
    const double natural_height = fmax(min_height + 3, count * layout.pitch + GROUP_GAP);
    layout.group_height =
        fmax(min_height,
             fit_panel_height(canvas, natural_height * group_count, column_count) / group_count);
    layout.pitch *= layout.group_height / natural_height;
    layout.markers_only = layout.markers_only || layout.pitch < MIN_BAR_PITCH;
    layout.grid = (panel_grid){.column_count = column_count,
                               .left = left,
                               .gap = 16,
                               .footer_height = 32,
                               .height = layout.group_height * (double)layout.names.count};
    return layout;
}

/* Speed-ups on a logarithmic axis grow from 1, to either side. */
static double get_bar_origin(const plot_canvas *canvas, const bar_layout *layout) {
    return layout->x.is_logarithmic && canvas->figure->metric == METRIC_SPEEDUP ? 1 : layout->x.low;
}

/* Writes to the right of `x`, or of a reference line that would cross the text. */
static void write_bar_label(plot_canvas *canvas, const bar_layout *layout, double x, double y,
                            const char *text, const char *color) {
    const double label_extent = (measure_text(text, SMALL_FONT_SIZE) + 7) / layout->grid.width;
    for (size_t i = 0; i < layout->references.count; i++) {
        const double distance = axis_get_fraction(&layout->x, layout->references.items[i].value) -
                                axis_get_fraction(&layout->x, x);
        x = distance > 0 && distance < label_extent ? layout->references.items[i].value : x;
    }
    string_buffer_printf(
        &canvas->panel_commands,
        "set label %s at first %g, %.3f left offset 0.9, 0 front font \",%d\" tc rgb \"%s\"\n",
        quote_gnuplot_string(canvas->arena, text), x, y, SMALL_FONT_SIZE, color);
}

/* Adds a point to the value or failure rows of its series. `y` counts groups, from the top. */
static void add_point(plot_canvas *canvas, const bar_layout *layout, const data_point *point,
                      double y, string_buffer *value_rows, string_buffer *failure_rows) {
    const estimate value = result_row_get_metric(point->row, canvas->figure->metric);
    const double start = get_bar_origin(canvas, layout);
    const char *name = layout->names.items[lround(y)];
    if (!isnan(value.value)) {
        string_buffer_printf(value_rows, "%.3f\t%g\t%g\t%g\t# %s\n", y, value.value, value.low,
                             value.high, name);
        if (!layout->markers_only) {
            write_bar_label(canvas, layout, fmax(value.high, start), y,
                            format_axis_value(canvas->arena, &layout->x, value.value), "#222222");
        }
    } else if (is_failed(point) && layout->markers_only) {
        string_buffer_printf(failure_rows, "%.3f\t%s\t# %s\n", y, get_point_status(point), name);
    } else if (!is_timed(point) && !layout->markers_only) {
        write_bar_label(canvas, layout, start, y,
                        arena_format(canvas->arena, "%s%s", is_failed(point) ? "× " : "",
                                     get_point_status(point)),
                        is_failed(point) ? "#B00020" : GRAY);
    }
}

static void draw_series(plot_canvas *canvas, const bar_layout *layout, const figure_panel *panel,
                        size_t index) {
    const bool is_grouped = canvas->figure->x != NULL;
    const double pitch = layout->pitch / layout->group_height;
    const double offset =
        is_grouped ? pitch * ((double)index - (double)(layout->bars_per_group - 1) / 2) : 0;
    string_buffer value_rows = {0};
    string_buffer failure_rows = {0};
    for (size_t i = 0; i < panel->cases.count; i++) {
        const data_point *point = figure_find_point(canvas->figure, panel->cases.items[i], index);
        const size_t group =
            is_grouped ? panel->cases.items[i]->value_indices[0] - layout->first : index;
        if (point) {
            add_point(canvas, layout, point, (double)group + offset, &value_rows, &failure_rows);
        }
    }
    const series_style style = figure_get_style(canvas->figure, index);
    const char *comment = format_block_comment(canvas, panel, index);
    const char *block = add_data_block(canvas, comment, &value_rows);
    if (block && !layout->markers_only) {
        add_plot_clause(
            canvas,
            "%s using 2:1:(%.12g):2:($1-%.4f):($1+%.4f) with boxxyerror fs solid %g border "
            "lw 0.5 lc rgb \"%s\"",
            block, get_bar_origin(canvas, layout), 0.42 * pitch, 0.42 * pitch, style.fill_density,
            style.color);
    }
    if (block) {
        add_plot_clause(canvas, "%s using 2:1:3:4 with xerrorbars pt %d lw 0.7 lc rgb \"%s\"",
                        block, style.marker, style.color);
    }
    block = add_data_block(canvas, arena_format(canvas->arena, "failed rows of %s", comment),
                           &failure_rows);
    if (block) {
        const double from_end = 4 + 6 * (double)(index % 4);
        add_plot_clause(canvas, "%s using (%g):1 with points pt %d lc rgb \"%s\"", block,
                        axis_get_value(&layout->x, 1 - from_end / layout->grid.width),
                        FAILURE_MARKER, style.color);
    }
}

static void write_group_labels(plot_canvas *canvas, const bar_layout *layout, size_t panel_index) {
    const double top = get_panel_top(&layout->grid, panel_index);
    for (size_t i = 0; i < layout->names.count; i++) {
        const string_list lines = wrap_group_name(canvas, layout, i);
        const double middle = top + layout->group_height * ((double)i + 0.5);
        for (size_t j = 0; panel_index % layout->grid.column_count == 0 && j < lines.count; j++) {
            write_text(canvas, &canvas->panel_commands, layout->grid.left - 5,
                       middle + NAME_PITCH * ((double)j - (double)(lines.count - 1) / 2),
                       lines.items[j], FONT_SIZE, "right");
        }
        if (layout->markers_only && i % 2 == 0) {
            string_buffer_printf(
                &canvas->panel_commands,
                "set object rectangle from graph 0, first %zu-0.5 to graph 1, first %zu+0.5 "
                "back fc rgb \"#F0F0F0\" fs solid noborder\n",
                i, i);
        }
    }
}

void draw_bars(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    bar_layout layout = measure_layout(canvas);
    for (size_t index = 0; figure->x && index < figure->series.count; index++) {
        const series_style style = figure_get_style(canvas->figure, index);
        const series_style sample = {style.color, style.marker, 0,
                                     layout.markers_only ? 0 : style.fill_density};
        APPEND(canvas->arena, canvas->legend,
               (legend_entry){figure_get_label(canvas->figure, index), sample});
    }
    add_annotation_legend_entries(canvas, &layout.references, layout.markers_only);
    write_heading(canvas);
    layout.grid = lay_out_panels(canvas, layout.grid, MARGIN + 10);
    const bool is_ratio_or_time =
        metric_definitions[figure->metric].is_time || figure->metric == METRIC_SPEEDUP;
    layout.x =
        make_metric_axis(figure, layout.references.max_value, is_ratio_or_time ? 25 : INFINITY);
    const double strip_fraction = layout.markers_only && has_failed_point(&figure->points)
                                      ? FAILURE_STRIP_WIDTH / layout.grid.width
                                      : 0;
    axis_pad(&layout.x, layout.x.is_logarithmic ? 0.06 : 0,
             layout.markers_only ? 0.04 : VALUE_LABEL_WIDTH / layout.grid.width);
    axis_add_ticks(canvas->arena, &layout.x, (1 - strip_fraction) * layout.grid.width / 28);
    axis_thin_ticks(&layout.x, (1 - strip_fraction) * layout.grid.width);
    axis_pad(&layout.x, 0, strip_fraction);
    string_buffer_printf(&canvas->data, "# position\t%s\tlow\thigh",
                         metric_definitions[figure->metric].column);
    axis_write(canvas->arena, &layout.x, "x", &canvas->panel_commands);
    axis_write(canvas->arena, &(plot_axis){false, (double)layout.names.count - 0.5, -0.5}, "y",
               &canvas->panel_commands);
    string_buffer_printf(&canvas->panel_commands, "set grid xtics " GRID_STYLE "\n");
    for (size_t i = 0; i < figure->panels.count; i++) {
        begin_panel(canvas, &layout.grid, i, layout.x.title, NULL);
        write_group_labels(canvas, &layout, i);
        draw_failure_strip(canvas, 1 - strip_fraction, 0);
        draw_reference_lines(canvas, &layout.references, false);
        for (size_t index = 0; index < figure->series.count; index++) {
            draw_series(canvas, &layout, &figure->panels.items[i], index);
        }
        end_panel(canvas);
    }
    add_footnotes(canvas, true);
}
