/* Unconnected markers, one for each row, as in a scatter plot or a roofline. */
#ifndef RENDER_PLOT_POINT_CLOUD_H
#define RENDER_PLOT_POINT_CLOUD_H

#include "render/plot/canvas.h"

typedef struct point_cloud {
    /* NaN omits the point. */
    double (*get_x)(const plot_figure *figure, const data_point *point);
    plot_axis x, y;
    panel_grid grid;
    double failure_y; /* Where failed rows are marked; NaN for nowhere. */
} point_cloud;

/* The range of get_x over the figure's points. */
value_range measure_cloud_x(const plot_figure *figure, const point_cloud *cloud);

/* Whether there are few enough points for error bars. */
bool has_cloud_error_bars(const plot_figure *figure);

/* Adds the panel's points, with the figure's metric as y, to the current plot command. */
void draw_point_cloud(plot_canvas *canvas, const point_cloud *cloud, const figure_panel *panel);

#endif
