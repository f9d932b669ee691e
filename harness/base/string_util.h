/* Functions on NUL-terminated strings. Results are allocated in `arena`. */
#ifndef BASE_STRING_UTIL_H
#define BASE_STRING_UTIL_H

#include "base/arena.h"

#include <stdbool.h>

/* A copy of [start, end) without leading and trailing whitespace, including U+00A0. */
char *trim_string(memory_arena *arena, const char *start, const char *end);

/* The non-empty, trimmed parts of `string` (which may be NULL) between any of the `separators`. */
string_list split_string(memory_arena *arena, const char *string, const char *separators);
char *join_strings(memory_arena *arena, const string_list *parts, const char *separator);

bool ends_with(const char *string, const char *suffix);

/* A copy with ASCII letters in lower case. */
char *to_lower_case(memory_arena *arena, const char *string);

/* Replaces each control character with a space, in place. Returns `string`. */
char *replace_control_characters(char *string);

/* "; did you mean 'x'?" with the candidate at the smallest edit distance from `word`, or "" if
 * `candidates` is empty. */
const char *format_suggestion(memory_arena *arena, const char *word, const string_list *candidates);

#endif
