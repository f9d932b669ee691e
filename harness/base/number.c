#include "base/number.h"

#include "base/arena.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct unit_suffix {
    const char *name;
    double factor;
} unit_suffix;

static const double max_exact_integer = 0x1p53;

static bool parse_with_unit(const char *string, const unit_suffix *units, const char *expected,
                            double *number, error_info *error) {
    char *end = NULL;
    const double mantissa = strtod(string, &end);
    const char *name = end + strspn(end, " \t");
    for (const unit_suffix *unit = units; end != string && unit->name; unit++) {
        if (strcasecmp(name, unit->name) == 0 && isfinite(mantissa * unit->factor)) {
            *number = mantissa * unit->factor;
            return true;
        }
    }
    return FAIL(error, "'%s' is not %s", string, expected);
}

bool parse_number(const char *string, double *number, error_info *error) {
    static const unit_suffix units[] = {
        {"", 1},         {"B", 1},       {"K", 0x1p10},   {"KB", 0x1p10},  {"KiB", 0x1p10},
        {"M", 0x1p20},   {"MB", 0x1p20}, {"MiB", 0x1p20}, {"G", 0x1p30},   {"GB", 0x1p30},
        {"GiB", 0x1p30}, {"T", 0x1p40},  {"TB", 0x1p40},  {"TiB", 0x1p40}, {NULL, 0}};
    return parse_with_unit(string, units, "a number such as 100, 0.5, 1e6 or 64K", number, error);
}

bool parse_integer(const char *string, int64_t *number, error_info *error) {
    double real = 0;
    if (!parse_number(string, &real, error)) {
        return false;
    }
    if (fabs(real) >= max_exact_integer) {
        return FAIL(error, "'%s' is too large: integers must be below 2^53", string);
    }
    if (real != floor(real)) {
        return FAIL(error, "'%s' is not an integer", string);
    }
    *number = (int64_t)real;
    return true;
}

bool parse_seconds(const char *string, double *seconds, error_info *error) {
    static const unit_suffix units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6},
                                        {"ms", 1e-3}, {"s", 1},     {"sec", 1},
                                        {"min", 60},  {"h", 3600},  {NULL, 0}};
    return parse_with_unit(string, units, "a duration with a unit, such as 50ms, 2s or 5min",
                           seconds, error);
}

bool parse_percentage(const char *string, double *fraction, error_info *error) {
    static const unit_suffix units[] = {{"%", 0.01}, {NULL, 0}};
    return parse_with_unit(string, units, "a percentage with its sign, such as 5%", fraction,
                           error);
}

short_string format_exact(double number) {
    short_string result;
    if (fabs(number) < max_exact_integer && number == floor(number)) {
        (void)snprintf(result.text, sizeof result.text, "%lld", (long long)number);
        return result;
    }
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(result.text, sizeof result.text, "%.*g", digits, number);
        if (strtod(result.text, NULL) == number) {
            break;
        }
    }
    return result;
}

short_string format_bytes(double bytes) {
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit_index = 0;
    for (; bytes >= 1024 && unit_index + 1 < COUNT_OF(names); unit_index++) {
        bytes /= 1024;
    }
    short_string result;
    (void)snprintf(result.text, sizeof result.text, "%.*g %s", bytes < 999.5 ? 3 : 4, bytes,
                   names[unit_index]);
    return result;
}

short_string format_seconds(double seconds) {
    static const unit_suffix units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    size_t unit_index = 0;
    while (unit_index + 1 < COUNT_OF(units) && seconds >= 999.5 * units[unit_index].factor) {
        unit_index++;
    }
    const double value = seconds / units[unit_index].factor;
    const int decimals = (value < 99.95) + (value < 9.995);
    short_string result;
    (void)snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value,
                   units[unit_index].name);
    return result;
}
