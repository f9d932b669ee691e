/* Finds the parameters of a benchmark from the columns' roles, and divides its rows into cases. */
#ifndef ANALYSIS_CASE_PARAMETERS_H
#define ANALYSIS_CASE_PARAMETERS_H

#include "analysis/grouping.h"

/* Fills in group->swept, constants and cases from group->points. `x_column` may be NULL. */
void form_cases(memory_arena *arena, result_group *group, const char *x_column);

/* A parameter with these distinct `values`, which it sorts in place if all are numbers. */
case_parameter make_case_parameter(memory_arena *arena, const char *name, string_list values);

/* The swept parameters of which a change alone changes the number in `column` by more than the
 * fraction `tolerance`. */
parameter_mask find_influencing_parameters(const result_group *group, const char *column,
                                           double tolerance);

/* Whether `name` is the setting that counts a collective's processes. */
bool is_rank_count(const char *name);

#endif
