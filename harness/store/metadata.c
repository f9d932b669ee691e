#include "store/metadata.h"

#include "base/path.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "config/ini_parser.h"
#include "config/list_parser.h"
#include "model/settings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define FACT_PREFIX "fact of "

bool is_config_section(const char *section) {
    return strncmp(section, CONFIG_SECTION_PREFIX, strlen(CONFIG_SECTION_PREFIX)) == 0;
}

static const char *replace_extension(memory_arena *arena, const char *csv_path,
                                     const char *extension) {
    const size_t length = strlen(csv_path) - (ends_with(csv_path, ".csv") ? strlen(".csv") : 0);
    return arena_format(arena, "%.*s%s", (int)length, csv_path, extension);
}

const char *get_sibling_path(memory_arena *arena, const char *csv_path, const char *extension) {
    const char *path = replace_extension(arena, csv_path, extension);
    const char *target_path =
        replace_extension(arena, get_canonical_path(arena, csv_path), extension);
    return access(path, F_OK) != 0 && access(target_path, F_OK) == 0 ? target_path : path;
}

const char *get_metadata_path(memory_arena *arena, const char *csv_path) {
    return get_sibling_path(arena, csv_path, ".meta.ini");
}

bool metadata_read(memory_arena *arena, const char *path, metadata_list *metadata,
                   error_info *error) {
    ini_file file = {0};
    *metadata = (metadata_list){0};
    if (access(path, F_OK) == 0 && !ini_file_read(arena, path, &file, error)) {
        return false;
    }
    for (size_t i = 0; i < file.sections.count; i++) {
        const ini_section *section = &file.sections.items[i];
        for (size_t j = 0; j < section->entries.count; j++) {
            const ini_entry *entry = &section->entries.items[j];
            APPEND(arena, *metadata,
                   (metadata_note){section->name, entry->key, strip_quotes(arena, entry->value)});
        }
    }
    return true;
}

/* Any text of a plugin's must read back as one key and one value. */
static void format_entry(const metadata_note *note, string_buffer *text) {
    const size_t start = text->length;
    for (const char *c = *note->key ? note->key : "_"; *c; c++) {
        string_buffer_append(text, strchr("=:#;[\"'", *c) || isspace((unsigned char)*c) ? "_" : c,
                             1);
    }
    const char *value = note->value;
    const bool needs_quotes = strpbrk(value, "#;") || ends_with(value, ",");
    const char *quote = !needs_quotes ? "" : strchr(value, '"') ? "'" : "\"";
    string_buffer_printf(text, " = %s%s%s", quote, value, quote);
    replace_control_characters(text->bytes + start);
    string_buffer_printf(text, "\n");
}

void metadata_format(const metadata_list *metadata, string_buffer *text) {
    memory_arena scratch = {0};
    string_map sections = {0};
    for (size_t i = 0; i < metadata->count; i++) {
        string_map_add(&scratch, &sections, metadata->items[i].section);
    }
    for (size_t i = 0; i < sections.keys.count; i++) {
        const char *section = sections.keys.items[i];
        string_buffer_printf(text, "%s[%s]\n", i > 0 ? "\n" : "",
                             replace_control_characters(arena_copy_string(&scratch, section)));
        for (size_t j = 0; j < metadata->count; j++) {
            if (strcmp(metadata->items[j].section, section) == 0) {
                format_entry(&metadata->items[j], text);
            }
        }
    }
    arena_free(&scratch);
}

static const char *describe_column(memory_arena *arena, const result_file *file, const char *name) {
    const ptrdiff_t index = result_file_find_column(file, name);
    if (index < 0) {
        const schema_column *schema = schema_find_column(name);
        return arena_format(arena, "%s%s%s", get_role_name(schema->role), *schema->unit ? ", " : "",
                            schema->unit);
    }
    const result_column *column = &file->columns.items[index];
    const char *description = get_role_name(column->role);
    if (column->unit && *column->unit) {
        description = arena_format(arena, "%s, %s", description, column->unit);
    }
    for (size_t i = 0; i < column->fact_operations.count; i++) {
        description = arena_format(arena, "%s, " FACT_PREFIX "%s", description,
                                   column->fact_operations.items[i]);
    }
    return description;
}

void metadata_add_columns(memory_arena *arena, const result_file *file, metadata_list *metadata) {
    for (size_t i = 0; i < file->header.count; i++) {
        const char *name = file->header.items[i];
        APPEND(arena, *metadata,
               (metadata_note){"columns", name, describe_column(arena, file, name)});
    }
}

static bool is_configured_parameter(const metadata_list *metadata, const char *name) {
    for (size_t i = 0; i < metadata->count; i++) {
        const metadata_note *note = &metadata->items[i];
        if (strcasecmp(note->key, name) == 0 && is_config_section(note->section)) {
            return !find_setting(name);
        }
    }
    return false;
}

result_column metadata_read_column(memory_arena *arena, const metadata_list *metadata,
                                   const char *name) {
    const string_list parts =
        split_string(arena, metadata_find_value(metadata, "columns", name), ",");
    if (parts.count == 0) {
        return (result_column){name, is_configured_parameter(metadata, name) ? ROLE_PARAMETER
                                                                             : ROLE_UNKNOWN};
    }
    result_column column = {name, parse_role_name(parts.items[0])};
    for (size_t i = 1; i < parts.count; i++) {
        if (strncmp(parts.items[i], FACT_PREFIX, strlen(FACT_PREFIX)) == 0) {
            APPEND(arena, column.fact_operations, parts.items[i] + strlen(FACT_PREFIX));
        }
    }
    return column;
}
