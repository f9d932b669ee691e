#include "render/plot/canvas.h"

#include "base/string_util.h"

#include <math.h>

enum {
    MIN_PANEL_HEIGHT = 40,
    MAX_MAP_HEIGHT = 440,
    MIN_XY_PANEL_WIDTH = 160,
    MAX_LINE_MARKERS = 48
};

void write_text(const plot_canvas *canvas, string_buffer *script, double x, double y,
                const char *text, double font_size, const char *options) {
    string_buffer_printf(script, "set label %s at screen X(%.1f), Y(%.1f) %s",
                         quote_gnuplot_string(canvas->arena, text), x, y, options);
    string_buffer_printf(script, font_size == FONT_SIZE ? "\n" : " font \",%g\"\n", font_size);
}

void write_paragraph(plot_canvas *canvas, const char *text, double font_size, const char *options) {
    const string_list lines = wrap_text(canvas->arena, text, font_size, canvas->width - 2 * MARGIN);
    for (size_t i = 0; i < lines.count; i++) {
        write_text(canvas, &canvas->frame_commands, MARGIN, canvas->bottom + 0.7 * font_size,
                   lines.items[i], font_size, options);
        canvas->bottom += 1.4 * font_size;
    }
}

const char *format_block_comment(const plot_canvas *canvas, const figure_panel *panel,
                                 size_t index) {
    return *panel->title ? arena_format(canvas->arena, "%s (%s)",
                                        figure_get_label(canvas->figure, index), panel->title)
                         : figure_get_label(canvas->figure, index);
}

void replace_panels(plot_canvas *canvas, panel_list panels) {
    plot_figure *copy = arena_allocate(canvas->arena, 1, sizeof *copy);
    *copy = *canvas->figure;
    copy->panels = panels;
    canvas->figure = copy;
}

double fit_row_names(const plot_canvas *canvas, string_list *names) {
    double max_width = 0;
    for (size_t i = 0; i < names->count; i++) {
        names->items[i] =
            truncate_text(canvas->arena, names->items[i], FONT_SIZE, 0.42 * canvas->width);
        max_width = fmax(max_width, measure_text(names->items[i], FONT_SIZE));
    }
    return max_width;
}

void write_row_names(plot_canvas *canvas, const panel_grid *grid, size_t index,
                     const string_list *names) {
    const double pitch = grid->height / (double)names->count;
    const size_t stride = (size_t)ceil((FONT_SIZE + 1) / pitch);
    for (size_t i = 0; index % grid->column_count == 0 && i < names->count; i += stride) {
        write_text(canvas, &canvas->panel_commands, grid->left - 5,
                   get_panel_top(grid, index) + pitch * ((double)i + 0.5), names->items[i],
                   FONT_SIZE, "right");
    }
}

size_t count_panel_columns(const plot_canvas *canvas, double available_width, double min_width) {
    const size_t count = canvas->figure->panels.count;
    const size_t max_columns = (size_t)fmin(3, fmax(1, available_width / min_width));
    const size_t rows = (count + max_columns - 1) / max_columns;
    return (count + rows - 1) / rows;
}

static string_list wrap_panel_title(const plot_canvas *canvas, const panel_grid *grid,
                                    size_t index) {
    return wrap_text(canvas->arena, canvas->figure->panels.items[index].title, FONT_SIZE,
                     grid->width);
}

panel_grid lay_out_panels(plot_canvas *canvas, panel_grid grid, double right_margin) {
    const size_t count = canvas->figure->panels.count;
    const double column_count = (double)grid.column_count;
    grid.width =
        (canvas->width - grid.left - right_margin - grid.gap * (column_count - 1)) / column_count;
    grid.top = canvas->bottom;
    size_t max_line_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t line_count = wrap_panel_title(canvas, &grid, i).count;
        max_line_count = line_count > max_line_count ? line_count : max_line_count;
    }
    grid.title_height = LINE_HEIGHT * (double)max_line_count + 4;
    canvas->bottom = get_panel_top(&grid, count - 1) + grid.height + grid.footer_height;
    return grid;
}

double fit_panel_height(const plot_canvas *canvas, double height, size_t column_count) {
    const size_t row_count = (canvas->figure->panels.count + column_count - 1) / column_count;
    return fmax(fmin(height, MIN_PANEL_HEIGHT), height + canvas->height_change / (double)row_count);
}

