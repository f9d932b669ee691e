#include "analysis/skip_summary.h"

skip_cause *skip_summary_add_row(memory_arena *arena, skip_summary *summary, const result_row *row,
                                 const char *case_label, const char *implementation) {
    const size_t index =
        string_map_add(arena, &summary->keys, *row->detail ? row->detail : row->reason);
    if (index >= summary->causes.count) {
        APPEND(arena, summary->causes, (skip_cause){summary->keys.keys.items[index]});
    }
    skip_cause *cause = &summary->causes.items[index];
    cause->row_count++;
    string_map_add(arena, &cause->benchmarks, row->benchmark);
    string_map_add(arena, &cause->implementations, implementation);
    if (*case_label) {
        string_map_add(arena, &cause->cases, case_label);
    }
    return cause;
}

void skip_summary_add(memory_arena *arena, skip_summary *summary, const result_group *group,
                      const result_case *item, const data_point *point,
                      const char *implementation) {
    memory_arena scratch = {0};
    skip_summary_add_row(arena, summary, point->row, format_case_label(&scratch, group, item),
                         implementation);
    arena_free(&scratch);
}
