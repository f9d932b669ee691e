#include "analysis/skip_summary.h"
#include "analysis/value_labels.h"
#include "base/string_util.h"
#include "render/report/elements.h"
#include "render/report/launcher_redaction.h"
#include "render/report/sections.h"

enum { MAX_LISTED_CASES = 2, MAX_HTML_FAILURES = 5000 };

static void add_case_rows(const report_writer *writer, report_table *failures, skip_summary *skips,
                          const result_group *group, const result_case *item) {
    memory_arena *arena = writer->arena;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const char *implementation = group->series.items[point->series].label;
        if (is_skipped(point)) {
            skip_summary_add(arena, skips, group, item, point, implementation);
        } else if (is_failed(point)) {
            add_cell(writer, failures, group->name);
            add_cell(writer, failures, format_case_label(arena, group, item));
            add_cell(writer, failures, implementation);
            add_emphasized_cell(writer, failures, get_point_status(point), EMPHASIS_FAILURE);
            add_cell(writer, failures,
                     redact_detail(arena, point->row, &writer->launcher_arguments));
        }
    }
}

static void write_skip_table(report_writer *writer, const skip_summary *skips) {
    memory_arena *arena = writer->arena;
    report_table table = create_table(writer, "Benchmarks|Cases|Implementations|>Rows|Reason");
    for (size_t i = 0; i < skips->causes.count; i++) {
        const skip_cause *cause = &skips->causes.items[i];
        add_cell(writer, &table, join_strings(arena, &cause->benchmarks.keys, ", "));
        add_cell(writer, &table,
                 format_truncated_list(arena, &cause->cases.keys, "; ", MAX_LISTED_CASES));
        add_cell(writer, &table, join_strings(arena, &cause->implementations.keys, ", "));
        add_cell(writer, &table, arena_format(arena, "%zu", cause->row_count));
        add_cell(writer, &table, cause->detail);
    }
    report_write_heading(writer, 2, "Skipped");
    report_write_table(writer, &table);
}

void write_failure_section(report_writer *writer) {
    report_table failures = create_table(writer, "Benchmark|Case|Implementation|Status|Reason");
    skip_summary skips = {0};
    for (size_t i = 0; i < writer->results->groups.count; i++) {
        const result_group *group = &writer->results->groups.items[i];
        for (size_t j = 0; j < group->cases.count; j++) {
            add_case_rows(writer, &failures, &skips, group, &group->cases.items[j]);
        }
    }
    report_write_heading(writer, 1, "Failures");
    if (failures.cells.count == 0) {
        report_write_paragraph(writer, "No row failed.");
    }
    const size_t row_count = failures.cells.count / failures.columns.count;
    if (writer->format->is_interactive && row_count > MAX_HTML_FAILURES) {
        report_write_paragraph(writer, arena_format(writer->arena,
                                                    "These are the first %d of %zu failed rows.",
                                                    MAX_HTML_FAILURES, row_count));
        failures.cells.count = MAX_HTML_FAILURES * failures.columns.count;
    }
    report_write_table(writer, &failures);
    if (skips.causes.count > 0) {
        write_skip_table(writer, &skips);
    }
}
