/* The table of a run on standard output, printed one case at a time. */
#ifndef RENDER_TERMINAL_TABLE_H
#define RENDER_TERMINAL_TABLE_H

#include "base/text_table.h"
#include "render/skip_lines.h"
#include "session/case_result.h"

/* A zeroed table is empty. The fields describe the current benchmark. */
typedef struct terminal_table {
    const planned_benchmark *benchmark;
    text_table cells;
    bool has_header;
    bool has_flops;
    bool has_unconverged_rows;
    bool has_contended_rows[2]; /* Without and with a timing. */
    size_t rows_without_baseline;
    skip_summary skips;
    memory_arena skip_arena;
} terminal_table;

/* Prints the rows, under a new heading if they start a benchmark. They are pending in a dry run. */
void terminal_table_print_case(memory_arena *arena, terminal_table *table,
                               const case_result *result);

/* Prints the current benchmark's skipped rows and footnotes. */
void terminal_table_finish(terminal_table *table);

/* "input=a.dat, dtype=f32": the case's swept values if `is_swept`, and otherwise the others. */
const char *format_case_values(memory_arena *arena, const case_result *result, bool is_swept);

#endif
