#include "store/resume_checks.h"

#include "base/number.h"
#include "base/string_util.h"
#include "model/settings.h"
#include "model/shard.h"
#include "store/metadata.h"

#include <stdlib.h>
#include <string.h>

static bool is_in_section(const metadata_note *note, const char *section) {
    return strcmp(note->section, section) == 0;
}

static bool is_longer(const char *duration, const char *other) {
    return duration && other && strtod(duration, NULL) > strtod(other, NULL);
}

bool is_timeout_raised(const result_row *stored_row, const result_row *current_row) {
    const char *key = get_setting_name(SETTING_TIMEOUT);
    return is_longer(result_row_find_config_value(current_row, key),
                     result_row_find_config_value(stored_row, key));
}

static bool is_shard(const metadata_note *note) {
    return is_in_section(note, "assay") && strcmp(note->key, SHARD_KEY) == 0;
}

/* The list without its paths' directories. The rows' content hashes identify the files. */
static const char *remove_directories(memory_arena *arena, const char *list) {
    const string_list items = split_string(arena, list, ",");
    for (size_t i = 0; i < items.count; i++) {
        const char *slash = strrchr(items.items[i], '/');
        items.items[i] = slash ? slash + 1 : items.items[i];
    }
    return join_strings(arena, &items, ", ");
}

/* Either value is NULL where the key is absent. */
static bool check_entry(memory_arena *arena, const metadata_note *note, const char *stored,
                        const char *current, error_info *error) {
    if (stored && current && (!is_shard(note) || strcmp(stored, current) == 0) &&
        (strcmp(remove_directories(arena, stored), remove_directories(arena, current)) == 0 ||
         (strcmp(note->key, get_setting_name(SETTING_TIMEOUT)) == 0 &&
          is_longer(current, stored)))) {
        return true;
    }
    return FAIL(error, "the %s has changed: %s in [%s] was '%.200s' and is now '%.200s'",
                is_in_section(note, "environment") ? note->section : "config", note->key,
                note->section, stored ? stored : "", current ? current : "");
}

/* A batch scheduler assigns other GPUs to each job; the rows' `device` is checked instead. */
static bool must_be_equal(const metadata_note *note) {
    return is_config_section(note->section) || is_shard(note) ||
           (is_in_section(note, "environment") && !strcasestr(note->key, "VISIBLE_DEVICES"));
}

bool check_resumed_metadata(memory_arena *arena, const metadata_list *stored,
                            const metadata_list *current, error_info *error) {
    for (size_t i = 0; i < stored->count; i++) {
        const metadata_note *note = &stored->items[i];
        if (must_be_equal(note) &&
            !check_entry(arena, note, note->value,
                         metadata_find_value(current, note->section, note->key), error)) {
            return false;
        }
    }
    for (size_t i = 0; i < current->count; i++) {
        const metadata_note *note = &current->items[i];
        const char *old_value = metadata_find_value(stored, note->section, note->key);
        if (is_in_section(note, "plugins") && !old_value) {
            return FAIL(error, "the plugin %s has changed", note->value);
        }
        if (must_be_equal(note) && !check_entry(arena, note, old_value, note->value, error)) {
            return false;
        }
    }
    return check_resumed_notes(stored, current, NULL, error);
}

/* A key with a dot, such as LIBRARY.SETTING, is a setting that may depend on the case. */
static bool is_version_note(const metadata_note *note) {
    return (is_in_section(note, "libraries") && !strchr(note->key, '.')) ||
           (is_in_section(note, "machine") && ends_with(note->key, "driver"));
}

bool check_resumed_notes(const metadata_list *stored, const metadata_list *current,
                         const result_row *row, error_info *error) {
    for (size_t i = 0; i < current->count; i++) {
        const metadata_note *note = &current->items[i];
        const bool is_device = row && *row->device && strcmp(note->value, row->device) == 0;
        const char *old_value = is_device || is_version_note(note)
                                    ? metadata_find_value(stored, note->section, note->key)
                                    : NULL;
        if (old_value && strcmp(old_value, note->value) != 0) {
            return FAIL(error, "the %s has changed: %s was '%s' and is now '%s'",
                        is_device ? "device" : "library version", note->key, old_value,
                        note->value);
        }
    }
    return true;
}
