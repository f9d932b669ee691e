#include "config/scalar_parser.h"

#include "base/number.h"
#include "base/string_util.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

static bool starts_with_comma_and_digit(const char *text) {
    return text[0] == ',' && count_digits(text + 1) > 0;
}

static bool has_thousands_separator(const char *number) {
    const size_t leading_digits = count_digits(number);
    const char *end = number + leading_digits;
    while (end[0] == ',' && count_digits(end + 1) == 3) {
        end += 4;
    }
    return leading_digits >= 1 && leading_digits <= 3 && end > number + leading_digits &&
           !starts_with_comma_and_digit(end);
}

static bool has_decimal_comma(const char *number, bool allows_fractions) {
    const char *comma = number + count_digits(number);
    if (comma == number || !starts_with_comma_and_digit(comma)) {
        return false;
    }
    const char *end = comma + 1 + count_digits(comma + 1);
    if (*end == '.' || starts_with_comma_and_digit(end)) {
        return false;
    }
    /* With one decimal, only .0 and .5 times a power of 1024 are integers. */
    return allows_fractions ||
           (end == comma + 2 && strchr("05", comma[1]) && *end && strchr("KMGkmg", *end));
}

bool reject_ambiguous_commas(const char *list, bool allows_fractions, error_info *error) {
    for (const char *c = list; *c; c++) {
        const bool starts_number = c == list || strchr(" \t=(\"'-", c[-1]) ||
                                   (c - list >= 2 && c[-1] == '.' && c[-2] == '.');
        if (starts_number &&
            (has_thousands_separator(c) || has_decimal_comma(c, allows_fractions))) {
            int length = (int)strcspn(c, " \t)\"'");
            length -= c[length - 1] == ',';
            return FAIL(error,
                        "'%.*s' is ambiguous: write one number with no comma (1000, 0.5), or a "
                        "list with a space after each comma",
                        length, c);
        }
    }
    return true;
}

static bool parse_choice(memory_arena *arena, const assay_parameter *parameter, const char *item,
                         assay_value *value, error_info *error) {
    const string_list choices = split_string(arena, parameter->choices, ",");
    const size_t index = string_list_find_ignoring_case(&choices, item);
    if (index == choices.count) {
        return FAIL(error, "'%s' is not one of %s%s", item, join_strings(arena, &choices, ", "),
                    format_suggestion(arena, item, &choices));
    }
    value->choice = (int32_t)index;
    value->text = choices.items[index];
    return true;
}

static bool make_number_value(memory_arena *arena, const assay_parameter *parameter, double number,
                              assay_value *value, error_info *error) {
    const bool is_integer = parameter->kind == ASSAY_INTEGER;
    *value = (assay_value){.size = sizeof *value,
                           .text = arena_copy_string(arena, format_exact(number).text),
                           .integer = is_integer ? (int64_t)number : 0,
                           .real = number};
    const bool has_minimum = is_integer || parameter->minimum != 0 || parameter->maximum != 0;
    if (has_minimum && number < parameter->minimum) {
        return FAIL(error, "%s is below the minimum of %s", value->text,
                    format_exact(parameter->minimum).text);
    }
    if (parameter->maximum != 0 && number > parameter->maximum) {
        return FAIL(error, "%s is above the limit of %s", value->text,
                    format_exact(parameter->maximum).text);
    }
    return !parameter->choices || parse_choice(arena, parameter, value->text, value, error);
}

/* In 1.000 the point could be a thousands separator. */
static bool parse_unambiguous_integer(const char *item, int64_t *number, error_info *error) {
    const size_t leading_digits = count_digits(item);
    if (leading_digits >= 1 && leading_digits <= 3 && item[leading_digits] == '.' &&
        count_digits(item + leading_digits + 1) == 3 && strlen(item) == leading_digits + 4) {
        return FAIL(error, "'%s' is ambiguous: write an integer with no point", item);
    }
    return parse_integer(item, number, error);
}

static bool parse_boolean(const char *item, assay_value *value, error_info *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(item, words[i]) == 0) {
            value->integer = (int64_t)(i % 2);
            value->text = words[i % 2];
            return true;
        }
    }
    return FAIL(error, "'%s' is neither true nor false", item);
}

