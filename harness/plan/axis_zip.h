/* The `zip` setting: groups of axes that advance together instead of forming a product. */
#ifndef PLAN_AXIS_ZIP_H
#define PLAN_AXIS_ZIP_H

#include "plan/benchmark_plan.h"

/* Writes one of `group_ids` per axis: its own index if it is not zipped, and otherwise an id of at
 * least benchmark->axis_count. A shared `zip` may also name any of `all_keys`, which is ignored. */
bool read_zip_groups(memory_arena *arena, const planned_benchmark *benchmark,
                     const string_list *all_keys, size_t *group_ids, error_info *error);

/* Checks that the axes of each group have the same number of values, and removes repeated tuples.
 * An axis with a single value from --set or a preset, or under a shared `zip`, leaves its group. */
bool align_zip_groups(planned_benchmark *benchmark, size_t *group_ids, error_info *error);

#endif
