/* The raw samples of each series as a violin with a box plot inside. A panel that merges cases
 * pools their samples, each divided by its row's median. */
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"

#include <stdlib.h>

enum { ROW_HEIGHT = 20, BIN_COUNT = 96, KERNEL_RADIUS = 8, MIN_PANEL_WIDTH = 150 };

/* The axis ends at this quantile, since one outlier can be a thousand times the median. */
static const double last_quantile = 0.99;

static int compare_samples(const void *first, const void *second) {
    const float a = *(const float *)first;
    const float b = *(const float *)second;
    return (a > b) - (a < b);
}

static bool is_pooled(const plot_figure *figure) {
    return figure->merged_parameters == ALL_PARAMETERS;
}

/* The sorted samples of each of the figure's series. */
static sample_list *gather_samples(const plot_canvas *canvas, const figure_panel *panel) {
    const plot_figure *figure = canvas->figure;
    const size_t *indices = index_figure_series(canvas->arena, figure);
    sample_list *lists = arena_allocate(canvas->arena, figure->series.count, sizeof *lists);
    for (size_t i = 0; i < panel->cases.count; i++) {
        for (size_t j = 0; j < panel->cases.items[i]->points.count; j++) {
            const data_point *point = panel->cases.items[i]->points.items[j];
            const sample_list samples = get_point_samples(figure->group->results, point);
            const double divisor = is_pooled(figure) ? point->row->median_us.value : 1;
            for (size_t k = 0; indices[point->series] != SIZE_MAX && k < samples.count; k++) {
                APPEND(canvas->arena, lists[indices[point->series]],
                       (float)(samples.items[k] / divisor));
            }
        }
    }
    for (size_t i = 0; i < figure->series.count; i++) {
        if (lists[i].count > 1) {
            qsort(lists[i].items, lists[i].count, sizeof(float), compare_samples);
        }
    }
    return lists;
}

static double get_quantile(const sample_list *sorted, double fraction) {
    if (sorted->count == 0) {
        return NAN;
    }
    const double position = fraction * (double)(sorted->count - 1);
    const double below = sorted->items[(size_t)floor(position)];
    return below + (position - floor(position)) * (sorted->items[(size_t)ceil(position)] - below);
}

static plot_axis make_sample_axis(const plot_canvas *canvas, const sample_list *lists,
                                  double width) {
    const plot_figure *figure = canvas->figure;
    value_range range = EMPTY_RANGE;
    for (size_t i = 0; i < figure->series.count; i++) {
        range_include(&range, get_quantile(&lists[i], 0));
        range_include(&range, get_quantile(&lists[i], last_quantile));
    }
    plot_axis axis = make_value_axis(range, figure->request->scale, 6);
    if (!axis.is_logarithmic && range.high > 0) {
        axis = (plot_axis){false, 0.998 * range.low, 1.002 * range.high};
    }
    axis_set_metric(&axis, METRIC_TIME);
    if (is_pooled(figure)) {
        axis.title = "Time relative to the row's median";
        axis.is_time = false;
    }
    axis_pad(&axis, 0.04, 0.04);
    axis.low = fmax(axis.low, 0);
    axis_add_ticks(canvas->arena, &axis, width / 26);
    axis_thin_ticks(&axis, width);
    return axis;
}

/* A Gaussian kernel density estimate at BIN_COUNT positions from `low` to `high`, which are
 * fractions of the axis, with Silverman's bandwidth. Returns its maximum. */
static double estimate_density(const sample_list *sorted, const plot_axis *axis, double low,
                               double high, double *density) {
    const double bins_per_axis = (BIN_COUNT - 1) / (high - low);
    double counts[BIN_COUNT] = {0};
    for (size_t i = 0; i < sorted->count; i++) {
        const double bin = round((axis_get_fraction(axis, sorted->items[i]) - low) * bins_per_axis);
        if (bin >= 0 && bin < BIN_COUNT) {
            counts[(size_t)bin]++;
        }
    }
    const double spread = axis_get_fraction(axis, get_quantile(sorted, 0.75)) -
                          axis_get_fraction(axis, get_quantile(sorted, 0.25));
    const double silverman = 0.67 * spread * bins_per_axis * pow((double)sorted->count, -0.2);
    const double bandwidth = fmin(fmax(silverman, 1), KERNEL_RADIUS);
    double maximum = 0;
    for (int i = 0; i < BIN_COUNT; i++) {
        density[i] = 0;
        for (int j = 0; j < BIN_COUNT; j++) {
            density[i] += counts[j] * exp(-0.5 * pow((i - j) / bandwidth, 2));
        }
        maximum = fmax(maximum, density[i]);
    }
    return maximum;
}

