/* A metric over two parameters or tunables, with a panel for each implementation. */
#include "analysis/parameter_grid.h"
#include "render/plot/annotations.h"
#include "render/plot/color_scale.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"
#include "render/plot/tick_labels.h"

#include <string.h>

enum { CELL_HEIGHT = 14, MIN_TEXT_HEIGHT = 8 };

typedef struct heatmap_layout {
    parameter_grid values;
    size_t column_count, cell_count; /* Of one panel. */
    double *numbers;                 /* For each panel's cells; NaN where there is none. */
    grid_cell *cells;
    color_scale scale;
    panel_grid grid;
    bool has_numbers;
} heatmap_layout;

/* A mean over fewer cases than the other cells have would not be comparable, so it is omitted. */
static void fill_panel(plot_canvas *canvas, heatmap_layout *layout, size_t panel_index) {
    const figure_panel *panel = &canvas->figure->panels.items[panel_index];
    grid_cell *cells = &layout->cells[panel_index * layout->cell_count];
    for (size_t i = 0; i < panel->cases.count; i++) {
        parameter_grid_add_case(&layout->values, panel->cases.items[i], panel->implementation,
                                cells);
    }
    size_t max_count = 0;
    for (size_t i = 0; i < layout->cell_count; i++) {
        max_count = cells[i].mean.count > max_count ? cells[i].mean.count : max_count;
    }
    for (size_t i = 0; i < layout->cell_count; i++) {
        const bool is_complete = cells[i].mean.count == max_count && !cells[i].has_failed;
        layout->numbers[panel_index * layout->cell_count + i] =
            is_complete ? geometric_mean_get(&cells[i].mean) : NAN;
    }
    const size_t tunable_count =
        list_swept_tunables(canvas->arena, canvas->figure->group, panel->implementation).count;
    if (tunable_count > (size_t)layout->values.x.is_tunable + layout->values.y.is_tunable) {
        string_list_add(canvas->arena, &canvas->footnotes,
                        "Tunables that are on no axis have their best values.");
    }
    if (max_count > 1) {
        string_list_add(
            canvas->arena, &canvas->footnotes,
            arena_format(canvas->arena,
                         "Cells are geometric means of %zu cases, and blank if they lack one.",
                         max_count));
    }
}

static heatmap_layout compute_values(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    memory_arena *arena = canvas->arena;
    heatmap_layout layout = {{figure->group,
                              scan_grid_axis(arena, &figure->points, figure->x_column),
                              scan_grid_axis(arena, &figure->points, figure->y_column),
                              figure->metric, figure->is_relative}};
    layout.column_count = layout.values.x.parameter.values.count;
    layout.cell_count = layout.column_count * layout.values.y.parameter.values.count;
    const size_t total = layout.cell_count * figure->panels.count;
    layout.cells = arena_allocate(arena, total, sizeof *layout.cells);
    layout.numbers = arena_allocate(arena, total, sizeof *layout.numbers);
    for (size_t i = 0; i < figure->panels.count; i++) {
        fill_panel(canvas, &layout, i);
    }
    value_range range = {figure->is_relative ? 1 : NAN, NAN};
    for (size_t i = 0; i < total; i++) {
        range_include(&range, layout.numbers[i]);
    }
    plot_axis *axis = &layout.scale.axis;
    *axis = make_value_axis(range, figure->request->scale, 5);
    if (!axis->is_logarithmic && range.low > 0) {
        *axis = (plot_axis){false, range.low, fmax(range.high, 1.05 * range.low)};
    }
    axis_set_metric(axis, figure->metric);
    layout.scale.is_lower_better = axis->is_time;
    if (figure->is_relative) {
        axis->title = "Time relative to the best setting (×)";
        axis->is_time = false;
    }
    return layout;
}

/* Numbers are written in all cells or in none. */
static bool can_fit_numbers(const plot_canvas *canvas, const heatmap_layout *layout) {
    const double width = layout->grid.width / (double)layout->column_count;
    bool can_fit =
        layout->grid.height >= MIN_TEXT_HEIGHT * (double)layout->values.y.parameter.values.count;
    for (size_t i = 0; can_fit && i < layout->cell_count * canvas->figure->panels.count; i++) {
        can_fit =
            isnan(layout->numbers[i]) ||
            measure_text(format_axis_value(canvas->arena, &layout->scale.axis, layout->numbers[i]),
                         SMALL_FONT_SIZE) +
                    2 <=
                width;
    }
    return can_fit;
}

