#include "config/compile_settings.h"

#include "base/path.h"
#include "base/string_util.h"
#include "config/list_parser.h"
#include "config/scalar_parser.h"
#include "model/variant.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* The compiler runs in a directory of its own, so paths are made absolute. */
static string_list read_flags(memory_arena *arena, const config_key *key) {
    const string_list words = split_words(arena, key ? strip_quotes(arena, key->value) : "");
    for (size_t i = 0; key && i < words.count; i++) {
        const char *word = words.items[i];
        const bool has_option = strncmp(word, "-I", 2) == 0 || strncmp(word, "-L", 2) == 0;
        const char *operand = word + (has_option ? 2 : 0);
        const char *path = get_absolute_path(arena, key->directory, operand);
        if (*operand && *operand != '-' && (has_option || access(path, F_OK) == 0)) {
            words.items[i] = arena_format(arena, "%.*s%s", (int)(operand - word), word, path);
        }
    }
    return words;
}

/* An item is a number, a range, or tokens such as `float` or `0.5f`. */
static bool append_define_item(memory_arena *arena, const char *item, value_list *values,
                               error_info *error) {
    static const assay_parameter kinds[] = {{.kind = ASSAY_INTEGER, .minimum = -INFINITY},
                                            {.kind = ASSAY_REAL}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (parse_scalar_or_range(arena, &kinds[i], item, values, error)) {
            error_clear(error);
            return true;
        }
    }
    if (strstr(item, "..")) {
        return false;
    }
    error_clear(error);
    APPEND(arena, *values, (assay_value){.size = sizeof(assay_value), .text = item});
    return is_valid_define_value(item) ||
           FAIL(error, "'%s' must consist of letters, digits, spaces and %s", item,
                DEFINE_VALUE_PUNCTUATION);
}

static bool read_define(memory_arena *arena, const config_key *key, compile_settings *settings,
                        error_info *error) {
    const char *name = to_lower_case(arena, get_define_name(key->name));
    if (!*name || isdigit((unsigned char)*name) ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        return FAIL(error, "'%s' is not a C identifier", name);
    }
    string_list items = {0};
    value_list values = {0};
    bool is_read = reject_ambiguous_commas(key->value, false, error) &&
                   parse_name_list(arena, key->value, &items, error);
    for (size_t i = 0; is_read && i < items.count; i++) {
        is_read = append_define_item(arena, items.items[i], &values, error);
    }
    remove_duplicate_values(&values);
    APPEND(arena, settings->define_keys, to_lower_case(arena, key->name));
    APPEND(arena, settings->define_values, values);
    return is_read;
}

/* A constraint may contain quotations, so enclosing quotes are removed only if they pair up. */
static bool read_constraint(memory_arena *arena, const config_key *key, compile_settings *settings,
                            error_info *error) {
    const char *text = key->value;
    const bool is_quoted = *text && !*skip_character_or_quotation(text, text);
    return parse_constraint(arena, is_quoted ? strip_quotes(arena, text) : text,
                            &settings->constraint, error);
}

bool read_compile_settings(memory_arena *arena, const config_key_list *keys,
                           compile_settings *settings, error_info *error) {
    *settings = (compile_settings){read_flags(arena, find_setting_key(keys, SETTING_CFLAGS)),
                                   read_flags(arena, find_setting_key(keys, SETTING_LDFLAGS))};
    /* The file gives the order of the columns, whatever --set overrides. */
    for (size_t i = 0; i < 2 * keys->count; i++) {
        const config_key *listed = &keys->items[i % keys->count];
        const string_list *done = &settings->define_keys;
        const config_key *key = find_config_key(keys, listed->name);
        if (get_define_name(key->name) && (i >= keys->count || !is_override_key(listed)) &&
            string_list_find_ignoring_case(done, key->name) == done->count &&
            !read_define(arena, key, settings, error)) {
            return fail_at_key(key, error);
        }
    }
    const config_key *key = find_setting_key(keys, SETTING_CONSTRAINT);
    return !key || read_constraint(arena, key, settings, error) || fail_at_key(key, error);
}
