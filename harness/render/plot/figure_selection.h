/* Chooses the figures that suit each benchmark's data and the user's request. */
#ifndef RENDER_PLOT_FIGURE_SELECTION_H
#define RENDER_PLOT_FIGURE_SELECTION_H

#include "render/plot/figure.h"

/* Returns at most `max_count` figures, keeping the first ones of each benchmark, and sets
 * `omitted_count` to the number beyond that. */
figure_list select_figures(memory_arena *arena, const grouped_results *results,
                           const figure_request *request, size_t max_count, size_t *omitted_count);

#endif