static void outline_best_cell(plot_canvas *canvas, const heatmap_layout *layout,
                              const double *numbers) {
    size_t best = 0;
    for (size_t i = 1; i < layout->cell_count; i++) {
        const bool is_better =
            layout->scale.is_lower_better ? numbers[i] < numbers[best] : numbers[i] > numbers[best];
        best = is_better || isnan(numbers[best]) ? i : best;
    }
    if (!isnan(numbers[best])) {
        string_buffer_printf(
            &canvas->panel_commands,
            "set object rectangle at first %zu, %zu size 1, 1 front noclip fs empty border rgb "
            "\"#B00020\" lw 1.2\n",
            best % layout->column_count, best / layout->column_count);
        string_list_add(canvas->arena, &canvas->footnotes, "The best cell is outlined.");
    }
}

static void draw_cells(plot_canvas *canvas, const heatmap_layout *layout, size_t panel_index) {
    const double *numbers = &layout->numbers[panel_index * layout->cell_count];
    string_buffer rows = {0};
    string_buffer failure_rows = {0};
    for (size_t i = 0; i < layout->cell_count; i++) {
        const size_t x = i % layout->column_count;
        const size_t y = i / layout->column_count;
        if (layout->cells[panel_index * layout->cell_count + i].has_failed) {
            string_buffer_printf(&failure_rows, "%zu\t%zu\n", x, y);
        }
        if (isnan(numbers[i])) {
            continue;
        }
        const double brightness = color_scale_get_brightness(&layout->scale, numbers[i]);
        string_buffer_printf(&rows, "%zu\t%zu\t%g\t0x%06X\t# %s, %s\n", x, y, numbers[i],
                             get_brightness_color(brightness),
                             layout->values.x.parameter.labels.items[x],
                             layout->values.y.parameter.labels.items[y]);
        if (layout->has_numbers) {
            string_buffer_printf(
                &canvas->panel_commands,
                "set label \"%s\" at first %zu, %zu center front font \",%d\" tc rgb \"%s\"\n",
                format_axis_value(canvas->arena, &layout->scale.axis, numbers[i]), x, y,
                SMALL_FONT_SIZE, brightness < 0.5 ? "white" : "black");
        }
    }
    const char *title = canvas->figure->panels.items[panel_index].title;
    const char *block = add_data_block(canvas, title, &rows);
    if (block) {
        add_plot_clause(
            canvas, "%s using 1:2:(0.5):(0.5):4 with boxxyerror fs solid 1 lw 0.3 lc rgb variable",
            block);
    }
    block = add_data_block(canvas, arena_format(canvas->arena, "failed rows of %s", title),
                           &failure_rows);
    if (block) {
        add_plot_clause(canvas, "%s with points pt %d lc rgb \"" GRAY "\"", block, FAILURE_MARKER);
    }
    if (layout->values.x.is_tunable && layout->values.y.is_tunable) {
        outline_best_cell(canvas, layout, numbers);
    }
}

/* "lanes" for the tunable cuda.vector.lanes. */
static const char *get_axis_title(const grid_axis *axis) {
    const char *dot = strrchr(axis->parameter.name, '.');
    return dot && axis->is_tunable ? dot + 1 : axis->parameter.name;
}

void draw_heatmap(plot_canvas *canvas) {
    heatmap_layout layout = compute_values(canvas);
    const case_parameter *y = &layout.values.y.parameter;
    string_list names = list_row_names(canvas->arena, y);
    bool has_failed_cell = false;
    for (size_t i = 0; i < layout.cell_count * canvas->figure->panels.count; i++) {
        has_failed_cell = has_failed_cell || layout.cells[i].has_failed;
    }
    add_annotation_legend_entries(canvas, &(reference_lines){0}, has_failed_cell);
    write_heading(canvas);
    draw_color_bar(canvas, &layout.scale);
    layout.grid = lay_out_map_panels(canvas, &names, layout.column_count, CELL_HEIGHT);
    layout.has_numbers = can_fit_numbers(canvas, &layout);
    const plot_axis x =
        make_category_axis(canvas->arena, &layout.values.x.parameter, layout.grid.width);
    string_buffer_printf(
        &canvas->data, "# position of %s\tposition of %s\t%s\tcolor", x.title, y->name,
        layout.values.is_relative ? "relative time"
                                  : metric_definitions[layout.values.metric].column);
    axis_write(canvas->arena, &x, "x", &canvas->panel_commands);
    axis_write(canvas->arena, &(plot_axis){false, -0.5, (double)names.count - 0.5}, "y",
               &canvas->panel_commands);
    for (size_t i = 0; i < canvas->figure->panels.count; i++) {
        begin_panel(canvas, &layout.grid, i, get_axis_title(&layout.values.x),
                    get_axis_title(&layout.values.y));
        write_row_names(canvas, &layout.grid, i, &names);
        draw_cells(canvas, &layout, i);
        end_panel(canvas);
    }
    add_footnotes(canvas, false);
}
