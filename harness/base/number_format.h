/* Numbers as tables and figures display them. */
#ifndef BASE_NUMBER_FORMAT_H
#define BASE_NUMBER_FORMAT_H

#include "base/number.h"

/* Whether three significant decimal digits represent the finite `number`. */
bool has_three_digits(double number);

/* 10³, 2.5×10⁻⁴, for a finite `number`. */
short_string format_scientific(double number);

/* 0.25, 4096, 4×10⁶. */
short_string format_decimal(double number);

/* A measurement with three significant digits: 0.0512, 1.20, 31400. */
short_string format_significant(double number);

/* By convention, a parameter whose name ends in "bytes" is a byte count. */
bool is_byte_count_name(const char *name);

/* A value of the parameter `name`: "64 KiB" for a byte count, "64K" for another multiple of 1024
 * from 8192 up, and otherwise as format_decimal. */
short_string format_parameter(const char *name, double number);

#endif
