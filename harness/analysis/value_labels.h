/* Short labels for the values of parameters, in figures and tables. */
#ifndef ANALYSIS_VALUE_LABELS_H
#define ANALYSIS_VALUE_LABELS_H

#include "base/arena.h"

/* "64 KiB" for a byte count, "ex40" for data/ex40.mtx.gz, "(unset)" for "". */
const char *format_value_label(memory_arena *arena, const char *parameter, const char *value);

/* A label for each of `values`. Values whose labels collide are spelled out instead. */
string_list format_value_labels(memory_arena *arena, const char *parameter,
                                const string_list *values);

/* "a, b", or "a, b and 3 more" if there are more than `max_count`. */
const char *format_truncated_list(memory_arena *arena, const string_list *items,
                                  const char *separator, size_t max_count);

#endif
