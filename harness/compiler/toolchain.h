/* The command that compiles a source file into a plugin. */
#ifndef COMPILER_TOOLCHAIN_H
#define COMPILER_TOOLCHAIN_H

#include "compiler/plugin_cache.h"
#include "config/compile_settings.h"

/* The command runs in an empty directory, and these are its files there. */
#define LIBRARY_FILE_NAME "plugin.so"
#define RULE_FILE_NAME "plugin.d"

typedef struct compile_command {
    const char *source_path;
    const compile_settings *settings;
    string_list arguments;
    const char *input_name; /* The file to compile, which defines macros and includes the source. */
    const char *version;    /* The compiler's --version. */
    const char *identity; /* Everything besides the input and its headers that affects the code. */
} compile_command;

/* Fills `command`, whose first two fields are set. Fails if the compiler cannot be run. */
bool create_compile_command(memory_arena *arena, plugin_cache *cache, compile_command *command,
                            error_info *error);

#endif
