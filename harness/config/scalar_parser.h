/* Integers, reals, choices and booleans, and ranges of numbers. */
#ifndef CONFIG_SCALAR_PARSER_H
#define CONFIG_SCALAR_PARSER_H

#include "base/error.h"
#include "model/benchmark_case.h"

static inline bool is_numeric_parameter(const assay_parameter *parameter) {
    return parameter->kind == ASSAY_INTEGER || parameter->kind == ASSAY_REAL;
}

/* Parses one value, and validates it against the limits and choices of `parameter`. */
bool parse_scalar(memory_arena *arena, const assay_parameter *parameter, const char *item,
                  assay_value *value, error_info *error);

/* Appends the value of `item`, or all its values if it is a range such as 8..64 *2. */
bool parse_scalar_or_range(memory_arena *arena, const assay_parameter *parameter, const char *item,
                           value_list *values, error_info *error);

/* Fails if a comma in `list` could be part of a valid number: 1,000 or 1,5M, and 0,5 if
 * `allows_fractions`. 8,4K passes as a list of integers, since 8.4K is not an integer. */
bool reject_ambiguous_commas(const char *list, bool allows_fractions, error_info *error);

#endif
