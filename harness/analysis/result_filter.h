/* Selects rows by the values of their columns. */
#ifndef ANALYSIS_RESULT_FILTER_H
#define ANALYSIS_RESULT_FILTER_H

#include "model/result_set.h"

typedef struct row_condition {
    const char *column;
    string_list patterns; /* A row matches if any of them does. */
    bool is_negated;
} row_condition;

/* A row passes if it meets every condition. A zeroed filter passes all rows. */
typedef LIST(row_condition) result_filter;

/* Fails, with a suggestion, unless some file of `set` has `column`. */
bool check_column_exists(memory_arena *arena, const result_set *set, const char *column,
                         error_info *error);

/* Adds the condition "COLUMN=PATTERNS" or "COLUMN!=PATTERNS". */
bool result_filter_add_condition(memory_arena *arena, result_filter *filter, const result_set *set,
                                 const char *expression, error_info *error);

/* Adds the condition that the benchmark is one of `patterns`, each of which must match a row. An
 * empty list adds nothing. */
bool result_filter_add_benchmarks(memory_arena *arena, result_filter *filter, const result_set *set,
                                  const string_list *patterns, error_info *error);

bool result_filter_accepts_row(const result_filter *filter, const result_row *row);

#endif
