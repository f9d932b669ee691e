/* Compiles source plugins, one process for each core, through the cache. */
#ifndef COMPILER_PLUGIN_COMPILER_H
#define COMPILER_PLUGIN_COMPILER_H

#include "base/subprocess.h"
#include "compiler/toolchain.h"
#include "model/job.h"

typedef struct compile_request {
    const char *source_path;
    const compile_settings *settings;
    job_values defines; /* Empty, or one for each of settings->define_keys. */

    /* Neither is set if the deadline came first. */
    cached_library library;
    const char *failure; /* The compiler's first error, on one line. */
} compile_request;

typedef LIST(compile_request) compile_request_list;

/* A zeroed compiler is ready. Free it with plugin_compiler_free. */
typedef struct plugin_compiler {
    output_callback *on_output; /* Receives the messages of the first few compilations with any. */
    /* Called several times a second, with the counts of the current call. May be NULL. */
    void (*on_progress)(void *data, size_t finished_count, size_t total_count);
    void *data;
    double deadline; /* On the monotonic clock; 0 for none. */

    memory_arena arena;
    plugin_cache cache;
    LIST(const compile_command *) commands;
    string_list shown_messages;
} plugin_compiler;

/* Completes each of `requests`, with strings in `arena`. No compiler is running when it returns. A
 * source that does not compile is no error; an unusable cache or compiler, or an interrupt, is. */
bool compile_plugins(plugin_compiler *self, memory_arena *arena, compile_request_list requests,
                     error_info *error);

void plugin_compiler_free(plugin_compiler *self);

#endif