panel_grid plan_xy_grid(const plot_canvas *canvas) {
    const size_t column_count = count_panel_columns(canvas, canvas->width, MIN_XY_PANEL_WIDTH);
    const double height = fmin(200, fmax(120, 0.58 * canvas->width / (double)column_count));
    return (panel_grid){column_count, .height = fit_panel_height(canvas, height, column_count)};
}

panel_grid lay_out_xy_panels(plot_canvas *canvas, panel_grid grid, double tick_width) {
    grid.left = MARGIN + LINE_HEIGHT + tick_width + 8;
    grid.gap = tick_width + 20 + (grid.has_own_y_titles ? LINE_HEIGHT : 0);
    grid.footer_height = fmax(grid.footer_height, 32);
    return lay_out_panels(canvas, grid, MARGIN + 12);
}

panel_grid lay_out_map_panels(plot_canvas *canvas, string_list *names, size_t cells_per_row,
                              double cell_height) {
    panel_grid grid = {.left = MARGIN + LINE_HEIGHT + fit_row_names(canvas, names) + 8,
                       .gap = 24,
                       .footer_height = 32};
    grid.column_count = count_panel_columns(canvas, canvas->width - grid.left,
                                            fmax(130, 32 * (double)cells_per_row));
    grid.height = fit_panel_height(canvas, fmin(cell_height * (double)names->count, MAX_MAP_HEIGHT),
                                   grid.column_count);
    return lay_out_panels(canvas, grid, MARGIN + 12);
}

double get_panel_left(const panel_grid *grid, size_t index) {
    return grid->left + (double)(index % grid->column_count) * (grid->width + grid->gap);
}

double get_panel_top(const panel_grid *grid, size_t index) {
    const size_t row = index / grid->column_count;
    return grid->top + grid->title_height +
           (double)row * (grid->title_height + grid->height + grid->footer_height);
}

void begin_panel(plot_canvas *canvas, const panel_grid *grid, size_t index, const char *x_title,
                 const char *y_title) {
    string_buffer *script = &canvas->panel_commands;
    const double left = get_panel_left(grid, index);
    const double top = get_panel_top(grid, index);
    const double middle = left + grid->width / 2;
    string_buffer_printf(script,
                         "\nset lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n"
                         "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n",
                         left, left + grid->width, top, top + grid->height);
    const string_list title_lines = wrap_panel_title(canvas, grid, index);
    for (size_t i = 0; i < title_lines.count; i++) {
        write_text(canvas, script, middle, top + 3 - LINE_HEIGHT * (double)(title_lines.count - i),
                   title_lines.items[i], FONT_SIZE, "center");
    }
    if (x_title) {
        write_text(canvas, script, middle, top + grid->height + 21,
                   truncate_text(canvas->arena, x_title, FONT_SIZE, grid->width), FONT_SIZE,
                   "center");
    }
    if (y_title && (grid->has_own_y_titles || index % grid->column_count == 0)) {
        write_text(canvas, script, left - grid->left + MARGIN + 4, top + grid->height / 2,
                   truncate_text(canvas->arena, y_title, FONT_SIZE, grid->height + 2 * LINE_HEIGHT),
                   FONT_SIZE, "center rotate by 90");
    }
}

void begin_xy_panel(plot_canvas *canvas, const panel_grid *grid, size_t index, const plot_axis *x,
                    const plot_axis *y) {
    begin_panel(canvas, grid, index, x->title, y->title);
    axis_write(canvas->arena, x, "x", &canvas->panel_commands);
    axis_write(canvas->arena, y, "y", &canvas->panel_commands);
    string_buffer_printf(&canvas->panel_commands, "set grid %sxtics %sytics " GRID_STYLE "\n",
                         x->ticks.count > 0 ? "" : "no", y->ticks.count > 0 ? "" : "no");
}

const char *add_data_block(plot_canvas *canvas, const char *comment, string_buffer *rows) {
    if (rows->length == 0) {
        return NULL;
    }
    string_buffer_printf(&canvas->data, "\n\n# index %zu: %s\n%s", canvas->block_count, comment,
                         rows->bytes);
    string_buffer_free(rows);
    return arena_format(canvas->arena, "data index %zu", canvas->block_count++);
}

