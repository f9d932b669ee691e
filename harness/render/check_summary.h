/* What `assay check` prints on standard output. */
#ifndef RENDER_CHECK_SUMMARY_H
#define RENDER_CHECK_SUMMARY_H

#include "render/skip_lines.h"
#include "session/case_result.h"
#include "session/run_summary.h"

/* Prints each failed row of the case with its detail. */
void print_failed_rows(memory_arena *arena, const case_result *result);

/* Prints the counts of each implementation that ran, then the others by the cause of their skip. */
void print_check_summary(memory_arena *arena, const run_summary *summary);

/* The implementations that were skipped in every case, by the first cause of each. */
skip_summary list_always_skipped(memory_arena *arena, const run_summary *summary);

#endif
