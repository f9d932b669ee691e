#include "base/number_format.h"

#include "base/string_buffer.h"
#include "base/string_util.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int get_decimal_exponent(double number) {
    return number == 0 ? 0 : (int)floor(log10(fabs(number)) + 1e-9);
}

bool has_three_digits(double number) {
    const double digits = 100 * number / pow(10, get_decimal_exponent(number));
    return fabs(digits - round(digits)) < 1e-9;
}

short_string format_scientific(double number) {
    static const char *const superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const int exponent = get_decimal_exponent(number);
    const double mantissa = number / pow(10, exponent);
    char factor[20] = "";
    if (fabs(mantissa - 1) > 1e-9) {
        (void)snprintf(factor, sizeof factor, "%.9g×", mantissa);
    }
    short_string out;
    (void)snprintf(out.text, sizeof out.text, "%s10%s%s%s", factor, exponent < 0 ? "⁻" : "",
                   abs(exponent) > 9 ? superscripts[abs(exponent) / 10 % 10] : "",
                   superscripts[abs(exponent) % 10]);
    return out;
}

short_string format_decimal(double number) {
    if ((number >= 1e5 || (number > 0 && number < 0.999e-3)) && isfinite(number) &&
        has_three_digits(number)) {
        return format_scientific(number);
    }
    short_string out;
    (void)snprintf(out.text, sizeof out.text, "%.12g", number);
    return out;
}

short_string format_significant(double number) {
    short_string out;
    (void)snprintf(out.text, sizeof out.text, "%.2e", number);
    const double rounded = strtod(out.text, NULL);
    if (rounded == 0 || (rounded >= 1e-5 && rounded < 1e8)) {
        const int decimals = rounded == 0 ? 0 : 2 - (int)floor(log10(rounded) + 1e-9);
        (void)snprintf(out.text, sizeof out.text, "%.*f", decimals > 0 ? decimals : 0, rounded);
    }
    return out;
}

bool is_byte_count_name(const char *name) {
    return ends_with(name, "bytes");
}

short_string format_parameter(const char *name, double number) {
    static const char *const prefixes[] = {"", "K", "M", "G", "T"};
    const bool is_bytes = is_byte_count_name(name);
    double scaled = number;
    size_t prefix = 0;
    for (; scaled >= 1024 && fmod(scaled, 1024) == 0 && prefix + 1 < COUNT_OF(prefixes); prefix++) {
        scaled /= 1024;
    }
    short_string out;
    if (scaled >= 1024 || (!is_bytes && number < 8192)) {
        const short_string decimal = format_decimal(number);
        (void)snprintf(out.text, sizeof out.text, "%.36s%s", decimal.text, is_bytes ? " B" : "");
    } else if (is_bytes) {
        (void)snprintf(out.text, sizeof out.text, "%g %s%s", scaled, prefixes[prefix],
                       prefix > 0 ? "iB" : "B");
    } else {
        (void)snprintf(out.text, sizeof out.text, "%g%s", scaled, prefixes[prefix]);
    }
    return out;
}
