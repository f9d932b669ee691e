/* The color, marker and line type of each variant, which are the same in every figure. */
#ifndef RENDER_PLOT_SERIES_STYLE_H
#define RENDER_PLOT_SERIES_STYLE_H

#include "analysis/grouping.h"

typedef struct palette_entry {
    size_t color_index, marker_index;
    size_t reuse_count; /* The variants of the same operation that got this color earlier. */
} palette_entry;

/* In gnuplot's terms. */
typedef struct series_style {
    const char *color;
    int marker;
    int dash_type;
    double fill_density; /* Of a bar, from 0 to 1. */
} series_style;

/* One entry for each of results->variants. Rows that the filter dropped count too, so that
 * filtering changes no style. */
palette_entry *assign_palette(memory_arena *arena, const grouped_results *results);

series_style get_series_style(const palette_entry *palette, const result_series *series);

#endif
