/* Comma-separated lists in which parentheses and quotes protect commas. */
#ifndef CONFIG_LIST_PARSER_H
#define CONFIG_LIST_PARSER_H

#include "base/arena.h"
#include "base/error.h"

/* Returns the position after the character at `position` in `text`, or after the whole quotation
 * if one starts there. A quote mark starts one only at the start of a word, and only if it is
 * closed. */
const char *skip_character_or_quotation(const char *text, const char *position);

/* Appends the trimmed items between the commas outside parentheses and quotes. The items keep
 * their quotes. A trailing comma is allowed; any other empty item is an error. */
bool split_list(memory_arena *arena, const char *list, string_list *items, error_info *error);

/* `item` without its enclosing quotes, or `item` itself if it has none. */
const char *strip_quotes(memory_arena *arena, const char *item);

/* split_list without the quotes, which may enclose each item or the whole list. An empty list is
 * an error. */
bool parse_name_list(memory_arena *arena, const char *list, string_list *names, error_info *error);

/* parse_name_list for patterns, of which those that start with ! are exclusions. An exclusion
 * applies to the items before it, so exclusions at the start of `list` are moved to its end. */
bool parse_pattern_list(memory_arena *arena, const char *list, string_list *patterns,
                        error_info *error);

/* The pattern after the ! and without quotes, or NULL if `item` is not an exclusion. */
const char *get_excluded_pattern(memory_arena *arena, const char *item);

/* Splits a command line at spaces outside quotes, and removes the quotes. */
string_list split_words(memory_arena *arena, const char *line);

#endif
