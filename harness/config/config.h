/* Config files and --set options as sections of keys, each with its source location. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "config/ini_parser.h"
#include "model/settings.h"

typedef struct config_key {
    const char *name;
    const char *value;
    const char *location;  /* "file:line" or "--set". */
    const char *directory; /* The base of relative paths in `value`. */
    bool is_shared;        /* From [global] or --set: sections that have no such key ignore it. */
} config_key;

typedef LIST(config_key) config_key_list;

typedef struct config_section {
    const char *name;          /* Unique in the config_set. */
    const char *declared_name; /* As in the file. Two files may declare the same one. */
    const char *location;
    const char *source;   /* The command's operand: the file's path, or an operation's name. */
    config_key_list keys; /* In order of precedence: --set, the section, [global]. */
} config_section;

typedef struct config_set {
    config_key_list overrides;
    LIST(config_section) sections;
} config_set;

/* Adds the KEY=VALUE `assignments` of --set. Call it before config_add_file. */
bool config_add_overrides(memory_arena *arena, config_set *configs, const string_list *assignments,
                          error_info *error);

/* Adds the sections of `file`. If `operation` is not NULL they are that operation's edge cases,
 * and their names get it as a prefix. */
bool config_add_file(memory_arena *arena, config_set *configs, const ini_file *file,
                     const char *operation, error_info *error);

/* Removes the sections that are not in `names`, unless `names` is empty. */
bool config_select_sections(memory_arena *arena, config_set *configs, const string_list *names,
                            error_info *error);

/* The first key called `name`, ignoring case, or NULL. */
const config_key *find_config_key(const config_key_list *keys, const char *name);

static inline const config_key *find_setting_key(const config_key_list *keys, setting_id id) {
    return find_config_key(keys, get_setting_name(id));
}

/* Whether `key` comes from --set. */
bool is_override_key(const config_key *key);

/* Prefixes the message in `error` with the key's location and name. Returns false. */
bool fail_at_key(const config_key *key, error_info *error);

#endif
