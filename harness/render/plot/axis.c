#include "render/plot/axis.h"

#include "base/number_format.h"
#include "base/string_util.h"
#include "render/plot/text_metrics.h"
#include "render/plot/tick_labels.h"

#include <math.h>

enum { TICK_GAP = 6, MAX_VALUE_TICKS = 48 };

double axis_get_value(const plot_axis *axis, double fraction) {
    return axis->is_logarithmic ? axis->low * pow(axis->high / axis->low, fraction)
                                : axis->low + fraction * (axis->high - axis->low);
}

double axis_get_fraction(const plot_axis *axis, double value) {
    return axis->is_logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                : (value - axis->low) / (axis->high - axis->low);
}

void axis_pad(plot_axis *axis, double before, double after) {
    const double data_fraction = 1 - before - after;
    const double low = axis_get_value(axis, -before / data_fraction);
    axis->high = axis_get_value(axis, 1 + after / data_fraction);
    axis->low = low;
}

static void add_tick(memory_arena *arena, plot_axis *axis, double value) {
    const double fraction = axis_get_fraction(axis, value);
    if (fraction > -1e-9 && fraction < 1 + 1e-9) {
        APPEND(arena, axis->ticks, (axis_tick){value});
    }
}

static void add_even_ticks(memory_arena *arena, plot_axis *axis, double max_count) {
    const double min_step = (axis->high - axis->low) / max_count;
    const double unit = pow(10, floor(log10(min_step)));
    const double step = unit * (min_step <= unit       ? 1
                                : min_step <= 2 * unit ? 2
                                : min_step <= 5 * unit ? 5
                                                       : 10);
    for (int i = 0; i <= (int)max_count + 1; i++) {
        add_tick(arena, axis, (floor(axis->low / step) + i) * step);
    }
}

static void add_round_ticks(memory_arena *arena, plot_axis *axis, double max_count) {
    const double decades = axis->is_logarithmic ? log10(axis->high / axis->low) : 0;
    if (decades < 0.7) {
        add_even_ticks(arena, axis, max_count / (1 + decades));
        return;
    }
    const double ticks_per_decade = max_count / decades;
    const int stride = ticks_per_decade >= 0.7 ? 1 : (int)ceil(0.8 / ticks_per_decade);
    const int first = (int)floor(log10(axis->low) / stride) * stride;
    for (int power = first; power <= log10(axis->high); power += stride) {
        add_tick(arena, axis, pow(10, power));
        if (ticks_per_decade >= 2.6 || decades < 1.2) {
            add_tick(arena, axis, 2 * pow(10, power));
            add_tick(arena, axis, 5 * pow(10, power));
        } else if (ticks_per_decade >= 1.7) {
            add_tick(arena, axis, 3 * pow(10, power));
        }
    }
}

void axis_add_ticks(memory_arena *arena, plot_axis *axis, double max_count) {
    add_round_ticks(arena, axis, fmax(max_count, 3));
    label_ticks(arena, axis);
}

plot_axis make_value_axis(value_range range, axis_scale scale, double log_threshold) {
    if (range.low > 0 && (scale == SCALE_LOG ||
                          (scale == SCALE_AUTOMATIC && range.high > log_threshold * range.low))) {
        return (plot_axis){true, range.low, fmax(range.high, 1.1 * range.low)};
    }
    return (plot_axis){false, fmin(range.low, 0), range.high > 0 ? range.high : 1};
}

void axis_set_metric(plot_axis *axis, metric which) {
    axis->title = metric_definitions[which].axis_title;
    axis->is_time = metric_definitions[which].is_time;
}

plot_axis make_metric_axis(const plot_figure *figure, double reference, double log_threshold) {
    memory_arena scratch = {0};
    const size_t *indices = index_figure_series(&scratch, figure);
    value_range range = {reference, reference};
    for (size_t i = 0; i < figure->points.count; i++) {
        const data_point *point = figure->points.items[i];
        if (indices[point->series] != SIZE_MAX) {
            const estimate value = result_row_get_metric(point->row, figure->metric);
            range_include(&range, value.low);
            range_include(&range, value.high);
        }
    }
    arena_free(&scratch);
    plot_axis axis = make_value_axis(range, figure->request->scale, log_threshold);
    axis_set_metric(&axis, figure->metric);
    return axis;
}

double axis_get_max_tick_width(const plot_axis *axis) {
    double max_width = 0;
    for (size_t i = 0; i < axis->ticks.count; i++) {
        max_width = fmax(max_width, measure_text(axis->ticks.items[i].label, FONT_SIZE));
    }
    return max_width;
}

