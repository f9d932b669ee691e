/* Reference lines, failure marks and footnotes, which all kinds of figure share. */
#ifndef RENDER_PLOT_ANNOTATIONS_H
#define RENDER_PLOT_ANNOTATIONS_H

#include "render/plot/canvas.h"

enum { FAILURE_MARKER = 2 }; /* gnuplot's cross. */

/* A line across every panel: the baseline's speed-up of 1, or a device's peak bandwidth. */
typedef struct reference_line {
    double value;
    legend_entry entry;
} reference_line;

typedef struct reference_lines {
    reference_line *items;
    size_t count;
    double max_value; /* NaN if there are none. */
} reference_lines;

reference_lines find_reference_lines(const plot_canvas *canvas);

/* Draws them into the current panel. */
void draw_reference_lines(plot_canvas *canvas, const reference_lines *references,
                          bool is_horizontal);

/* Shades the current panel from `left`, `bottom` (fractions of it) to the top right. Failed rows
 * are marked there, beyond the last tick, where they cannot be read as values. */
void draw_failure_strip(plot_canvas *canvas, double left, double bottom);

/* Draws a cross at height `y` for each of `rows`, whose first column is x. */
void draw_failure_markers(plot_canvas *canvas, const char *comment, string_buffer *rows, double y,
                          const series_style *style);

/* If `has_failures`, extends the finished axis `y` by a strip for one row of crosses,
 * and returns the strip's fraction of the panel's `height`; otherwise 0. */
double reserve_failure_strip(bool has_failures, plot_axis *y, double height);

/* Adds the reference lines to the legend, and the failure marker if it is used and a row failed. */
void add_annotation_legend_entries(plot_canvas *canvas, const reference_lines *references,
                                   bool uses_failure_marker);

/* Adds footnotes on the baseline, the error bars, and the rows and series that are not shown. */
void add_footnotes(plot_canvas *canvas, bool has_error_bars);

#endif
