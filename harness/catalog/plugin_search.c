#include "catalog/plugin_search.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/string_util.h"
#include "config/list_parser.h"

#include <stdlib.h>
#include <string.h>

/* A source with the same file and label as an earlier one is merged into it. */
static void add_source(memory_arena *arena, plugin_source_list *sources, plugin_source source) {
    source.path = get_canonical_path(arena, source.path);
    if (source.location) {
        APPEND(arena, source.all_locations, source.location);
    }
    for (size_t i = 0; i < sources->count; i++) {
        plugin_source *earlier = &sources->items[i];
        if (strcmp(earlier->path, source.path) == 0 &&
            strcmp(earlier->label ? earlier->label : "", source.label ? source.label : "") == 0) {
            earlier->location = earlier->location ? earlier->location : source.location;
            if (source.location) {
                APPEND(arena, earlier->all_locations, source.location);
            }
            return;
        }
    }
    APPEND(arena, *sources, source);
}

/* The bundled directory is searched last, so that its files can be shadowed. Its plugins are
 * listed first, so that a duplicate descriptor name is attributed to the other plugin. */
static void add_plugin_directories(memory_arena *arena, plugin_source_list *sources) {
    string_list directories = split_string(arena, getenv("ASSAY_PLUGIN_PATH"), ":");
    APPEND(arena, directories, get_installed_path(arena, "lib/assay"));
    string_list file_names = {0};
    string_list paths = {0};
    size_t first_bundled_index = 0;
    for (size_t d = 0; d < directories.count; d++) {
        string_list matches = {0};
        glob_files(arena, directories.items[d], "*.so", &matches);
        first_bundled_index = paths.count;
        for (size_t i = 0; i < matches.count; i++) {
            if (string_list_add(arena, &file_names, matches.items[i]) == paths.count) {
                APPEND(arena, paths, resolve_path(arena, directories.items[d], matches.items[i]));
            }
        }
    }
    for (size_t i = 0; i < paths.count; i++) {
        add_source(arena, sources,
                   (plugin_source){.path = paths.items[(first_bundled_index + i) % paths.count]});
    }
}

/* `item` is a file, a glob or a directory, optionally after LABEL=. */
static bool add_named_plugins(memory_arena *arena, const char *item, const char *directory,
                              const char *location, plugin_source_list *sources,
                              error_info *error) {
    string_list paths = {0};
    const char *label = NULL;
    const char *pattern = item;
    const char *equals = *item ? strchr(item + 1, '=') : NULL;
    glob_files(arena, directory, pattern, &paths);
    if (paths.count == 0 && equals) {
        label = trim_string(arena, item, equals);
        pattern = strip_quotes(arena, trim_string(arena, equals + 1, equals + strlen(equals)));
        glob_files(arena, directory, pattern, &paths);
    }
    if (paths.count == 0) {
        glob_files(arena, directory, arena_format(arena, "%s/*.so", pattern), &paths);
    }
    for (size_t i = 0; i < paths.count; i++) {
        add_source(
            arena, sources,
            (plugin_source){resolve_path(arena, directory, paths.items[i]), label, location});
    }
    return paths.count > 0 || FAIL(error, "%s: cannot load %s: there is no such file", location,
                                   resolve_path(arena, directory, pattern));
}

static bool add_configured_plugins(memory_arena *arena, const config_key_list *keys,
                                   plugin_source_list *sources, error_info *error) {
    const config_key *key = find_setting_key(keys, SETTING_PLUGINS);
    if (!key) {
        return true;
    }
    string_list items = {0};
    bool is_added = parse_name_list(arena, key->value, &items, error) || fail_at_key(key, error);
    for (size_t i = 0; is_added && i < items.count; i++) {
        is_added =
            add_named_plugins(arena, items.items[i], key->directory, key->location, sources, error);
    }
    return is_added;
}

/* Loading a simulator is slow, so its plugins are found only if a config has a platform. */
static void add_simulated_plugins(memory_arena *arena, const config_set *configs,
                                  plugin_source_list *sources) {
    bool has_platform = find_setting_key(&configs->overrides, SETTING_PLATFORM);
    for (size_t i = 0; i < configs->sections.count; i++) {
        has_platform |=
            find_setting_key(&configs->sections.items[i].keys, SETTING_PLATFORM) != NULL;
    }
    const char *directory = get_installed_path(arena, "lib/assay/simulated");
    string_list names = {0};
    if (has_platform) {
        glob_files(arena, directory, "*.so", &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        add_source(arena, sources,
                   (plugin_source){.path = resolve_path(arena, directory, names.items[i])});
    }
}

bool find_plugins(memory_arena *arena, const config_set *configs, const string_list *plugin_options,
                  plugin_source_list *sources, error_info *error) {
    add_plugin_directories(arena, sources);
    add_simulated_plugins(arena, configs, sources);
    bool is_added = add_configured_plugins(arena, &configs->overrides, sources, error);
    for (size_t i = 0; is_added && i < configs->sections.count; i++) {
        is_added = add_configured_plugins(arena, &configs->sections.items[i].keys, sources, error);
    }
    for (size_t i = 0; is_added && i < plugin_options->count; i++) {
        is_added = add_named_plugins(arena, plugin_options->items[i], ".", PLUGIN_OPTION_LOCATION,
                                     sources, error);
    }
    return is_added;
}

bool is_source_named_in(const plugin_source *source, const config_key_list *keys) {
    const config_key *key = find_setting_key(keys, SETTING_PLUGINS);
    return string_list_find(&source->all_locations, PLUGIN_OPTION_LOCATION) >= 0 ||
           (key && string_list_find(&source->all_locations, key->location) >= 0);
}
