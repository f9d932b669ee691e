#include "config/input_parser.h"

#include "base/files.h"
#include "base/glob.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "config/generator_call.h"
#include "config/list_parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct input_parser {
    memory_arena *arena;
    const assay_parameter *parameter;
    const char *directory;
    error_info *error;
} input_parser;

/* Returns whether `pattern` matched any file. */
static bool append_files(const input_parser *parser, const char *pattern, value_list *values) {
    string_list paths = {0};
    glob_files(parser->arena, parser->directory, pattern, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        APPEND(parser->arena, *values,
               (assay_value){
                   .size = sizeof(assay_value),
                   .text = paths.items[i],
                   .choice = -1,
                   .path = get_absolute_path(parser->arena, parser->directory, paths.items[i])});
    }
    return paths.count > 0;
}

static bool fail_on_missing_file(const input_parser *parser, const char *pattern) {
    memory_arena *arena = parser->arena;
    string_list signatures = {0};
    for (const assay_generator *generator = parser->parameter->generators;
         generator && generator->size; generator++) {
        APPEND(arena, signatures, format_generator_signature(arena, generator));
    }
    const char *hint =
        strpbrk(pattern, "/.*?") ? "" : format_suggestion(arena, pattern, &signatures);
    hint = strchr(pattern, '\\') ? "; the path separator is /" : hint;
    return FAIL(parser->error, "no file matches '%s'%s%s",
                resolve_path(arena, parser->directory, pattern),
                strpbrk(pattern, "*?") ? ", which leaves no cases" : "", hint);
}

static bool append_inputs(const input_parser *parser, const char *item, value_list *values) {
    if (is_generator_call(item)) {
        return parse_generator_call(parser->arena, parser->parameter, item, values, parser->error);
    }
    return append_files(parser, item, values) || fail_on_missing_file(parser, item);
}

/* A pattern without a slash applies to the file name or the generator call, and any other to the
 * path as listed or to the absolute path. A literal path matches however the file was listed. */
static bool matches_input(const input_parser *parser, const char *pattern,
                          const assay_value *input) {
    const char *last_slash = strrchr(input->text, '/');
    if (glob_matches_path(pattern,
                          last_slash && !strchr(pattern, '/') ? last_slash + 1 : input->text)) {
        return true;
    }
    return input->path &&
           (glob_matches_path(pattern, input->path) ||
            is_same_file(resolve_path(parser->arena, parser->directory, pattern), input->path));
}

static bool exclude_files(const input_parser *parser, const char *pattern, value_list *values) {
    const char *home_directory = getenv("HOME");
    if (home_directory && strncmp(pattern, "~/", 2) == 0) {
        pattern = resolve_path(parser->arena, home_directory, pattern + 2);
    }
    const size_t old_count = values->count;
    values->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        if (!matches_input(parser, pattern, &values->items[i])) {
            values->items[values->count++] = values->items[i];
        }
    }
    return values->count < old_count || strpbrk(pattern, "*?[") ||
           is_file(resolve_path(parser->arena, parser->directory, pattern)) ||
           fail_on_missing_file(parser, pattern);
}

static bool exclude_calls(const input_parser *parser, const char *call, value_list *values) {
    value_list excluded = {0};
    if (!append_inputs(parser, call, &excluded)) {
        return false;
    }
    string_map excluded_texts = {0};
    for (size_t i = 0; i < excluded.count; i++) {
        string_map_add(parser->arena, &excluded_texts, excluded.items[i].text);
    }
    const size_t old_count = values->count;
    values->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        if (string_map_find(&excluded_texts, values->items[i].text) < 0) {
            values->items[values->count++] = values->items[i];
        }
    }
    return true;
}

static bool apply_item(const input_parser *parser, const char *item, value_list *values) {
    const char *pattern = get_excluded_pattern(parser->arena, item);
    if (!pattern || is_file(resolve_path(parser->arena, parser->directory, item))) {
        return append_inputs(parser, item, values);
    }
    return is_generator_call(pattern) ? exclude_calls(parser, pattern, values)
                                      : exclude_files(parser, pattern, values);
}

bool parse_inputs(memory_arena *arena, const assay_parameter *parameter, const char *list,
                  const char *directory, value_list *values, error_info *error) {
    const input_parser parser = {arena, parameter, directory, error};
    /* Quotes enclose either one path that contains commas or parentheses, or a whole list. */
    const char *unquoted_list = strip_quotes(arena, list);
    if (unquoted_list != list && append_files(&parser, unquoted_list, values)) {
        return true;
    }
    string_list items = {0};
    bool is_parsed = parse_pattern_list(arena, list, &items, error);
    for (size_t i = 0; is_parsed && i < items.count; i++) {
        is_parsed = apply_item(&parser, items.items[i], values);
    }
    return is_parsed &&
           (values->count > 0 ||
            FAIL(error, "no input remains after the exclusions, which leaves no cases"));
}
