/* What `run`, `check`, `list` and `new` start from: configs, workers, the catalog and the plan. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "compiler/plugin_compiler.h"
#include "plan/benchmark_plan.h"
#include "supervisor/worker_pool.h"

/* A zeroed session is empty. Free it with session_free. */
typedef struct session {
    config_set configs;
    worker_pool workers;
    plugin_compiler compiler;
    bool compiles_ahead; /* A search follows, so the cores that the catalog leaves idle compile its
                            first candidates. */
    plugin_source_list sources;
    plugin_catalog catalog;
    benchmark_plan plan;
} session;

/* Adds the KEY=VALUE `overrides`, then the config files. */
bool session_read_configs(memory_arena *arena, session *self, const string_list *overrides,
                          const string_list *paths, error_info *error);

/* Loads the bundled plugins, those of the configs, and each [LABEL=]FILE of `plugins`. */
bool session_load_catalog(memory_arena *arena, session *self, const string_list *plugins,
                          error_info *error);

/* Plans the sections in `section_names`, or all if it is empty. */
bool session_build_plan(memory_arena *arena, session *self, const string_list *section_names,
                        plan_options options, error_info *error);

void session_free(session *self);

#endif
