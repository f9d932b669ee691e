/* One drawing function for each figure_kind. */
#ifndef RENDER_PLOT_FIGURE_KINDS_H
#define RENDER_PLOT_FIGURE_KINDS_H

#include "render/plot/canvas.h"

void draw_lines(plot_canvas *canvas);
void draw_bars(plot_canvas *canvas);
void draw_profile(plot_canvas *canvas);
void draw_winners(plot_canvas *canvas);
void draw_scatter(plot_canvas *canvas);
void draw_roofline(plot_canvas *canvas);
void draw_scaling(plot_canvas *canvas);
void draw_distribution(plot_canvas *canvas);
void draw_heatmap(plot_canvas *canvas);
void draw_history(plot_canvas *canvas);

typedef struct figure_kind_info {
    const char *name; /* For --kind. */
    void (*draw)(plot_canvas *canvas);
    const char *requirement; /* What the rows need, for the error when no figure results. */
} figure_kind_info;

extern const figure_kind_info figure_kinds[KIND_COUNT];

#endif
