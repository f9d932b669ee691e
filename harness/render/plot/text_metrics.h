/* Measures, wraps, truncates and quotes the text of figures. Sizes and widths are in points. */
#ifndef RENDER_PLOT_TEXT_METRICS_H
#define RENDER_PLOT_TEXT_METRICS_H

#include "base/arena.h"

enum { TITLE_FONT_SIZE = 9, FONT_SIZE = 7, SMALL_FONT_SIZE = 6, LINE_HEIGHT = 10 };

/* An upper bound on the width in DejaVu Sans, the widest of the common sans-serif fonts. */
double measure_text(const char *text, double font_size);

/* Lines no wider than `width`, broken at spaces where possible. An empty `text` has none. */
string_list wrap_text(memory_arena *arena, const char *text, double font_size, double width);

/* `text`, with an ellipsis for its middle if it is wider than `width`. */
const char *truncate_text(memory_arena *arena, const char *text, double font_size, double width);

/* A gnuplot string literal, quotes included, with commands, macros and escapes disabled. */
const char *quote_gnuplot_string(memory_arena *arena, const char *text);

#endif
