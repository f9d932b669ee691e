/* A map over two parameters, each cell in the color of the fastest series. */
#include "base/number_format.h"
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"
#include "render/plot/tick_labels.h"

#include <math.h>

enum {
    CELL_HEIGHT = 22,
    MIN_MARKER_CELL_WIDTH = 7,
    MIN_NUMBER_CELL_WIDTH = 21,
    MIN_NUMBER_CELL_HEIGHT = 15
};

static const double cell_fill_density = 0.4;

static bool is_winner(const plot_canvas *canvas, const result_case *item, size_t index) {
    const data_point *winner = find_fastest_point(item);
    return winner && winner->series == canvas->figure->series.items[index];
}

static bool is_tie(const result_case *item) {
    const data_point *winner = find_fastest_point(item);
    for (size_t i = 0; winner && i < item->points.count; i++) {
        if (item->points.items[i] != winner && is_tied_with(item->points.items[i], winner)) {
            return true;
        }
    }
    return false;
}

static void add_cell(const plot_canvas *canvas, const result_case *item, string_buffer *rows) {
    const plot_figure *figure = canvas->figure;
    string_buffer_printf(rows, "%zu\t%zu\t# %s\n", get_value_index(figure->group, item, figure->x),
                         get_value_index(figure->group, item, figure->y),
                         format_case_label(canvas->arena, figure->group, item));
}

/* Returns whether it wrote any speed-up. */
static bool write_speedups(plot_canvas *canvas, const figure_panel *panel) {
    const plot_figure *figure = canvas->figure;
    bool has_speedups = false;
    for (size_t i = 0; i < panel->cases.count; i++) {
        const result_case *item = panel->cases.items[i];
        const data_point *winner = find_fastest_point(item);
        const double speedup = winner ? winner->row->speedup.value : NAN;
        if (speedup < 1e4) {
            string_buffer_printf(
                &canvas->panel_commands,
                "set label \"%s\" at first %zu, %zu-0.2 center front font \",%d\"\n",
                format_significant(speedup).text, get_value_index(figure->group, item, figure->x),
                get_value_index(figure->group, item, figure->y), SMALL_FONT_SIZE);
            has_speedups = true;
        }
    }
    return has_speedups;
}

/* Draws the cells that the series wins outright or, with `is_tied`, those that it leads in a tie.
 */
static void draw_cells(plot_canvas *canvas, const figure_panel *panel, double cell_width,
                       size_t index, bool is_tied) {
    string_buffer rows = {0};
    for (size_t i = 0; i < panel->cases.count; i++) {
        if (is_winner(canvas, panel->cases.items[i], index) &&
            is_tie(panel->cases.items[i]) == is_tied) {
            add_cell(canvas, panel->cases.items[i], &rows);
        }
    }
    const series_style style = figure_get_style(canvas->figure, index);
    const char *comment = arena_format(canvas->arena, "%s%s", is_tied ? "ties of " : "",
                                       format_block_comment(canvas, panel, index));
    const char *block = add_data_block(canvas, comment, &rows);
    if (!block) {
        return;
    }
    add_plot_clause(canvas, "%s using 1:2:(0.5):(0.5) with boxxyerror fs solid %g %s lc rgb \"%s\"",
                    block, is_tied ? cell_fill_density / 4 : cell_fill_density,
                    cell_width < MIN_MARKER_CELL_WIDTH ? "noborder" : "border rgb \"white\"",
                    style.color);
    if (cell_width >= MIN_MARKER_CELL_WIDTH) {
        add_plot_clause(canvas, "%s using 1:($2+0.2) with points pt %d lc rgb \"%s\"", block,
                        style.marker, style.color);
    }
    if (is_tied) {
        string_list_add(canvas->arena, &canvas->footnotes,
                        "A pale cell is a tie: another confidence interval overlaps the winner's.");
    }
}

static void draw_panel(plot_canvas *canvas, const figure_panel *panel, double cell_width) {
    string_buffer rows = {0};
    for (size_t index = 0; index < canvas->figure->series.count; index++) {
        draw_cells(canvas, panel, cell_width, index, false);
        draw_cells(canvas, panel, cell_width, index, true);
    }
    for (size_t i = 0; i < panel->cases.count; i++) {
        if (has_failed_point(&panel->cases.items[i]->points)) {
            add_cell(canvas, panel->cases.items[i], &rows);
        }
    }
    const char *block = add_data_block(canvas, "cases with a failed row", &rows);
    if (block) {
        add_plot_clause(canvas, "%s using ($1+%g):($2+%g) with points pt %d lc rgb \"" GRAY "\"",
                        block, cell_width >= MIN_NUMBER_CELL_WIDTH ? 7 / cell_width : 0,
                        cell_width >= MIN_NUMBER_CELL_WIDTH ? 0.2 : -0.2, FAILURE_MARKER);
    }
}

void draw_winners(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    string_list names = list_row_names(canvas->arena, figure->y);
    for (size_t index = 0; index < figure->series.count; index++) {
        const series_style style = figure_get_style(canvas->figure, index);
        APPEND(canvas->arena, canvas->legend,
               (legend_entry){figure_get_label(canvas->figure, index),
                              {style.color, style.marker, 0, cell_fill_density}});
    }
    add_annotation_legend_entries(canvas, &(reference_lines){0}, true);
    write_heading(canvas);
    const double cell_count = (double)figure->x->values.count;
    const panel_grid grid =
        lay_out_map_panels(canvas, &names, figure->x->values.count, CELL_HEIGHT);
    const plot_axis x = make_category_axis(canvas->arena, figure->x, grid.width);
    string_buffer_printf(&canvas->data, "# position of %s\tposition of %s", figure->x->name,
                         figure->y->name);
    axis_write(canvas->arena, &x, "x", &canvas->panel_commands);
    axis_write(canvas->arena, &(plot_axis){false, -0.5, (double)names.count - 0.5}, "y",
               &canvas->panel_commands);
    bool has_speedups = false;
    for (size_t i = 0; i < figure->panels.count; i++) {
        begin_panel(canvas, &grid, i, figure->x->name, figure->y->name);
        write_row_names(canvas, &grid, i, &names);
        has_speedups |= grid.width / cell_count >= MIN_NUMBER_CELL_WIDTH &&
                        grid.height >= MIN_NUMBER_CELL_HEIGHT * (double)names.count &&
                        write_speedups(canvas, &figure->panels.items[i]);
        draw_panel(canvas, &figure->panels.items[i], grid.width / cell_count);
        end_panel(canvas);
    }
    if (has_speedups) {
        APPEND(canvas->arena, canvas->footnotes, "Numbers are the winner's speed-up.");
    }
    add_footnotes(canvas, false);
}
