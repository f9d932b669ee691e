/* Scaling over threads or ranks, beside the parallel efficiency. Threads share one problem, so the
 * ideal is a linear speed-up. Each rank brings its own data, so the ideal is a constant time. */
#include "analysis/case_parameters.h"
#include "analysis/workload.h"
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"

/* With more cases, one pair of panels shows their geometric mean. */
enum { MAX_SEPARATE_CASES = 4 };

/* For each series and then each count, a measurement relative to the first count. */
typedef estimate *scaling_table;

typedef struct scaling_layout {
    bool is_weak;
    size_t count; /* Of the x values. */
    plot_axis x, y[2];
    panel_grid grid;
} scaling_layout;

/* The gain in rate over `first`. Zipped lists may grow the problem with the threads. */
static estimate compute_gain(const data_point *first, const data_point *point, bool is_weak) {
    if (!first || !point || !is_timed(first) || !is_timed(point)) {
        return (estimate){NAN, NAN, NAN};
    }
    const estimate gain = point == first
                              ? (estimate){1, 1, 1}
                              : estimate_ratio(first->row->median_us, point->row->median_us);
    const double growth = get_work(point) / get_work(first);
    const double factor = !is_weak && fabs(growth - 1) > 1e-3 && isfinite(growth) ? growth : 1;
    return (estimate){factor * gain.value, factor * gain.low, factor * gain.high};
}

static void fill_table(const plot_figure *figure, const figure_panel *panel,
                       const scaling_layout *layout, scaling_table table) {
    const result_case *first_case = NULL;
    for (size_t i = 0; i < panel->cases.count; i++) {
        const result_case *item = panel->cases.items[i];
        first_case = get_value_index(figure->group, item, figure->x) == 0 ? item : first_case;
    }
    for (size_t i = 0; i < figure->series.count * layout->count; i++) {
        table[i] = (estimate){NAN, NAN, NAN};
    }
    for (size_t series = 0; first_case && series < figure->series.count; series++) {
        const data_point *first = figure_find_point(figure, first_case, series);
        for (size_t i = 0; i < panel->cases.count; i++) {
            const result_case *item = panel->cases.items[i];
            table[series * layout->count + get_value_index(figure->group, item, figure->x)] =
                compute_gain(first, figure_find_point(figure, item, series), layout->is_weak);
        }
    }
}

static size_t count_values(const estimate *values, size_t count) {
    size_t value_count = 0;
    for (size_t i = 0; i < count; i++) {
        value_count += !isnan(values[i].value);
    }
    return value_count;
}

/* Each series' mean covers only its most complete cases, so that all its points share them. */
static void fill_mean_table(const plot_canvas *canvas, const scaling_layout *layout,
                            scaling_table table) {
    const plot_figure *figure = canvas->figure;
    const size_t size = figure->series.count * layout->count;
    geometric_mean *means = arena_allocate(canvas->arena, size, sizeof *means);
    size_t *max_counts = arena_allocate(canvas->arena, figure->series.count, sizeof *max_counts);
    for (size_t i = 0; i < 2 * figure->panels.count; i++) {
        fill_table(figure, &figure->panels.items[i % figure->panels.count], layout, table);
        for (size_t series = 0; series < figure->series.count; series++) {
            const size_t first = series * layout->count;
            const size_t count = count_values(&table[first], layout->count);
            max_counts[series] = count > max_counts[series] ? count : max_counts[series];
            const bool is_included = i >= figure->panels.count && count == max_counts[series];
            for (size_t j = first; is_included && j < first + layout->count; j++) {
                if (!isnan(table[j].value)) {
                    geometric_mean_add(&means[j], table[j].value);
                }
            }
        }
    }
    for (size_t i = 0; i < size; i++) {
        const double mean = geometric_mean_get(&means[i]);
        table[i] = (estimate){mean, mean, mean};
    }
}

static double get_ideal_gain(const plot_figure *figure, const scaling_layout *layout,
                             size_t index) {
    return layout->is_weak ? 1 : figure->x->numbers[index] / figure->x->numbers[0];
}

/* What the left panel (`side` 0) or the efficiency panel shows for a gain. */
static estimate convert_gain(const plot_figure *figure, const scaling_layout *layout, estimate gain,
                             size_t index, size_t side) {
    if (side == 0) {
        return layout->is_weak ? (estimate){1 / gain.value, 1 / gain.high, 1 / gain.low} : gain;
    }
    const double factor = 100 / get_ideal_gain(figure, layout, index);
    return (estimate){factor * gain.value, factor * gain.low, factor * gain.high};
}

static estimate get_ideal_value(const plot_figure *figure, const scaling_layout *layout,
                                size_t index, size_t side) {
    const double gain = get_ideal_gain(figure, layout, index);
    return convert_gain(figure, layout, (estimate){gain, gain, gain}, index, side);
}

/* Ticks at the ideal speed-ups, which mirror those of the x axis. */
static void set_ideal_ticks(const plot_canvas *canvas, const scaling_layout *layout, plot_axis *y) {
    y->ticks.count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const double gain = get_ideal_gain(canvas->figure, layout, i);
        APPEND(canvas->arena, y->ticks,
               (axis_tick){gain, arena_format(canvas->arena, "%.4g", gain)});
    }
    axis_thin_ticks(y, layout->grid.height);
}

