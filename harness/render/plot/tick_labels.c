#include "render/plot/tick_labels.h"

#include "base/number_format.h"

#include <math.h>
#include <string.h>

typedef struct time_unit {
    const char *name;
    double microseconds;
} time_unit;

static const time_unit *find_time_unit(double microseconds) {
    static const time_unit units[] = {{"ns", 1e-3}, {"µs", 1}, {"ms", 1e3}, {"s", 1e6}};
    size_t index = COUNT_OF(units) - 1;
    while (index > 0 && microseconds < 0.9995 * units[index].microseconds) {
        index--;
    }
    return &units[index];
}

static bool needs_exponent(double value, double max_plain) {
    return fabs(value) >= max_plain || (value != 0 && fabs(value) < 0.999e-3);
}

static const char *format_tick(memory_arena *arena, double value, bool has_exponent) {
    return has_exponent && value != 0 ? arena_copy_string(arena, format_scientific(value).text)
                                      : arena_format(arena, "%.12g", value);
}

static void label_time_ticks(memory_arena *arena, plot_axis *axis) {
    const size_t count = axis->ticks.count;
    const time_unit *last =
        find_time_unit(count > 0 ? axis->ticks.items[count - 1].value : axis->high);
    const bool has_one_unit =
        count == 0 || !axis->is_logarithmic || find_time_unit(axis->ticks.items[0].value) == last;
    const int name_length = (int)strcspn(axis->title, "(") - 1;
    axis->time_unit = has_one_unit ? last->microseconds : 0;
    axis->title = has_one_unit
                      ? arena_format(arena, "%.*s (%s)", name_length, axis->title, last->name)
                      : arena_format(arena, "%.*s", name_length, axis->title);
    for (size_t i = 0; i < count; i++) {
        axis_tick *tick = &axis->ticks.items[i];
        const time_unit *unit = has_one_unit ? last : find_time_unit(tick->value);
        tick->label = arena_format(arena, "%.10g%s%s", tick->value / unit->microseconds,
                                   has_one_unit ? "" : " ", has_one_unit ? "" : unit->name);
    }
}

void label_ticks(memory_arena *arena, plot_axis *axis) {
    if (axis->is_time) {
        label_time_ticks(arena, axis);
        return;
    }
    bool has_exponent = false;
    for (size_t i = 0; i < axis->ticks.count; i++) {
        has_exponent |=
            needs_exponent(axis->ticks.items[i].value, axis->is_logarithmic ? 1e5 : 1e6);
    }
    for (size_t i = 0; i < axis->ticks.count; i++) {
        axis->ticks.items[i].label = format_tick(arena, axis->ticks.items[i].value, has_exponent);
    }
}

/* Whether the value is a whole number below 1024 times a power of 1024. */
static bool is_binary_round(double value) {
    while (value >= 1024 && fmod(value, 1024) == 0) {
        value /= 1024;
    }
    return value >= 0 && value < 1024;
}

string_list format_parameter_ticks(memory_arena *arena, const case_parameter *parameter) {
    if (!parameter->numbers) {
        return parameter->labels;
    }
    const size_t count = parameter->values.count;
    const bool is_bytes = is_byte_count_name(parameter->name);
    bool is_binary = is_bytes || parameter->numbers[count - 1] >= 8192;
    bool has_exponent = false;
    bool has_short_mantissas = true;
    for (size_t i = 0; i < count; i++) {
        const double value = parameter->numbers[i];
        is_binary = is_binary && is_binary_round(value);
        has_exponent = has_exponent || needs_exponent(value, 1e5);
        has_short_mantissas = has_short_mantissas && has_three_digits(value);
    }
    string_list labels = {0};
    for (size_t i = 0; i < count; i++) {
        const double value = parameter->numbers[i];
        if (!is_binary) {
            APPEND(arena, labels,
                   arena_format(arena, "%s%s",
                                format_tick(arena, value, has_exponent && has_short_mantissas),
                                is_bytes ? " B" : ""));
        } else if (!is_bytes && value >= 1024 && value < 8192) {
            APPEND(arena, labels, arena_format(arena, "%gK", value / 1024));
        } else {
            APPEND(arena, labels, parameter->labels.items[i]);
        }
    }
    return labels;
}

string_list list_row_names(memory_arena *arena, const case_parameter *parameter) {
    const string_list labels = format_parameter_ticks(arena, parameter);
    string_list names = {0};
    for (size_t i = labels.count; i > 0; i--) {
        APPEND(arena, names, labels.items[i - 1]);
    }
    return names;
}

const char *format_axis_value(memory_arena *arena, const plot_axis *axis, double value) {
    if (axis->is_time && axis->time_unit == 0) {
        const time_unit *unit = find_time_unit(value);
        return arena_format(arena, "%s %s", format_significant(value / unit->microseconds).text,
                            unit->name);
    }
    return arena_copy_string(
        arena, format_significant(axis->is_time ? value / axis->time_unit : value).text);
}
