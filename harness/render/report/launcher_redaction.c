#include "render/report/launcher_redaction.h"

#include "base/string_buffer.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "model/settings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ESCAPED_QUOTE "'\\''"

enum { MIN_VALUE_LENGTH = 3 };

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static const char *redact_word(memory_arena *arena, const char *text, const char *word) {
    const size_t length = strlen(word);
    if (length < MIN_VALUE_LENGTH || !strstr(text, word)) {
        return text;
    }
    string_buffer result = {0};
    for (const char *c = text; *c;) {
        const bool is_match = strncmp(c, word, length) == 0 && !is_word_character(c[length]) &&
                              (c == text || !is_word_character(c[-1]));
        string_buffer_append(&result, is_match ? "…" : c, is_match ? strlen("…") : 1);
        c += is_match ? length : 1;
    }
    return string_buffer_finish(&result, arena);
}

/* Replaces each value among `arguments` (an operand, or what follows "=") where it is a whole word.
 */
static const char *redact_argument_values(memory_arena *arena, const char *text,
                                          const string_list *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        const char *equals = strchr(argument, '=');
        if (equals || *argument != '-') {
            const char *value = equals ? equals + 1 : argument;
            text = redact_word(arena, text, value);
            /* A host list, "a:4,b:4", is echoed one host at a time. */
            const string_list parts = split_string(arena, value, ",:=");
            for (size_t j = 0; parts.count > 1 && j < parts.count; j++) {
                text = redact_word(arena, text, parts.items[j]);
            }
        }
    }
    return text;
}

/* In the functions below, `found` receives the arguments that were removed. */

static const char *shorten_launcher(memory_arena *arena, const char *start, const char *end,
                                    string_map *found) {
    const char *line = arena_copy_substring(arena, start, (size_t)(end - start));
    const string_list words = split_string(arena, line, " \t'\"\\");
    const bool has_program = words.count > 0 && !strchr(words.items[0], '=');
    for (size_t i = has_program; i < words.count; i++) {
        string_map_add(arena, found, words.items[i]);
    }
    if (!has_program) {
        return words.count > 0 ? "…" : "";
    }
    return words.count > 1 ? arena_format(arena, "%s …", words.items[0]) : words.items[0];
}

/* The end of the shell word that contains `key`, as string_buffer_append_shell_word quoted it. */
static const char *find_word_end(const char *text, const char *key) {
    const char *start = key;
    while (start > text && start[-1] != ' ') {
        start--;
    }
    if (*start != '\'') {
        return key + strcspn(key, " ");
    }
    const char *end = strchrnul(key, '\'');
    while (strncmp(end, ESCAPED_QUOTE, strlen(ESCAPED_QUOTE)) == 0) {
        end = strchrnul(end + strlen(ESCAPED_QUOTE), '\'');
    }
    return end;
}

static const char *shorten_overrides(memory_arena *arena, const char *text, string_map *found) {
    const char *name = get_setting_name(SETTING_LAUNCHER);
    string_buffer result = {0};
    const char *rest = text;
    for (const char *key = NULL; (key = strcasestr(rest, name));) {
        const char *equals = key + strlen(name) + strspn(key + strlen(name), " ");
        const char *end = find_word_end(text, key);
        const bool is_override = *equals == '=' && equals < end;
        string_buffer_append(&result, rest, (size_t)(equals - rest));
        rest = is_override ? end : equals;
        if (is_override) {
            string_buffer_printf(&result, "=%s", shorten_launcher(arena, equals + 1, end, found));
        }
    }
    string_buffer_printf(&result, "%s", rest);
    return string_buffer_finish(&result, arena);
}

static const char *shorten_detail(memory_arena *arena, const result_row *row, string_map *found) {
    const char *detail = shorten_overrides(arena, row->detail, found);
    if (row->status != ROW_ERROR || *detail != '\'') {
        return detail;
    }
    const char *end = strstr(detail, "' started ");
    if (!end) {
        /* A long launcher was cut off before its closing quote. */
        end = strstr(detail, "; reproduce with: ");
        end = end ? end : detail + strlen(detail);
        if (memchr(detail + 1, '\'', (size_t)(end - detail - 1))) {
            return detail;
        }
    }
    return arena_format(arena, "'%s%s", shorten_launcher(arena, detail + 1, end, found), end);
}

static const char *shorten_metadata_value(memory_arena *arena, const metadata_note *note,
                                          string_map *found) {
    return strcasecmp(note->key, get_setting_name(SETTING_LAUNCHER)) == 0
               ? shorten_launcher(arena, note->value, note->value + strlen(note->value), found)
               : shorten_overrides(arena, note->value, found);
}

string_list collect_launcher_arguments(memory_arena *arena, const result_set *set) {
    string_map found = {0};
    for (size_t i = 0; i < set->files.count; i++) {
        const metadata_list *metadata = &set->files.items[i]->metadata;
        for (size_t j = 0; j < metadata->count; j++) {
            shorten_metadata_value(arena, &metadata->items[j], &found);
        }
    }
    for (size_t i = 0; i < set->rows.count; i++) {
        if (is_failure_status(set->rows.items[i]->status)) {
            shorten_detail(arena, set->rows.items[i], &found);
        }
    }
    return found.keys;
}

const char *redact_detail(memory_arena *arena, const result_row *row,
                          const string_list *arguments) {
    const char *detail = shorten_detail(arena, row, &(string_map){0});
    /* Only the verifier describes a wrong row; the other failures may quote the launcher. */
    return row->status == ROW_WRONG ? detail : redact_argument_values(arena, detail, arguments);
}

const char *redact_metadata_value(memory_arena *arena, const metadata_note *note,
                                  const string_list *arguments) {
    const char *value = shorten_metadata_value(arena, note, &(string_map){0});
    /* A library reports the settings in effect, which the launcher may have set. */
    return strcmp(note->section, "libraries") == 0 && strchr(note->key, '.')
               ? redact_argument_values(arena, value, arguments)
               : value;
}