static void set_y_axes(const plot_canvas *canvas, scaling_layout *layout, const estimate *tables,
                       size_t size) {
    const plot_figure *figure = canvas->figure;
    const bool is_logarithmic =
        make_parameter_axis(canvas->arena, figure->x, canvas->width).is_logarithmic;
    for (size_t side = 0; side < 2; side++) {
        value_range range = EMPTY_RANGE;
        for (size_t i = 0; i < size; i++) {
            const estimate value = convert_gain(figure, layout, tables[i], i % layout->count, side);
            range_include(&range, value.low);
            range_include(&range, value.high);
            range_include(&range, get_ideal_value(figure, layout, i % layout->count, side).value);
        }
        plot_axis *y = &layout->y[side];
        *y = make_value_axis(range, side == 0 ? figure->request->scale : SCALE_LINEAR,
                             is_logarithmic ? 1 : INFINITY);
        y->title = side == 1         ? "Efficiency (%)"
                   : layout->is_weak ? "Relative time (×)"
                                     : "Speed-up (×)";
        axis_pad(y, y->is_logarithmic ? 0.05 : 0, 0.05);
        axis_add_ticks(canvas->arena, y, layout->grid.height / 18);
        if (y->is_logarithmic && !layout->is_weak && y->low > 0.5) {
            set_ideal_ticks(canvas, layout, y);
        }
    }
}

static void draw_panel(plot_canvas *canvas, const scaling_layout *layout, size_t panel_index,
                       const estimate *table) {
    const plot_figure *figure = canvas->figure;
    const size_t side = panel_index % 2;
    const char *quantity = side == 1         ? "efficiency"
                           : layout->is_weak ? "relative time"
                                             : "speed-up";
    begin_xy_panel(canvas, &layout->grid, panel_index, &layout->x, &layout->y[side]);
    string_buffer rows = {0};
    for (size_t i = 0; i < layout->count; i++) {
        append_estimate_row(&rows, figure->x->numbers[i], get_ideal_value(figure, layout, i, side));
    }
    add_plot_clause(
        canvas, "%s using 1:2 with lines dt 2 lw 0.8 lc rgb \"" GRAY "\"",
        add_data_block(canvas, arena_format(canvas->arena, "ideal %s", quantity), &rows));
    for (size_t series = 0; series < figure->series.count; series++) {
        const estimate *gains = &table[series * layout->count];
        for (size_t i = 0; count_values(gains, layout->count) > 0 && i < layout->count; i++) {
            append_estimate_row(&rows, figure->x->numbers[i],
                                convert_gain(figure, layout, gains[i], i, side));
        }
        const char *comment =
            arena_format(canvas->arena, "%s of %s", quantity,
                         format_block_comment(canvas, &figure->panels.items[panel_index], series));
        const char *block = add_data_block(canvas, comment, &rows);
        const series_style style = figure_get_style(figure, series);
        if (block) {
            add_line_clauses(canvas, block, &style, layout->count);
        }
    }
    end_panel(canvas);
}

/* Returns a table for each pair of panels, and replaces the canvas's figure by one with those. */
static const estimate *pair_panels(plot_canvas *canvas, const scaling_layout *layout) {
    const plot_figure *figure = canvas->figure;
    const bool is_mean = figure->panels.count > MAX_SEPARATE_CASES;
    const size_t pair_count = is_mean ? 1 : figure->panels.count;
    const size_t size = figure->series.count * layout->count;
    estimate *tables = arena_allocate(canvas->arena, pair_count * size, sizeof *tables);
    panel_list panels = {0};
    for (size_t i = 0; i < pair_count; i++) {
        figure_panel panel = figure->panels.items[i];
        if (is_mean) {
            panel.title =
                arena_format(canvas->arena, "Geometric mean of %zu cases", figure->panels.count);
            fill_mean_table(canvas, layout, tables);
        } else {
            fill_table(figure, &panel, layout, &tables[i * size]);
        }
        APPEND(canvas->arena, panels, panel);
        APPEND(canvas->arena, panels, panel);
    }
    replace_panels(canvas, panels);
    return tables;
}

void draw_scaling(plot_canvas *canvas) {
    const case_parameter *x = canvas->figure->x;
    const bool has_error_bars = canvas->figure->panels.count <= MAX_SEPARATE_CASES;
    scaling_layout layout = {is_rank_count(x->name), x->values.count};
    const estimate *tables = pair_panels(canvas, &layout);
    const plot_figure *figure = canvas->figure;
    const size_t size = figure->series.count * layout.count;
    add_series_legend_entries(canvas, true);
    APPEND(canvas->arena, canvas->legend, (legend_entry){"ideal", {GRAY, 0, 2}});
    write_heading(canvas);
    const size_t column_count = canvas->width < 300 ? 1 : 2;
    layout.grid = (panel_grid){
        column_count, .has_own_y_titles = true,
        .height = fit_panel_height(canvas, column_count == 1 ? 90 : 130, column_count)};
    set_y_axes(canvas, &layout, tables, size * figure->panels.count / 2);
    layout.grid = lay_out_xy_panels(
        canvas, layout.grid,
        fmax(axis_get_max_tick_width(&layout.y[0]), axis_get_max_tick_width(&layout.y[1])));
    layout.x = make_parameter_axis(canvas->arena, x, layout.grid.width);
    string_buffer_printf(&canvas->data, "# %s\tvalue\tlow\thigh", x->name);
    for (size_t i = 0; i < figure->panels.count; i++) {
        draw_panel(canvas, &layout, i, &tables[i / 2 * size]);
    }
    APPEND(canvas->arena, canvas->footnotes,
           arena_format(canvas->arena, "Each implementation is relative to itself at %s=%s.%s",
                        x->name, x->labels.items[0],
                        layout.is_weak ? " The ideal is a constant time (weak scaling)." : ""));
    add_footnotes(canvas, has_error_bars);
}
