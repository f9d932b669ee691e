/* The identity of the baseline behind each speed-up.
 *
 * A config's `baseline` that matches several variants is one baseline: the fastest of them in each
 * case. Only the meta file records that. Without it, each variant is a baseline of its own. */
#ifndef ANALYSIS_BASELINES_H
#define ANALYSIS_BASELINES_H

#include "analysis/grouping.h"

/* Sets the `baseline` of each of results->points. With `patterns`, it first replaces the rows'
 * speed-ups with those over the fastest matching variant of the same case and file. */
void identify_baselines(memory_arena *arena, const grouped_results *results,
                        const string_list *patterns);

/* The distinct baseline labels of `points`. */
string_list list_baselines(memory_arena *arena, const point_list *points);

#endif
