/* Calls of an ASSAY_INPUT parameter's generators, such as stencil2d(n=64..2048 *2). */
#ifndef CONFIG_GENERATOR_CALL_H
#define CONFIG_GENERATOR_CALL_H

#include "base/error.h"
#include "model/benchmark_case.h"

/* Whether `item` has the form name(...), as opposed to a path. */
bool is_generator_call(const char *item);

/* Appends one call for each combination of the arguments' ranges; the last argument varies
 * fastest. A range in an ASSAY_REPEATED argument instead expands within one call. */
bool parse_generator_call(memory_arena *arena, const assay_parameter *parameter, const char *item,
                          value_list *calls, error_info *error);

/* Such as "stencil3d(n, dof=1)". */
const char *format_generator_signature(memory_arena *arena, const assay_generator *generator);

#endif
