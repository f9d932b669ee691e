/* Colors for the values of an axis, and the bar that explains them. */
#ifndef RENDER_PLOT_COLOR_SCALE_H
#define RENDER_PLOT_COLOR_SCALE_H

#include "render/plot/canvas.h"

typedef struct color_scale {
    plot_axis axis;
    bool is_lower_better; /* Better values are brighter. */
} color_scale;

/* From 0 for the worst value to 1 for the best. */
double color_scale_get_brightness(const color_scale *scale, double value);

/* 0xRRGGBB, on a scale whose lightness is monotonic, so that it survives printing in gray. */
unsigned get_brightness_color(double brightness);

/* Adds ticks to the scale's axis, and draws it below everything else. */
void draw_color_bar(plot_canvas *canvas, color_scale *scale);

#endif
