#include "session/session.h"

#include "base/interrupt.h"
#include "session/source_plugins.h"

bool session_read_configs(memory_arena *arena, session *self, const string_list *overrides,
                          const string_list *paths, error_info *error) {
    bool is_read = config_add_overrides(arena, &self->configs, overrides, error);
    for (size_t i = 0; is_read && i < paths->count; i++) {
        ini_file file;
        is_read = ini_file_read(arena, paths->items[i], &file, error) &&
                  config_add_file(arena, &self->configs, &file, NULL, error);
    }
    return is_read;
}

bool session_load_catalog(memory_arena *arena, session *self, const string_list *plugins,
                          error_info *error) {
    return find_plugins(arena, &self->configs, plugins, &self->sources, error) &&
           compile_catalog_sources(arena, self, error) &&
           catalog_load(arena, &self->sources, worker_pool_describe_plugin, &self->workers,
                        &self->catalog, error) &&
           (!get_interrupt_signal() || FAIL(error, "interrupted"));
}

bool session_build_plan(memory_arena *arena, session *self, const string_list *section_names,
                        plan_options options, error_info *error) {
    return config_select_sections(arena, &self->configs, section_names, error) &&
           benchmark_plan_build(arena, &self->configs, &self->catalog, options, &self->plan, error);
}

void session_free(session *self) {
    worker_pool_free(&self->workers);
    plugin_compiler_free(&self->compiler);
}