bool parse_scalar(memory_arena *arena, const assay_parameter *parameter, const char *item,
                  assay_value *value, error_info *error) {
    *value = (assay_value){.size = sizeof *value};
    int64_t integer = 0;
    double real = 0;
    switch (parameter->kind) {
    case ASSAY_INTEGER:
        return parse_unambiguous_integer(item, &integer, error) &&
               make_number_value(arena, parameter, (double)integer, value, error);
    case ASSAY_REAL:
        return parse_number(item, &real, error) &&
               make_number_value(arena, parameter, real, value, error);
    case ASSAY_BOOLEAN:
        return parse_boolean(item, value, error);
    default:
        return parse_choice(arena, parameter, item, value, error);
    }
}

typedef struct number_range {
    assay_value first;
    assay_value last;
    double step;
    bool is_geometric;
} number_range;

/* The * or + of the step, or the terminator. A + may also be a sign or part of an exponent. */
static const char *find_step_operator(const char *upper_bound) {
    const char *c = upper_bound + strspn(upper_bound, " \t+");
    while (*c && *c != '*' && (*c != '+' || tolower((uint8_t)c[-1]) == 'e')) {
        c++;
    }
    return c;
}

static bool parse_range(memory_arena *arena, const assay_parameter *parameter, const char *item,
                        number_range *range, error_info *error) {
    const char *dots = strstr(item, "..");
    const char *step = find_step_operator(dots + 2);
    if (!*step) {
        return FAIL(error, "the range '%s' needs a step, such as '%s *2' or '%s +1'", item, item,
                    item);
    }
    const assay_parameter bound = {
        .kind = parameter->kind, .minimum = parameter->minimum, .maximum = parameter->maximum};
    range->is_geometric = *step == '*';
    if (!parse_scalar(arena, &bound, trim_string(arena, item, dots), &range->first, error) ||
        !parse_scalar(arena, &bound, trim_string(arena, dots + 2, step), &range->last, error) ||
        !parse_number(step + 1, &range->step, error)) {
        return false;
    }
    if (range->first.real > range->last.real) {
        return FAIL(error, "the range '%s' is empty, which leaves no cases", item);
    }
    const bool is_increasing =
        range->is_geometric ? range->step > 1 && range->first.real > 0 : range->step > 0;
    return is_increasing || FAIL(error, "the range '%s' never reaches its end", item);
}

/* Rounds to an integer, or to 14 digits so that 0..0.3 +0.1 ends at exactly 0.3. */
static double get_range_element(const number_range *range, int32_t index, bool is_integer) {
    const double number = range->is_geometric ? range->first.real * pow(range->step, index)
                                              : range->first.real + range->step * index;
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.14g", number);
    return is_integer ? round(number) : strtod(digits, NULL);
}

static bool append_range(memory_arena *arena, const assay_parameter *parameter, const char *item,
                         value_list *values, error_info *error) {
    number_range range;
    if (!parse_range(arena, parameter, item, &range, error)) {
        return false;
    }
    const double step_count = range.is_geometric
                                  ? log(range.last.real / range.first.real) / log(range.step)
                                  : (range.last.real - range.first.real) / range.step;
    if (!(step_count + (double)values->count < MAX_CASES)) {
        return FAIL(error, "the range '%s' has %.3g values; the limit is %d cases", item,
                    step_count + 1, MAX_CASES);
    }
    assay_value value = {.real = -INFINITY};
    for (int32_t i = 0; i <= (int32_t)(step_count + 1e-9); i++) {
        const double number = get_range_element(&range, i, parameter->kind == ASSAY_INTEGER);
        if (number > value.real && number <= range.last.real) {
            if (!make_number_value(arena, parameter, number, &value, error)) {
                return false;
            }
            APPEND(arena, *values, value);
        }
    }
    return true;
}

bool parse_scalar_or_range(memory_arena *arena, const assay_parameter *parameter, const char *item,
                           value_list *values, error_info *error) {
    if (is_numeric_parameter(parameter) && strstr(item, "..")) {
        return append_range(arena, parameter, item, values, error);
    }
    assay_value value;
    if (!parse_scalar(arena, parameter, item, &value, error)) {
        return false;
    }
    APPEND(arena, *values, value);
    return true;
}
