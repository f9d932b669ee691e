#include "sparse/formats/token.h"

#include "sparse/formats/detection.h"

#include <endian.h>
#include <float.h>
#include <locale.h>
#include <stdlib.h>

enum {
    MAX_EXACT_DIGITS = 19,   /* Any 19 digits fit in 64 bits. */
    MAX_EXACT_POWER = 27,    /* 10^27 is exact in a significand of 64 bits. */
    MAX_FAST_EXPONENT = 280, /* Limits the fast path to 11 roundings and to normal numbers. */
    MAX_EXPONENT = 99999,    /* Exponents saturate here. */
    MAX_NUMBER_LENGTH = 2048 /* The exact decimal form of any double is shorter. */
};

/* digits x 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int64_t significant; /* Digits after the leading zeros; they overflow past MAX_EXACT_DIGITS. */
    int64_t exponent;
} decimal;

formatted_token format_text(const char *start, const char *end) {
    formatted_token formatted = {{0}};
    const char *cursor = start;
    size_t used = 0;
    for (; cursor < end && used + sizeof "\\xff..." <= sizeof formatted.text; cursor++) {
        const unsigned char c = (unsigned char)*cursor;
        used += (size_t)snprintf(formatted.text + used, sizeof formatted.text - used,
                                 c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    snprintf(formatted.text + used, sizeof formatted.text - used, "%s", cursor < end ? "..." : "");
    return formatted;
}

/* If eight digits start at `cursor`, sets *value and returns true. SWAR: adjacent digits are
 * combined into pairs, then groups of four, then one number. */
static inline bool read_eight_digits(const char *cursor, uint64_t *value) {
    uint64_t word = 0;
    memcpy(&word, cursor, sizeof word);
    word = le64toh(word) ^ 0x3030303030303030U;
    if ((word | (word + 0x0606060606060606U)) & 0xf0f0f0f0f0f0f0f0U) {
        return false;
    }
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return true;
}

static inline const char *read_digits(const char *cursor, decimal *number) {
    while (number->significant == 0 && *cursor == '0') {
        cursor++;
    }
    const char *start = cursor;
    uint64_t digits = number->digits;
    for (uint64_t eight = 0; read_eight_digits(cursor, &eight); cursor += sizeof eight) {
        digits = 100000000 * digits + eight;
    }
    for (; is_digit(*cursor); cursor++) {
        digits = 10 * digits + (uint64_t)(*cursor - '0');
    }
    number->digits = digits;
    number->significant += cursor - start;
    return cursor;
}

static bool is_exponent_marker(char c) {
    return c == 'e' || c == 'E' || c == 'd' || c == 'D';
}

static const char *read_exponent(const char *cursor, decimal *number) {
    const bool negative = *cursor == '-';
    cursor += negative || *cursor == '+';
    if (!is_digit(*cursor)) {
        return NULL;
    }
    int64_t exponent = 0;
    for (; is_digit(*cursor); cursor++) {
        exponent = exponent < MAX_EXPONENT ? 10 * exponent + (*cursor - '0') : exponent;
    }
    number->exponent += negative ? -exponent : exponent;
    return cursor;
}

/* The fast path: scales in long double, whose error is below `margin`. If both ends of the margin
 * round to the same double, so does the exact value. That holds for about 98% of numbers. */
static bool convert_fast(decimal number, double *value) {
    static const long double powers[MAX_EXACT_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    int64_t steps = number.exponent < 0 ? -number.exponent : number.exponent;
    if (number.significant > MAX_EXACT_DIGITS || steps > MAX_FAST_EXPONENT) {
        return false;
    }
    long double scale = powers[steps % MAX_EXACT_POWER];
    for (; steps >= MAX_EXACT_POWER; steps -= MAX_EXACT_POWER) {
        scale *= powers[MAX_EXACT_POWER];
    }
    const long double digits = (long double)number.digits;
    const long double approximation = number.exponent < 0 ? digits / scale : digits * scale;
    const long double margin = approximation * (8 * LDBL_EPSILON);
    *value = (double)(approximation - margin);
    return *value == (double)(approximation + margin);
}

static bool convert_with_strtod(const char *start, const char *end, double *value) {
    char text[MAX_NUMBER_LENGTH + 1];
    const locale_t c_locale =
        end - start <= MAX_NUMBER_LENGTH ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!c_locale) {
        return false;
    }
    size_t length = 0;
    for (; start < end; start++) {
        text[length++] = (char)(is_exponent_marker(*start) ? 'e' : *start);
    }
    text[length] = '\0';
    *value = strtod_l(text, NULL, c_locale);
    freelocale(c_locale);
    return true;
}

const char *parse_number_prefix(const char *cursor, double *value) {
    const bool negative = *cursor == '-';
    cursor += negative | (*cursor == '+');
    const char *start = cursor;
    decimal number = {0};
    cursor = read_digits(cursor, &number);
    const bool has_point = *cursor == '.';
    if (has_point) {
        const char *fraction = cursor + 1;
        cursor = read_digits(fraction, &number);
        number.exponent = fraction - cursor;
    }
    if (cursor - start == has_point) {
        return NULL;
    }
    cursor = is_exponent_marker(*cursor) ? read_exponent(cursor + 1, &number) : cursor;
    if (!cursor || !(convert_fast(number, value) || convert_with_strtod(start, cursor, value))) {
        return NULL;
    }
    *value *= 1 - 2 * negative;
    return cursor;
}

const char *parse_number(const char *cursor, double *value) {
    const char *end = parse_number_prefix(cursor, value);
    return end && is_token_end(*end) ? end : NULL;
}

assay_status explain_field(const char *start, const char *end, const char *field_name,
                           assay_reason *reason) {
    if (start == end) {
        return assay_fail(reason, "the %s is missing: the line is incomplete or truncated",
                          field_name);
    }
    const formatted_token word = format_text(start, end);
    const char *letters = word.text + (*start == '-' || *start == '+');
    double value = 0;
    const char *cause = "is not a number";
    if (parse_number_prefix(start, &value) == end) {
        cause = "is too large for a double";
    } else if (is_listed_word(letters, strlen(letters), "inf infinity nan")) {
        return assay_skip(reason, "the %s '%s' is not finite, so no result could be verified",
                          field_name, word.text);
    } else if (strpbrk(word.text, ",;")) {
        cause = "is not a number: use a decimal point, and spaces between fields";
    } else if (end - start > MAX_NUMBER_LENGTH) {
        cause = "is longer than the limit of 2048 characters";
    }
    return assay_fail(reason, "the %s '%s' %s", field_name, word.text, cause);
}
