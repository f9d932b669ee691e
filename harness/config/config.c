#include "config/config.h"

#include "base/path.h"
#include "base/string_map.h"
#include "base/string_util.h"

#include <string.h>
#include <strings.h>

enum { MAX_KEYS = 256, MAX_SECTIONS = 10000 };

static const char override_location[] = "--set";

const config_key *find_config_key(const config_key_list *keys, const char *name) {
    for (size_t i = 0; i < keys->count; i++) {
        if (strcasecmp(keys->items[i].name, name) == 0) {
            return &keys->items[i];
        }
    }
    return NULL;
}

bool is_override_key(const config_key *key) {
    return key->location == override_location;
}

bool fail_at_key(const config_key *key, error_info *error) {
    return FAIL(error, "%s: %s: %s", key->location, key->name, error->message);
}

/* In reverse order, so that the last assignment of a key takes precedence. */
bool config_add_overrides(memory_arena *arena, config_set *configs, const string_list *assignments,
                          error_info *error) {
    for (size_t i = assignments->count; i-- > 0;) {
        const char *assignment = assignments->items[i];
        const char *equals = strchr(assignment, '=');
        if (!equals || equals == assignment) {
            return FAIL(error, "--set takes KEY=VALUE, not '%s'", assignment);
        }
        APPEND(arena, configs->overrides,
               (config_key){trim_string(arena, assignment, equals),
                            trim_string(arena, equals + 1, equals + strlen(equals)),
                            override_location, ".", true});
    }
    return true;
}

static bool is_global_section(const ini_section *section) {
    return strcasecmp(section->name, "global") == 0;
}

static bool read_keys(memory_arena *arena, const ini_file *file, const ini_section *section,
                      config_key_list *keys, error_info *error) {
    if (section->entries.count > MAX_KEYS) {
        return FAIL(error, "%s:%d: [%s] has %zu keys; the limit is %d", file->path, section->line,
                    section->name, section->entries.count, MAX_KEYS);
    }
    for (size_t i = 0; i < section->entries.count; i++) {
        const ini_entry *entry = &section->entries.items[i];
        const char *location = arena_format(arena, "%s:%d", file->path, entry->line);
        const config_key *earlier = find_config_key(keys, entry->key);
        if (earlier) {
            return FAIL(error,
                        "%s: duplicate key '%s' in [%s], first set at %s; list values with commas",
                        location, entry->key, section->name, earlier->location);
        }
        APPEND(arena, *keys,
               (config_key){entry->key, entry->value, location,
                            get_path_directory(arena, file->path), is_global_section(section)});
    }
    return true;
}

static bool validate_sections(memory_arena *arena, const ini_file *file, error_info *error) {
    string_map names = {0};
    for (size_t i = 0; i < file->sections.count; i++) {
        const ini_section *section = &file->sections.items[i];
        const size_t first_index =
            string_map_add(arena, &names, to_lower_case(arena, section->name));
        if (first_index != i) {
            return FAIL(error, "%s:%d: duplicate section [%s], first opened at line %d", file->path,
                        section->line, section->name, file->sections.items[first_index].line);
        }
    }
    return file->sections.count <= MAX_SECTIONS ||
           FAIL(error, "%s: has %zu sections; the limit is %d", file->path, file->sections.count,
                MAX_SECTIONS);
}

/* What the sections of one file have in common. */
typedef struct file_context {
    const ini_file *file;
    const char *operation;
    config_key_list global_keys;
    string_map earlier_names; /* Of the sections from other files. */
} file_context;

static bool add_section(memory_arena *arena, config_set *configs, const file_context *context,
                        const ini_section *parsed, error_info *error) {
    const char *path = context->file->path;
    config_key_list own_keys = {0};
    if (!read_keys(arena, context->file, parsed, &own_keys, error)) {
        return false;
    }
    config_section section = {.name = parsed->name,
                              .declared_name = parsed->name,
                              .location = arena_format(arena, "%s:%d", path, parsed->line),
                              .source = context->operation ? context->operation : path};
    if (context->operation || string_map_find(&context->earlier_names, section.name) >= 0) {
        section.name =
            arena_format(arena, "%s/%s", get_path_stem(arena, section.source), parsed->name);
    }
    if (string_map_find(&context->earlier_names, section.name) >= 0) {
        return FAIL(error, "%s: duplicate section [%s]", section.location, section.name);
    }
    const config_key_list by_precedence[] = {configs->overrides, own_keys, context->global_keys};
    for (size_t list = 0; list < COUNT_OF(by_precedence); list++) {
        for (size_t i = 0; i < by_precedence[list].count; i++) {
            APPEND(arena, section.keys, by_precedence[list].items[i]);
        }
    }
    APPEND(arena, configs->sections, section);
    return true;
}

bool config_add_file(memory_arena *arena, config_set *configs, const ini_file *file,
                     const char *operation, error_info *error) {
    file_context context = {file, operation};
    const size_t earlier_count = configs->sections.count;
    for (size_t i = 0; i < earlier_count; i++) {
        string_map_add(arena, &context.earlier_names, configs->sections.items[i].name);
    }
    bool is_valid = validate_sections(arena, file, error);
    for (size_t i = 0; is_valid && i < file->sections.count; i++) {
        const ini_section *section = &file->sections.items[i];
        is_valid = !is_global_section(section) ||
                   read_keys(arena, file, section, &context.global_keys, error);
    }
    if (operation) {
        APPEND(arena, context.global_keys,
               (config_key){get_setting_name(SETTING_OP), operation, file->path, ".", true});
    }
    for (size_t i = 0; is_valid && i < file->sections.count; i++) {
        const ini_section *section = &file->sections.items[i];
        is_valid =
            is_global_section(section) || add_section(arena, configs, &context, section, error);
    }
    return is_valid &&
           (configs->sections.count > earlier_count ||
            FAIL(error,
                 "%s: no benchmark, so no cases: add a section such as [mine] with 'op = ...'",
                 file->path));
}

bool config_select_sections(memory_arena *arena, config_set *configs, const string_list *names,
                            error_info *error) {
    string_list section_names = {0};
    bool *is_name_matched = arena_allocate(arena, names->count, sizeof *is_name_matched);
    size_t selected_count = 0;
    for (size_t i = 0; i < configs->sections.count; i++) {
        const config_section section = configs->sections.items[i];
        bool is_selected = names->count == 0;
        APPEND(arena, section_names, section.name);
        for (size_t n = 0; n < names->count; n++) {
            if (strcasecmp(section.name, names->items[n]) == 0 ||
                strcasecmp(section.declared_name, names->items[n]) == 0) {
                is_selected = is_name_matched[n] = true;
            }
        }
        if (is_selected) {
            configs->sections.items[selected_count++] = section;
        }
    }
    configs->sections.count = selected_count;
    for (size_t n = 0; n < names->count; n++) {
        if (!is_name_matched[n]) {
            return FAIL(error, "--only: unknown section '%s'%s", names->items[n],
                        format_suggestion(arena, names->items[n], &section_names));
        }
    }
    return true;
}
