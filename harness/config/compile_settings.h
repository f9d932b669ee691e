/* The keys of a section that control how its source plugins are compiled. */
#ifndef CONFIG_COMPILE_SETTINGS_H
#define CONFIG_COMPILE_SETTINGS_H

#include "config/config.h"
#include "config/constraint.h"
#include "model/benchmark_case.h"

typedef struct compile_settings {
    string_list cflags, ldflags; /* One word each. Paths are absolute. */
    string_list define_keys;     /* "define.block_size". */
    LIST(value_list) define_values;
    constraint_expression constraint;
} compile_settings;

/* `keys` are in order of precedence. */
bool read_compile_settings(memory_arena *arena, const config_key_list *keys,
                           compile_settings *settings, error_info *error);

#endif