static bool can_fit_ticks(const plot_axis *axis, size_t stride, double length) {
    for (size_t i = stride; i < axis->ticks.count; i += stride) {
        const axis_tick *a = &axis->ticks.items[i - stride];
        const axis_tick *b = &axis->ticks.items[i];
        const double min_distance =
            (measure_text(a->label, FONT_SIZE) + measure_text(b->label, FONT_SIZE)) / 2 + TICK_GAP;
        if (length * (axis_get_fraction(axis, b->value) - axis_get_fraction(axis, a->value)) <
            min_distance) {
            return false;
        }
    }
    return true;
}

void axis_thin_ticks(plot_axis *axis, double length) {
    size_t stride = 1;
    while (!can_fit_ticks(axis, stride, length)) {
        stride++;
    }
    axis->ticks.count = (axis->ticks.count + stride - 1) / stride;
    for (size_t i = 0; i < axis->ticks.count; i++) {
        axis->ticks.items[i] = axis->ticks.items[i * stride];
    }
}

/* Whether the middle value is nearer to the middle of a logarithmic axis than of a linear one. */
static bool is_geometric_sweep(const double *numbers, size_t count) {
    if (count < 2 || numbers[0] <= 0 || numbers[count - 1] < 4 * numbers[0]) {
        return false;
    }
    const size_t middle = count / 2;
    const double ideal = (double)middle / (double)(count - 1);
    const plot_axis log_axis = {true, numbers[0], numbers[count - 1]};
    const plot_axis linear_axis = {false, numbers[0], numbers[count - 1]};
    return fabs(axis_get_fraction(&log_axis, numbers[middle]) - ideal) <=
           fabs(axis_get_fraction(&linear_axis, numbers[middle]) - ideal);
}

/* Whether every value has few significant digits in base 10 or 2, as in a sweep. */
static bool has_round_values(const case_parameter *parameter) {
    for (size_t i = 0; i < parameter->values.count; i++) {
        int exponent = 0;
        const double binary = 16 * frexp(parameter->numbers[i], &exponent);
        if (binary != floor(binary) && !has_three_digits(parameter->numbers[i])) {
            return false;
        }
    }
    return true;
}

plot_axis make_parameter_axis(memory_arena *arena, const case_parameter *parameter, double length) {
    const size_t count = parameter->values.count;
    plot_axis axis = {is_geometric_sweep(parameter->numbers, count), parameter->numbers[0],
                      parameter->numbers[count - 1], parameter->name};
    if (axis.high - axis.low <= 1e-9 * fabs(axis.high)) {
        axis.low -= 1 + fabs(axis.low) / 2;
        axis.high += 1 + fabs(axis.high) / 2;
    }
    axis_pad(&axis, 0.04, 0.04);
    if (count <= MAX_VALUE_TICKS && has_round_values(parameter)) {
        const string_list labels = format_parameter_ticks(arena, parameter);
        for (size_t i = 0; i < count; i++) {
            APPEND(arena, axis.ticks, (axis_tick){parameter->numbers[i], labels.items[i]});
        }
    } else if (axis.is_logarithmic && is_byte_count_name(parameter->name) &&
               axis.high > 8 * axis.low) {
        for (int power = (int)ceil(log2(axis.low)); power <= log2(axis.high); power++) {
            const short_string label = format_parameter(parameter->name, ldexp(1, power));
            APPEND(arena, axis.ticks,
                   (axis_tick){ldexp(1, power), arena_copy_string(arena, label.text)});
        }
    } else {
        axis_add_ticks(arena, &axis, length / 36);
    }
    axis_thin_ticks(&axis, length);
    return axis;
}

plot_axis make_category_axis(memory_arena *arena, const case_parameter *parameter, double length) {
    plot_axis axis = {false, -0.5, (double)parameter->values.count - 0.5, parameter->name};
    const string_list labels = format_parameter_ticks(arena, parameter);
    for (size_t i = 0; i < parameter->values.count; i++) {
        APPEND(arena, axis.ticks, (axis_tick){(double)i, labels.items[i]});
    }
    axis_thin_ticks(&axis, length);
    return axis;
}

void axis_write(memory_arena *arena, const plot_axis *axis, const char *name,
                string_buffer *script) {
    string_buffer_printf(script, "%s logscale %s\nset %srange [%.12g:%.12g]\n",
                         axis->is_logarithmic ? "set" : "unset", name, name, axis->low, axis->high);
    if (axis->ticks.count == 0) {
        string_buffer_printf(script, "unset %stics\n", name);
        return;
    }
    string_buffer_printf(script, "set %stics (", name);
    for (size_t i = 0; i < axis->ticks.count; i++) {
        const axis_tick *tick = &axis->ticks.items[i];
        string_buffer_printf(script, "%s%s %.12g", i > 0 ? ", " : "",
                             quote_gnuplot_string(arena, tick->label), tick->value);
    }
    string_buffer_printf(script, ")\n");
}
