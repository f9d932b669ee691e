/* Results of 0.4.0 and earlier record neither input hashes nor the default thread count. This
 * reconstructs what a comparison needs of both. */
#ifndef ANALYSIS_LEGACY_IDENTITY_H
#define ANALYSIS_LEGACY_IDENTITY_H

#include "model/result_set.h"

/* Adds the default `threads` to the metadata of each benchmark that ran without recording one. */
void restore_default_threads(memory_arena *arena, const result_set *set);

/* `set` has two files. Where either lacks an input's hash, a path that only the second has takes
 * the spelling of a path that only the first has, if just those two share their file name. */
void match_unhashed_inputs(const result_set *set);

#endif
