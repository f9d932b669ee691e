/* Selects a benchmark's implementations, their tunable values and its baseline. */
#ifndef PLAN_VARIANT_SELECTION_H
#define PLAN_VARIANT_SELECTION_H

#include "plan/benchmark_plan.h"

/* Fills benchmark->spaces, in the order of the `impl` patterns, and may append to `warnings`. */
bool select_variants(memory_arena *arena, const plugin_catalog *catalog, plan_options options,
                     planned_benchmark *benchmark, string_list *warnings, error_info *error);

#endif
