/* The title, subtitle and legend of a figure. */
#ifndef RENDER_PLOT_HEADING_H
#define RENDER_PLOT_HEADING_H

#include "render/plot/canvas.h"

/* Adds a legend entry with a marker for each of the figure's series. */
void add_series_legend_entries(plot_canvas *canvas, bool has_lines);

/* Writes the title, the devices, the constant parameters and canvas->legend. canvas->width must not
 * change afterwards. */
void write_heading(plot_canvas *canvas);

#endif
