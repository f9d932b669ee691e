/* Divides a benchmark's rows into series, and names them. */
#ifndef ANALYSIS_SERIES_H
#define ANALYSIS_SERIES_H

#include "analysis/grouping.h"

/* Fills in group->series and implementations, and each point's series, from group->cases. */
void form_series(memory_arena *arena, grouped_results *results, result_group *group,
                 const string_list *order);

/* An implementation's or a variant's label after results->renames. */
const char *get_display_name(memory_arena *arena, const grouped_results *results,
                             const char *label);

/* The index of the first glob that matches the point's implementation or variant, or their count.
 */
size_t find_variant_pattern(const grouped_results *results, const data_point *point,
                            const string_list *patterns);

/* Fails, with a suggestion, unless each of `patterns` matches a row. */
bool check_variant_patterns(memory_arena *arena, const grouped_results *results,
                            const string_list *patterns, error_info *error);

/* Fails unless each of results->renames applies to a row. */
bool check_renames(memory_arena *arena, const grouped_results *results, error_info *error);

#endif
