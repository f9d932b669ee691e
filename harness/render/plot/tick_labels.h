/* Labels for all the ticks of an axis, in one notation. */
#ifndef RENDER_PLOT_TICK_LABELS_H
#define RENDER_PLOT_TICK_LABELS_H

#include "render/plot/axis.h"

/* Labels axis->ticks. A time axis gets a natural unit in its title or, where it spans several
 * units, in each label. */
void label_ticks(memory_arena *arena, plot_axis *axis);

/* A label for each value of `parameter`. */
string_list format_parameter_ticks(memory_arena *arena, const case_parameter *parameter);

/* A copy of those labels for the rows of a map, from its top, where the last value is. */
string_list list_row_names(memory_arena *arena, const case_parameter *parameter);

/* A measurement with three significant digits, in the unit of an axis that has its ticks. */
const char *format_axis_value(memory_arena *arena, const plot_axis *axis, double value);

#endif
