/* Parses the text after `key =` into the values of a parameter. */
#ifndef CONFIG_VALUE_PARSER_H
#define CONFIG_VALUE_PARSER_H

#include "base/error.h"
#include "model/benchmark_case.h"

/* Appends the values of `list` in order, including duplicates. Its items are scalars and ranges
 * or, for ASSAY_INPUT, generator calls, exclusions and file patterns relative to `directory`. */
bool parse_value_sequence(memory_arena *arena, const assay_parameter *parameter, const char *list,
                          const char *directory, value_list *values, error_info *error);

/* parse_value_sequence without the duplicates. */
bool parse_values(memory_arena *arena, const assay_parameter *parameter, const char *list,
                  const char *directory, value_list *values, error_info *error);

/* Parses the single value of a fixed setting, whose kind may be a SETTING_KIND_ constant. */
bool parse_setting_value(memory_arena *arena, const assay_parameter *setting, const char *text,
                         assay_value *value, error_info *error);

#endif
