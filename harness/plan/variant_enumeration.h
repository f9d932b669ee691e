/* Applies a benchmark's constraint to its spaces, which gives its variants and its rows. */
#ifndef PLAN_VARIANT_ENUMERATION_H
#define PLAN_VARIANT_ENUMERATION_H

#include "plan/benchmark_plan.h"

/* Fills benchmark->variants and row_count, once it has its spaces and its axes. `valid_keys` are
 * the config keys that the constraint may name, whether or not a selected implementation has them.
 */
bool enumerate_variants(memory_arena *arena, planned_benchmark *benchmark, plan_options options,
                        const string_list *valid_keys, error_info *error);

#endif
