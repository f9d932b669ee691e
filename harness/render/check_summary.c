#include "render/check_summary.h"

#include "render/terminal_table.h"

void print_failed_rows(memory_arena *arena, const case_result *result) {
    for (size_t i = 0; i < result->rows.count; i++) {
        const result_row *row = result->rows.items[i];
        if (is_failure_status(row->status)) {
            printf("%s: %s in [%s] %s\n    %s\n", get_row_status_name(row->status),
                   format_variant_label(arena, &result->benchmark->variants.items[i]),
                   row->benchmark, format_case_values(arena, result, true), row->detail);
        }
    }
}

skip_summary list_always_skipped(memory_arena *arena, const run_summary *summary) {
    skip_summary skips = {0};
    for (size_t i = 0; i < summary->implementations.count; i++) {
        const implementation_summary *counts = &summary->implementations.items[i];
        if (is_always_skipped(counts)) {
            const result_row row = {
                .benchmark = "", .detail = counts->first_skip_detail, .reason = ""};
            skip_summary_add_row(arena, &skips, &row, "", counts->impl)->row_count +=
                counts->skipped_count - 1;
        }
    }
    return skips;
}

static void add_counts(memory_arena *arena, text_table *table,
                       const implementation_summary *counts) {
    text_table_add_cell(table, "%s", counts->op);
    text_table_add_cell(table, "%s", counts->impl);
    text_table_add_cell(table, "%zu", counts->ok_count);
    text_table_add_cell(table, "%zu", counts->skipped_count);
    text_table_add_cell(table, "%zu", counts->failed_count);
    text_table_add_cell(
        table, "%s", counts->ok_count ? arena_format(arena, "%.2g", counts->max_error_ratio) : "");
    text_table_end_row_with_note(table, counts->first_skip_detail ? counts->first_skip_detail : "");
}

void print_check_summary(memory_arena *arena, const run_summary *summary) {
    static const char *const titles[] = {"op", "impl", "ok", "skipped", "failed", "worst error"};
    text_table table = {.is_right_aligned = {false, false, true, true, true, true}};
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        text_table_add_cell(&table, "%s", titles[i]);
    }
    text_table_end_row_with_note(&table, "first reason for a skip");
    for (size_t i = 0; i < summary->implementations.count; i++) {
        if (!is_always_skipped(&summary->implementations.items[i])) {
            add_counts(arena, &table, &summary->implementations.items[i]);
        }
    }
    text_table_print(&table, stdout);
    const skip_summary skips = list_always_skipped(arena, summary);
    print_skip_lines(&skips, "skipped", stdout);
}