void add_plot_clause(plot_canvas *canvas, const char *format, ...) {
    string_buffer clause = {0};
    va_list arguments;
    va_start(arguments, format);
    string_buffer_vprintf(&clause, format, arguments);
    va_end(arguments);
    APPEND(canvas->arena, canvas->plot_clauses, string_buffer_finish(&clause, canvas->arena));
}

void add_line_clauses(plot_canvas *canvas, const char *block, const series_style *style,
                      size_t point_count) {
    add_plot_clause(canvas, "%s using 1:($2) with lines dt %d lc rgb \"%s\"", block,
                    style->dash_type, style->color);
    add_plot_clause(canvas,
                    "%s every %zu using 1:($2):3:4 with yerrorbars pt %d lw 0.7 lc rgb \"%s\"",
                    block, (point_count - 1) / MAX_LINE_MARKERS + 1, style->marker, style->color);
}

void append_estimate_row(string_buffer *rows, double x, estimate y) {
    string_buffer_printf(rows, isnan(y.value) ? "%.15g\tNaN\tNaN\tNaN\n" : "%.15g\t%g\t%g\t%g\n", x,
                         y.value, y.low, y.high);
}

void end_panel(plot_canvas *canvas) {
    string_buffer_printf(&canvas->panel_commands,
                         "plot %s\nunset label; unset arrow; unset object\n",
                         canvas->plot_clauses.count > 0
                             ? join_strings(canvas->arena, &canvas->plot_clauses, ", \\\n     ")
                             : "NaN");
    canvas->plot_clauses = (string_list){0};
}

/* Each terminal has its own units; these factors make a point the same in all three. */
static void write_terminal_settings(string_buffer *script) {
    string_buffer_printf(
        script, "if (format eq \"svg\") {\n"
                "    set terminal svg size width*4/3, height*4/3 dynamic noenhanced background "
                "\"white\" \\\n"
                "        font font fontscale 4./3 linewidth 4./3 dashlength 1\n"
                "    marker_size = 0.8\n"
                "}\n"
                "if (format eq \"png\") {\n"
                "    set terminal pngcairo size width*4, height*4 noenhanced \\\n"
                "        font font fontscale 3 linewidth 4 dashlength 0.45\n"
                "    marker_size = 2.4\n"
                "}\n"
                "if (format eq \"pdf\") {\n"
                "    set terminal pdfcairo size width/72, height/72 noenhanced \\\n"
                "        font font fontscale 0.75 linewidth 2 dashlength 0.7\n"
                "    marker_size = 0.5\n"
                "}\n");
}

double finish_layout(plot_canvas *canvas) {
    if (!canvas->figure->request->omits_footnote) {
        write_paragraph(canvas, join_strings(canvas->arena, &canvas->footnotes, " "),
                        SMALL_FONT_SIZE, "left tc rgb \"" GRAY "\"");
    }
    return canvas->bottom + MARGIN;
}

string_buffer finish_script(plot_canvas *canvas, const char *format) {
    const char *name = canvas->figure->name;
    string_buffer script = {0};
    string_buffer_printf(
        &script,
        "# Run in this directory: gnuplot %s.gp, or gnuplot -e 'format=\"pdf\"' %s.gp\n"
        "reset\nset encoding utf8\nif (!exists(\"format\")) { format = \"%s\" }\n"
        "data = \"%s.dat\"\nfont = \"sans-serif,%d\"\n\n"
        "# X and Y take points from the top left corner.\n"
        "width = %.0f.0; height = %.0f.0\nX(x) = x / width; Y(y) = 1 - y / height\n\n",
        name, name, format, name, FONT_SIZE, canvas->width,
        fmax(canvas->bottom + MARGIN, canvas->figure->request->height));
    write_terminal_settings(&script);
    string_buffer_printf(
        &script,
        "set output \"%s.\".format\n\nunset key\nset pointsize marker_size\n"
        "set border 3 lw 0.6\n"
        "set tics out nomirror scale 0.4\nset errorbars 0\nunset pointintervalbox\n"
        "set multiplot\n\n%s%s\n"
        "unset multiplot\nunset output\n",
        name, canvas->frame_commands.bytes ? canvas->frame_commands.bytes : "",
        canvas->panel_commands.bytes);
    string_buffer_free(&canvas->frame_commands);
    string_buffer_free(&canvas->panel_commands);
    return script;
}
