#include "config/list_parser.h"

#include "base/string_buffer.h"
#include "base/string_util.h"

#include <string.h>

const char *skip_character_or_quotation(const char *text, const char *position) {
    const bool is_opening_quote = (*position == '"' || *position == '\'') &&
                                  (position == text || strchr(" \t,=(!", position[-1]));
    const char *closing_quote = is_opening_quote ? strchr(position + 1, *position) : NULL;
    return closing_quote ? closing_quote + 1 : position + 1;
}

bool split_list(memory_arena *arena, const char *list, string_list *items, error_info *error) {
    ptrdiff_t depth = 0;
    for (const char *c = list, *item_start = list;; c = skip_character_or_quotation(list, c)) {
        depth += (*c == '(') - (*c == ')');
        if (depth < 0 || (!*c && depth > 0)) {
            return FAIL(error, "unbalanced parentheses in '%.80s'",
                        item_start + strspn(item_start, " \t"));
        }
        if (!*c || (*c == ',' && depth == 0)) {
            const char *item = trim_string(arena, item_start, c);
            if (*item) {
                APPEND(arena, *items, item);
            } else if (*c) {
                return FAIL(error, "a comma has no value before it");
            }
            item_start = c + 1;
        }
        if (!*c) {
            return true;
        }
    }
}

const char *strip_quotes(memory_arena *arena, const char *item) {
    const size_t length = strlen(item);
    const bool is_quoted = length > 1 && skip_character_or_quotation(item, item) == item + length;
    return is_quoted ? trim_string(arena, item + 1, item + length - 1) : item;
}

bool parse_name_list(memory_arena *arena, const char *list, string_list *names, error_info *error) {
    const size_t first_index = names->count;
    if (!split_list(arena, strip_quotes(arena, list), names, error)) {
        return false;
    }
    for (size_t i = first_index; i < names->count; i++) {
        names->items[i] = strip_quotes(arena, names->items[i]);
    }
    return names->count > first_index || FAIL(error, "has no value");
}

bool parse_pattern_list(memory_arena *arena, const char *list, string_list *patterns,
                        error_info *error) {
    string_list items = {0};
    if (!parse_name_list(arena, list, &items, error)) {
        return false;
    }
    size_t leading_count = 0;
    while (leading_count < items.count && get_excluded_pattern(arena, items.items[leading_count])) {
        leading_count++;
    }
    for (size_t i = 0; i < items.count; i++) {
        APPEND(arena, *patterns, items.items[(leading_count + i) % items.count]);
    }
    return true;
}

const char *get_excluded_pattern(memory_arena *arena, const char *item) {
    return item[0] == '!' ? strip_quotes(arena, trim_string(arena, item + 1, item + strlen(item)))
                          : NULL;
}

string_list split_words(memory_arena *arena, const char *line) {
    string_list arguments = {0};
    for (const char *cursor = line + strspn(line, " \t"); *cursor;
         cursor += strspn(cursor, " \t")) {
        string_buffer argument = {0};
        while (*cursor && !strchr(" \t", *cursor)) {
            const char *next = skip_character_or_quotation(line, cursor);
            const size_t quote_length = next - cursor > 1;
            string_buffer_append(&argument, cursor + quote_length,
                                 (size_t)(next - cursor) - 2 * quote_length);
            cursor = next;
        }
        APPEND(arena, arguments, string_buffer_finish(&argument, arena));
    }
    return arguments;
}
