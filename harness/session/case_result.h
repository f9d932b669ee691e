/* Turns a case of the plan, and what the workers measured in it, into result rows. */
#ifndef SESSION_CASE_RESULT_H
#define SESSION_CASE_RESULT_H

#include "model/result_row.h"
#include "store/content_hash.h"
#include "supervisor/dispatcher.h"

typedef struct case_result {
    const planned_benchmark *benchmark; /* See restrict_to_case. */
    const assay_value *values;          /* One for each axis. */
    result_row_list rows;               /* One for each variant. */
    const result_row *baseline;         /* NULL if the case has none. */
} case_result;

/* What the rows of a run share. */
typedef struct row_context {
    result_file layout;
    content_hash_cache *hashes; /* NULL if the rows are not stored. */
    const char *command;        /* "assay run" or "assay check", with the --plugin options. */
} row_context;

/* The header and the columns for every row of `plan`. */
result_file create_result_layout(memory_arena *arena, const benchmark_plan *plan, bool is_profiled);

/* Pending rows, with only the cells that identify them. Returns false if `case_index` is no case
 * (see get_case_values), or if the constraint allows no variant in it. */
bool case_result_create(memory_arena *arena, const row_context *context,
                        const planned_benchmark *benchmark, size_t case_index, case_result *result);

/* Fills the rows from `record`. Without a `baseline` key, the baseline is the variant
 * `*default_baseline`; if that is negative, the first ok row becomes it. */
void case_result_complete(memory_arena *arena, const row_context *context, case_result *result,
                          const case_record *record, ptrdiff_t *default_baseline);

#endif
