/* Values of an ASSAY_INPUT parameter: generator calls, files, globs and exclusions. */
#ifndef CONFIG_INPUT_PARSER_H
#define CONFIG_INPUT_PARSER_H

#include "base/error.h"
#include "model/benchmark_case.h"

/* Appends the inputs of `list`, whose paths are relative to `directory`. */
bool parse_inputs(memory_arena *arena, const assay_parameter *parameter, const char *list,
                  const char *directory, value_list *values, error_info *error);

#endif
