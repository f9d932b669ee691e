/* The figures of one benchmark: which kinds suit its data, and what goes on their axes. */
#ifndef RENDER_PLOT_GROUP_FIGURES_H
#define RENDER_PLOT_GROUP_FIGURES_H

#include "render/plot/figure.h"

/* In the order of their kinds. Their names are not yet unique. */
figure_list select_group_figures(memory_arena *arena, const result_group *group,
                                 const figure_request *request, const palette_entry *palette);

#endif
