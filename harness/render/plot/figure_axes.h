/* Chooses what goes on a figure's axes, and which cases share a panel. Each function fills in
 * `figure`, whose group and request are set, and returns whether the data allows that kind. Unless
 * `is_requested`, the data must also make it worth drawing. */
#ifndef RENDER_PLOT_FIGURE_AXES_H
#define RENDER_PLOT_FIGURE_AXES_H

#include "render/plot/figure.h"

bool choose_winners_axes(plot_figure *figure, bool is_requested);
bool choose_scatter_axes(plot_figure *figure, bool is_requested);
bool choose_roofline_axes(plot_figure *figure, bool is_requested);
bool choose_scaling_axes(plot_figure *figure, bool is_requested);

/* For the implementation with that index. */
bool choose_heatmap_axes(memory_arena *arena, plot_figure *figure, size_t implementation,
                         bool is_requested);

#endif
