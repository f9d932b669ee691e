/* Axis ranges and ticks. assay chooses them, not gnuplot, so that the layout knows their size. */
#ifndef RENDER_PLOT_AXIS_H
#define RENDER_PLOT_AXIS_H

#include "base/string_buffer.h"
#include "render/plot/figure.h"

typedef struct axis_tick {
    double value;
    const char *label;
} axis_tick;

typedef struct plot_axis {
    bool is_logarithmic;
    double low, high;
    const char *title; /* May be NULL. */
    bool is_time;      /* Values are microseconds, and `title` ends in a unit in parentheses. */
    double time_unit;  /* In microseconds; 0 if each label has its own. */
    LIST(axis_tick) ticks;
} plot_axis;

typedef struct value_range {
    double low, high; /* NaN if it is empty. */
} value_range;

#define EMPTY_RANGE ((value_range){NAN, NAN})

/* Ignores NaN. */
static inline void range_include(value_range *range, double value) {
    *range = (value_range){fmin(range->low, value), fmax(range->high, value)};
}

/* Convert between a value and its fraction of the axis length, which may be outside [0, 1]. */
double axis_get_value(const plot_axis *axis, double fraction);
double axis_get_fraction(const plot_axis *axis, double value);

/* Extends the range. `before` and `after` are fractions of the new length. */
void axis_pad(plot_axis *axis, double before, double after);

/* Adds at most `max_count` ticks at round values, and settles the unit. Call it once. */
void axis_add_ticks(memory_arena *arena, plot_axis *axis, double max_count);

/* Keeps every nth tick, for the smallest n at which the labels fit in `length` points. */
void axis_thin_ticks(plot_axis *axis, double length);

/* An axis over `range`, without ticks. It is logarithmic if `scale` says so, or if maximum /
 * minimum exceeds `log_threshold`. A linear one starts at 0. */
plot_axis make_value_axis(value_range range, axis_scale scale, double log_threshold);

/* Gives the axis the title and the kind of unit of a metric. */
void axis_set_metric(plot_axis *axis, metric which);

/* make_value_axis for the figure's metric and for `reference` (unless NaN). */
plot_axis make_metric_axis(const plot_figure *figure, double reference, double log_threshold);

/* The range of a numeric parameter, `length` points long, with non-overlapping tick labels. */
plot_axis make_parameter_axis(memory_arena *arena, const case_parameter *parameter, double length);

/* The parameter's values at 0, 1, 2..., with non-overlapping tick labels. */
plot_axis make_category_axis(memory_arena *arena, const case_parameter *parameter, double length);

double axis_get_max_tick_width(const plot_axis *axis);

/* Writes the gnuplot settings of the axis `name`, "x" or "y". */
void axis_write(memory_arena *arena, const plot_axis *axis, const char *name,
                string_buffer *script);

#endif
