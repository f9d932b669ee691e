/* Parsing and formatting of numbers with units. The harness always runs in the C locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/error.h"

#include <stdint.h>

/* 0.25, 1e6, 4M, 64 KiB: K, M, G and T are powers of 1024. */
bool parse_number(const char *string, double *number, error_info *error);

/* parse_number for an integer whose magnitude is below 2^53. */
bool parse_integer(const char *string, int64_t *number, error_info *error);

/* 50ms, 2s, 100us or 5min, as seconds. The unit is required. */
bool parse_seconds(const char *string, double *seconds, error_info *error);

/* 5% as 0.05. The percent sign is required. */
bool parse_percentage(const char *string, double *fraction, error_info *error);

/* A short string, returned by value. */
typedef struct short_string {
    char text[40];
} short_string;

/* The shortest of 15 to 17 digits that parses back to `number`. Integers have no exponent. */
short_string format_exact(double number);

/* "64 KiB", "1.5 GiB". */
short_string format_bytes(double bytes);

/* "4.45 us", "1.20 ms", "2.50 s". */
short_string format_seconds(double seconds);

#endif
