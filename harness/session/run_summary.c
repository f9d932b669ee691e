#include "session/run_summary.h"

#include <math.h>

void run_summary_add_row(run_summary *summary, const result_row *row) {
    memory_arena *arena = &summary->arena;
    memory_arena scratch = {0};
    const size_t index =
        string_map_add(arena, &summary->keys, arena_format(&scratch, "%s\n%s", row->op, row->impl));
    arena_free(&scratch);
    if (index >= summary->implementations.count) {
        APPEND(arena, summary->implementations, (implementation_summary){row->op, row->impl});
    }
    implementation_summary *counts = &summary->implementations.items[index];
    summary->row_counts[row->status]++;
    counts->ok_count += row->status == ROW_OK;
    counts->skipped_count += row->status == ROW_SKIPPED;
    counts->failed_count += is_failure_status(row->status);
    counts->max_error_ratio = fmax(counts->max_error_ratio, row->error_ratio);
    if (row->status == ROW_SKIPPED && !counts->first_skip_detail) {
        counts->first_skip_detail = arena_copy_string(arena, row->detail);
    }
}

bool run_summary_has_failures(const run_summary *summary) {
    for (size_t i = 0; i < summary->implementations.count; i++) {
        if (summary->implementations.items[i].failed_count > 0) {
            return true;
        }
    }
    return summary->row_counts[ROW_OK] == 0;
}
