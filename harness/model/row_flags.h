/* The codes and the English of `enum row_flag`. */
#ifndef MODEL_ROW_FLAGS_H
#define MODEL_ROW_FLAGS_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* The values that descriptions name. */
typedef struct flag_context {
    double max_time; /* In seconds. */
    double interval; /* A fraction. */
    double clock_pct;
    bool has_samples;
} flag_context;

/* "not_converged throttled". Parsing ignores unknown codes, which a later release may write. */
const char *format_flag_codes(memory_arena *arena, uint32_t flags);
uint32_t parse_flag_codes(const char *codes);

/* A clause for each flag, joined by "; ". */
const char *describe_flags(memory_arena *arena, uint32_t flags, const flag_context *context);

/* The flags that the `detail` of an ok row describes, for files without a `flags` column. */
uint32_t recover_flags(const char *detail);

#endif
