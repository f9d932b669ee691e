#include "base/string_util.h"

#include "base/string_buffer.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

/* The size of the whitespace character at `start`, or 0. Pasted text often contains U+00A0. */
static size_t get_leading_space_bytes(const char *start, const char *end) {
    if (end - start >= 2 && memcmp(start, "\u00A0", 2) == 0) {
        return 2;
    }
    return start < end && isspace((unsigned char)*start);
}

static size_t get_trailing_space_bytes(const char *start, const char *end) {
    if (end - start >= 2 && get_leading_space_bytes(end - 2, end) == 2) {
        return 2;
    }
    return start < end ? get_leading_space_bytes(end - 1, end) : 0;
}

char *trim_string(memory_arena *arena, const char *start, const char *end) {
    for (size_t bytes = 0; (bytes = get_leading_space_bytes(start, end)) > 0;) {
        start += bytes;
    }
    for (size_t bytes = 0; (bytes = get_trailing_space_bytes(start, end)) > 0;) {
        end -= bytes;
    }
    return arena_copy_substring(arena, start, (size_t)(end - start));
}

string_list split_string(memory_arena *arena, const char *string, const char *separators) {
    string_list parts = {0};
    while (string && *string) {
        const char *end = string + strcspn(string, separators);
        const char *part = trim_string(arena, string, end);
        if (*part) {
            APPEND(arena, parts, part);
        }
        string = *end ? end + 1 : end;
    }
    return parts;
}

char *join_strings(memory_arena *arena, const string_list *parts, const char *separator) {
    string_buffer joined = {0};
    for (size_t i = 0; i < parts->count; i++) {
        string_buffer_printf(&joined, "%s%s", i > 0 ? separator : "", parts->items[i]);
    }
    return string_buffer_finish(&joined, arena);
}

bool ends_with(const char *string, const char *suffix) {
    const size_t length = strlen(string);
    return length >= strlen(suffix) && strcmp(string + length - strlen(suffix), suffix) == 0;
}

static size_t get_minimum(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Case-insensitive Damerau-Levenshtein distance (optimal string alignment). */
static size_t compute_edit_distance(const char *a, const char *b) {
    enum { MAX_COMPARED_BYTES = 48 };
    const size_t first_length = strnlen(a, MAX_COMPARED_BYTES);
    const size_t second_length = strnlen(b, MAX_COMPARED_BYTES);
    size_t cost[MAX_COMPARED_BYTES + 1][MAX_COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= first_length; i++) {
        for (size_t j = 0; j <= second_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool is_equal =
                tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] = get_minimum(get_minimum(cost[i - 1][j], cost[i][j - 1]) + 1,
                                     cost[i - 1][j - 1] + (is_equal ? 0 : 1));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = get_minimum(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[first_length][second_length];
}

const char *format_suggestion(memory_arena *arena, const char *word,
                              const string_list *candidates) {
    const char *closest = NULL;
    size_t min_distance = SIZE_MAX;
    for (size_t i = 0; i < candidates->count; i++) {
        const size_t distance = compute_edit_distance(word, candidates->items[i]);
        if (distance < min_distance) {
            min_distance = distance;
            closest = candidates->items[i];
        }
    }
    return closest ? arena_format(arena, "; did you mean '%s'?", closest) : "";
}

char *replace_control_characters(char *string) {
    for (char *c = string; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
    return string;
}

char *to_lower_case(memory_arena *arena, const char *string) {
    char *copy = arena_copy_string(arena, string);
    for (char *c = copy; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return copy;
}