static void draw_violin(plot_canvas *canvas, const plot_axis *axis, const sample_list *sorted,
                        size_t index, const char *comment) {
    const double low = axis_get_fraction(axis, get_quantile(sorted, 0));
    const double high = fmin(axis_get_fraction(axis, get_quantile(sorted, 1)), 1);
    if (!(high - low > 1e-6)) {
        return;
    }
    double density[BIN_COUNT];
    const double maximum = estimate_density(sorted, axis, low, high, density);
    string_buffer rows = {0};
    for (int i = 0; i < BIN_COUNT; i++) {
        string_buffer_printf(&rows, "%g\t%.3f\n",
                             axis_get_value(axis, low + (high - low) * i / (BIN_COUNT - 1)),
                             density[i] / maximum);
    }
    const char *block =
        add_data_block(canvas, arena_format(canvas->arena, "density of %s", comment), &rows);
    add_plot_clause(
        canvas,
        "%s using 1:(%zu-0.02-0.43*$2):(%zu+0.02+0.43*$2) with filledcurves fs solid 0.5 "
        "noborder lc rgb \"%s\"",
        block, index, index, figure_get_style(canvas->figure, index).color);
}

static void draw_box(plot_canvas *canvas, const sample_list *sorted, size_t index,
                     const char *comment) {
    string_buffer rows = {0};
    string_buffer_printf(&rows, "%zu\t%g\t%g\t%g\t%g\t%g\t%zu\n", index, get_quantile(sorted, 0.05),
                         get_quantile(sorted, 0.25), get_quantile(sorted, 0.5),
                         get_quantile(sorted, 0.75), get_quantile(sorted, 0.95), sorted->count);
    const char *block = add_data_block(canvas, comment, &rows);
    add_plot_clause(
        canvas, "%s using 2:1:($6-$2):(0) with vectors nohead lw 0.6 lc rgb \"#222222\"", block);
    add_plot_clause(
        canvas, "%s using 3:1:($5-$3):(0) with vectors nohead lw 2.4 lc rgb \"#222222\"", block);
    add_plot_clause(canvas, "%s using 4:1 with points pt 7 ps 0.7*marker_size lc rgb \"#222222\"",
                    block);
    add_plot_clause(canvas, "%s using 4:1 with points pt 7 ps 0.4*marker_size lc rgb \"white\"",
                    block);
}

static void draw_panel(plot_canvas *canvas, const panel_grid *grid, size_t panel_index,
                       const string_list *names) {
    const figure_panel *panel = &canvas->figure->panels.items[panel_index];
    const sample_list *lists = gather_samples(canvas, panel);
    const plot_axis x = make_sample_axis(canvas, lists, grid->width);
    begin_xy_panel(canvas, grid, panel_index, &x,
                   &(plot_axis){false, (double)names->count - 0.5, -0.5});
    write_row_names(canvas, grid, panel_index, names);
    for (size_t i = 0; i < names->count; i++) {
        const char *comment = format_block_comment(canvas, panel, i);
        const data_point *point = figure_find_point(canvas->figure, panel->cases.items[0], i);
        if (lists[i].count > 0) {
            draw_violin(canvas, &x, &lists[i], i, comment);
            draw_box(canvas, &lists[i], i, comment);
        } else if (point) {
            string_buffer_printf(
                &canvas->panel_commands,
                "set label \"%s\" at graph 0.02, first %zu font \",%d\" tc rgb \"" GRAY "\"\n",
                is_timed(point) ? "no samples" : get_point_status(point), i, SMALL_FONT_SIZE);
        }
    }
    end_panel(canvas);
}

void draw_distribution(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    string_list names = {0};
    for (size_t i = 0; i < figure->series.count; i++) {
        APPEND(canvas->arena, names, figure_get_label(figure, i));
    }
    write_heading(canvas);
    panel_grid grid = {
        .left = MARGIN + fit_row_names(canvas, &names) + 6, .gap = 24, .footer_height = 32};
    grid.column_count = count_panel_columns(canvas, canvas->width - grid.left, MIN_PANEL_WIDTH);
    grid.height = fit_panel_height(canvas, ROW_HEIGHT * (double)names.count, grid.column_count);
    grid = lay_out_panels(canvas, grid, MARGIN + 12);
    string_buffer_printf(&canvas->data,
                         "# position\tp5\tp25\tmedian\tp75\tp95\tsamples; or time\tdensity");
    for (size_t i = 0; i < figure->panels.count; i++) {
        draw_panel(canvas, &grid, i, &names);
    }
    if (is_pooled(figure)) {
        APPEND(canvas->arena, canvas->footnotes,
               arena_format(canvas->arena, "The samples of %zu cases are pooled.",
                            figure->group->cases.count));
    }
    APPEND(
        canvas->arena, canvas->footnotes,
        "Dot: median. Bar: quartiles. Line: 5th to 95th percentile. Each axis ends at the largest "
        "99th percentile.");
    add_footnotes(canvas, false);
}
