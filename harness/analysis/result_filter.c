#include "analysis/result_filter.h"

#include "analysis/value_labels.h"
#include "base/number.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "config/list_parser.h"
#include "model/case_identity.h"

#include <fnmatch.h>
#include <string.h>

bool check_column_exists(memory_arena *arena, const result_set *set, const char *column,
                         error_info *error) {
    for (size_t i = 0; i < set->files.count; i++) {
        if (result_file_has_column(set->files.items[i], column)) {
            return true;
        }
    }
    return FAIL(error, "there is no column '%s'%s", column,
                format_suggestion(arena, column, &set->files.items[0]->header));
}

/* Text that is not a list, such as "" or "rmat(*", is a single pattern. */
static string_list split_patterns(memory_arena *arena, const char *text) {
    string_list patterns = {0};
    error_info ignored = {0};
    if (!parse_name_list(arena, text, &patterns, &ignored)) {
        patterns = (string_list){0};
        APPEND(arena, patterns, trim_string(arena, text, text + strlen(text)));
    }
    error_clear(&ignored);
    return patterns;
}

bool result_filter_add_condition(memory_arena *arena, result_filter *filter, const result_set *set,
                                 const char *expression, error_info *error) {
    const char *equals = strchr(expression, '=');
    if (!equals) {
        return FAIL(error, "expected COLUMN=VALUES or COLUMN!=VALUES, got '%s'", expression);
    }
    const bool is_negated = equals > expression && equals[-1] == '!';
    const char *column = trim_string(arena, expression, equals - is_negated);
    APPEND(arena, *filter, (row_condition){column, split_patterns(arena, equals + 1), is_negated});
    return check_column_exists(arena, set, column, error);
}

/* A pattern matches as a number such as 64K, literally, or as a glob on the value or its label. */
static bool match_pattern(memory_arena *arena, const char *column, const char *pattern,
                          const char *value) {
    double expected = 0;
    double actual = 0;
    error_info ignored = {0};
    const bool is_numeric =
        parse_cell_number(value, &actual) && parse_number(pattern, &expected, &ignored);
    error_clear(&ignored);
    if (is_numeric) {
        return actual == expected;
    }
    pattern = normalize_cell(arena, pattern);
    return strcmp(pattern, value) == 0 || fnmatch(pattern, value, FNM_CASEFOLD) == 0 ||
           fnmatch(pattern, format_value_label(arena, column, value), FNM_CASEFOLD) == 0;
}

static bool meets_condition(const result_row *row, const row_condition *condition) {
    memory_arena scratch = {0};
    const char *value =
        normalize_cell(&scratch, result_row_get_cell(&scratch, row, condition->column));
    bool is_match = false;
    for (size_t i = 0; i < condition->patterns.count && !is_match; i++) {
        is_match = match_pattern(&scratch, condition->column, condition->patterns.items[i], value);
    }
    arena_free(&scratch);
    return is_match != condition->is_negated;
}

bool result_filter_add_benchmarks(memory_arena *arena, result_filter *filter, const result_set *set,
                                  const string_list *patterns, error_info *error) {
    static const char column[] = "benchmark";
    for (size_t i = 0; i < patterns->count; i++) {
        const row_condition condition = {column, {&patterns->items[i], 1}};
        string_map names = {0};
        size_t row = 0;
        for (; row < set->rows.count && !meets_condition(set->rows.items[row], &condition); row++) {
            string_map_add(arena, &names, set->rows.items[row]->benchmark);
        }
        if (row == set->rows.count) {
            return FAIL(error, "there is no benchmark '%s'%s", patterns->items[i],
                        format_suggestion(arena, patterns->items[i], &names.keys));
        }
    }
    if (patterns->count > 0) {
        APPEND(arena, *filter, (row_condition){column, *patterns});
    }
    return true;
}

bool result_filter_accepts_row(const result_filter *filter, const result_row *row) {
    for (size_t i = 0; i < filter->count; i++) {
        if (!meets_condition(row, &filter->items[i])) {
            return false;
        }
    }
    return true;
}
