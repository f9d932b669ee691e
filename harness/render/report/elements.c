#include "render/report/elements.h"

#include "base/number_format.h"
#include "base/redact.h"
#include "base/string_util.h"

#include <math.h>
#include <string.h>

enum { MAX_LISTED_ROWS = 10000, MAX_LISTED_SETTINGS = 24 };

void report_write_heading(report_writer *writer, int level, const char *text) {
    writer->format->write_heading(&writer->output, level,
                                  redact_home_directories(writer->arena, text));
}

void report_write_paragraph(report_writer *writer, const char *text) {
    writer->format->write_paragraph(&writer->output, redact_home_directories(writer->arena, text));
}

report_table create_table(const report_writer *writer, const char *header) {
    const string_list names = split_string(writer->arena, header, "|");
    report_table table = {0};
    for (size_t i = 0; i < names.count; i++) {
        const bool is_numeric = names.items[i][0] == '>';
        APPEND(writer->arena, table.columns,
               (table_column){names.items[i] + is_numeric, is_numeric});
    }
    return table;
}

void add_emphasized_cell(const report_writer *writer, report_table *table, const char *text,
                         cell_emphasis emphasis) {
    APPEND(writer->arena, table->cells,
           (table_cell){strchr(text, '/') ? redact_home_directories(writer->arena, text) : text,
                        emphasis});
}

void add_cell(const report_writer *writer, report_table *table, const char *text) {
    add_emphasized_cell(writer, table, text, EMPHASIS_NONE);
}

static bool is_empty_column(const report_table *table, size_t column) {
    for (size_t i = column; i < table->cells.count; i += table->columns.count) {
        if (*table->cells.items[i].text) {
            return false;
        }
    }
    return true;
}

void report_write_table(report_writer *writer, const report_table *table) {
    memory_arena scratch = {0};
    report_table compacted = {.collapsed_label = table->collapsed_label};
    LIST(size_t) column_indices = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!is_empty_column(table, i)) {
            APPEND(&scratch, column_indices, i);
            APPEND(&scratch, compacted.columns, table->columns.items[i]);
        }
    }
    for (size_t first = 0; first < table->cells.count; first += table->columns.count) {
        for (size_t i = 0; i < column_indices.count; i++) {
            APPEND(&scratch, compacted.cells, table->cells.items[first + column_indices.items[i]]);
        }
    }
    if (compacted.cells.count > 0) {
        writer->format->write_table(&writer->output, &compacted);
    }
    arena_free(&scratch);
}

size_t limit_listed_cases(report_writer *writer, const result_group *group) {
    size_t total = 0;
    for (size_t i = 0; i < writer->results->groups.count; i++) {
        total += writer->results->groups.items[i].points.count;
    }
    if (!writer->format->is_interactive || total <= MAX_LISTED_ROWS) {
        return group->cases.count;
    }
    const size_t count = (group->cases.count * MAX_LISTED_ROWS + total - 1) / total;
    if (count < group->cases.count) {
        report_write_paragraph(writer,
                               arena_format(writer->arena,
                                            "These are the first %zu of %zu cases. Use --only, "
                                            "--where or a Markdown report to see the others.",
                                            count, group->cases.count));
    }
    return count;
}

size_t count_listed_settings(const implementation_summary *summary) {
    const size_t count = summary->settings.count;
    return count == 1 ? 0 : count < MAX_LISTED_SETTINGS ? count : MAX_LISTED_SETTINGS;
}

void write_group_heading(report_writer *writer, const result_group *group) {
    report_write_heading(writer, 2, format_group_title(writer->arena, group));
    if (group->constants.count > 0) {
        report_write_paragraph(writer, join_strings(writer->arena, &group->constants, ", "));
    }
}

const char *format_quantity(memory_arena *arena, double value, const char *unit) {
    return isnan(value) ? "" : arena_format(arena, "%s%s", format_significant(value).text, unit);
}

const char *format_range(memory_arena *arena, double low, double high, const char *unit) {
    return low < high ? arena_format(arena, "%s to %s%s", format_significant(low).text,
                                     format_significant(high).text, unit)
                      : "";
}
