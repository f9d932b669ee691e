/* Turns figures into files: a script NAME.gp, its data NAME.dat, and gnuplot's images. */
#ifndef RENDER_PLOT_GNUPLOT_H
#define RENDER_PLOT_GNUPLOT_H

#include "render/output_guard.h"
#include "render/plot/figure.h"

/* Appends each figure's script and data to `scripts`. `format` is the scripts' default. */
void generate_scripts(memory_arena *arena, const figure_list *figures, const char *format,
                      output_file_list *scripts, string_list *warnings);

/* Runs the figures' `scripts` in a temporary directory. Appends to `images`, for each of `formats`,
 * one image of each figure, and to `messages` the lines that gnuplot printed. */
bool render_images(memory_arena *arena, const figure_list *figures, const output_file_list *scripts,
                   const string_list *formats, output_file_list *images, string_list *messages,
                   error_info *error);

#endif
