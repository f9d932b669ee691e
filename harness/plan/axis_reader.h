/* Reads the values that a benchmark sweeps. */
#ifndef PLAN_AXIS_READER_H
#define PLAN_AXIS_READER_H

#include "plan/benchmark_plan.h"

/* Fills the axes and the case counts of `benchmark` from its section and its operation's presets.
 * `all_keys` holds the keys of all operations. */
bool read_axes(memory_arena *arena, planned_benchmark *benchmark, const string_list *all_keys,
               error_info *error);

#endif
