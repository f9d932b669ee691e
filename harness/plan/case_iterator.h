/* Assigns indices to a benchmark's cases, and implements get_case_values. */
#ifndef PLAN_CASE_ITERATOR_H
#define PLAN_CASE_ITERATOR_H

#include "plan/benchmark_plan.h"

/* Sets the axes' strides, index_count and case_count. Axes with the same entry in `group_ids`
 * advance together, and must have the same number of values. */
bool assign_case_indices(memory_arena *arena, planned_benchmark *benchmark, const size_t *group_ids,
                         error_info *error);

/* Whether `value`, a value of `axis`, is a generator call that needs the parameter `name`. */
bool needs_parameter(const case_axis *axis, const assay_value *value, const char *name);

#endif
