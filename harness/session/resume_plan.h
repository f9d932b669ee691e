/* Matches a plan with the stored rows that it completes. */
#ifndef SESSION_RESUME_PLAN_H
#define SESSION_RESUME_PLAN_H

#include "session/case_result.h"
#include "store/resume.h"

/* Fails unless each stored row is a row of `plan` with the same input. An input file that is stored
 * under another path takes that spelling in `plan`. */
bool match_stored_rows(resume_state *stored, benchmark_plan *plan, const row_context *context,
                       error_info *error);

/* The index of the variant that is the baseline of the stored rows of `benchmark`, or -1. */
ptrdiff_t find_stored_baseline(const resume_state *stored, const row_context *context,
                               const planned_benchmark *benchmark);

#endif
