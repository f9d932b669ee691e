/* Builds a figure's gnuplot script and data file. Positions are in points from the top left corner,
 * and the canvas grows downwards as elements are added, so no text overlaps. */
#ifndef RENDER_PLOT_CANVAS_H
#define RENDER_PLOT_CANVAS_H

#include "render/plot/axis.h"
#include "render/plot/text_metrics.h"

enum { MARGIN = 6, MAX_LABEL_WIDTH = 330 };

#define GRAY "#555555"
#define GRID_STYLE "back lt 1 lw 0.4 lc rgb \"#DDDDDD\""

typedef struct legend_entry {
    const char *label;
    series_style style; /* A marker, dash_type or fill_density of 0 is not drawn. */
} legend_entry;

typedef struct plot_canvas {
    memory_arena *arena;
    const plot_figure *figure;
    double width;
    double height_change; /* What the panels together must add to their natural height. */
    double bottom;        /* Of the elements added so far. */
    LIST(legend_entry) legend;
    string_list footnotes;
    string_buffer frame_commands; /* The heading, legend and footnotes. */
    string_buffer panel_commands;
    string_buffer data;
    size_t block_count;       /* In `data`. */
    string_list plot_clauses; /* Of the current panel's plot command. */
} plot_canvas;

/* Panels in rows, each with `title_height` above it and `footer_height` below. */
typedef struct panel_grid {
    size_t column_count;
    double left, top, width, height;
    double gap, title_height, footer_height;
    bool has_own_y_titles; /* Every panel has one, not only those in the first column. */
} panel_grid;

/* Adds a label at x, y to `script`. `options` are gnuplot's, such as "center". */
void write_text(const plot_canvas *canvas, string_buffer *script, double x, double y,
                const char *text, double font_size, const char *options);

/* Adds wrapped text below everything else. */
void write_paragraph(plot_canvas *canvas, const char *text, double font_size, const char *options);

/* Makes the canvas draw a copy of its figure that has these panels. */
void replace_panels(plot_canvas *canvas, panel_list panels);

/* How many panels of at least `min_width` to put side by side in `available_width`. */
size_t count_panel_columns(const plot_canvas *canvas, double available_width, double min_width);

/* Writes `names` left of a panel in the first column, at even intervals from the top. Names that
 * would overlap are omitted. */
void write_row_names(plot_canvas *canvas, const panel_grid *grid, size_t index,
                     const string_list *names);

/* Shortens each of `names` in place to suit the figure's width, and returns the largest width. */
double fit_row_names(const plot_canvas *canvas, string_list *names);

/* The height of a panel whose natural one is `height`, in a figure of the requested height. */
double fit_panel_height(const plot_canvas *canvas, double height, size_t column_count);

/* The grid for panels with two numeric axes, of which only column_count and height are set. */
panel_grid plan_xy_grid(const plot_canvas *canvas);

/* lay_out_panels for such a grid, with room for y tick labels of `tick_width`. */
panel_grid lay_out_xy_panels(plot_canvas *canvas, panel_grid grid, double tick_width);

/* lay_out_panels for maps with a row for each of `names`, which it shortens to fit. */
panel_grid lay_out_map_panels(plot_canvas *canvas, string_list *names, size_t cells_per_row,
                              double cell_height);

/* begin_panel with both axes and grid lines. */
void begin_xy_panel(plot_canvas *canvas, const panel_grid *grid, size_t index, const plot_axis *x,
                    const plot_axis *y);

/* Lays out the panels below the heading. The caller sets column_count, left, height, gap and
 * footer_height in `grid`. */
panel_grid lay_out_panels(plot_canvas *canvas, panel_grid grid, double right_margin);

double get_panel_left(const panel_grid *grid, size_t index);
double get_panel_top(const panel_grid *grid, size_t index);

/* Starts a panel with its title, and with the axis titles that are not NULL. */
void begin_panel(plot_canvas *canvas, const panel_grid *grid, size_t index, const char *x_title,
                 const char *y_title);

/* Moves `rows` into the data file. Returns their gnuplot data source, or NULL if `rows` is empty.
 */
const char *add_data_block(plot_canvas *canvas, const char *comment, string_buffer *rows);

/* "cuda.auto (dtype=f32)": the comment of a series' block. `index` is into figure->series. */
const char *format_block_comment(const plot_canvas *canvas, const figure_panel *panel,
                                 size_t index);

__attribute__((format(printf, 2, 3))) void add_plot_clause(plot_canvas *canvas, const char *format,
                                                           ...);

/* Adds the plot clauses for a line with markers and error bars, which a dense line has on only some
 * of its `point_count` points. The block's columns are x, y, low and high. */
void add_line_clauses(plot_canvas *canvas, const char *block, const series_style *style,
                      size_t point_count);

/* Appends such a row; NaN breaks the line. */
void append_estimate_row(string_buffer *rows, double x, estimate y);

void end_panel(plot_canvas *canvas);

/* Writes the footnotes, and returns the height of the whole figure. */
double finish_layout(plot_canvas *canvas);

/* Returns the script, whose default image format is `format`, and frees all buffers but `data`. */
string_buffer finish_script(plot_canvas *canvas, const char *format);

#endif
