#include "render/terminal_table.h"

#include "analysis/case_ranking.h"
#include "base/number_format.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "model/metrics.h"
#include "model/row_flags.h"
#include "render/profile_lines.h"

#include <math.h>

/* The throughput is shown only for an operation that counts flops. */
static const struct {
    const char *title;
    size_t width;
    bool needs_flops;
} metric_columns[] = {{"median", 8},        {"+/-", 6},           {"GB/s", 6},
                      {"peak", 4},          {"GFLOP/s", 7, true}, {"speed-up", 8},
                      {"95% interval", 12}, {"setup", 8},         {"ahead after", 11}};

static const char *format_value(memory_arena *arena, const case_axis *axis,
                                const assay_value *value) {
    if (value->text && axis->parameter->kind == ASSAY_INTEGER) {
        return arena_copy_string(
            arena, format_parameter(axis->parameter->name, (double)value->integer).text);
    }
    return value->text ? value->text : "";
}

const char *format_case_values(memory_arena *arena, const case_result *result, bool is_swept) {
    string_list parts = {0};
    for (size_t i = 0; i < result->benchmark->axis_count; i++) {
        const case_axis *axis = &result->benchmark->axes[i];
        const assay_value *value = is_swept ? &result->values[i] : &axis->values.items[0];
        if (value->text && (axis->values.count > 1) == is_swept) {
            APPEND(arena, parts,
                   arena_format(arena, "%s=%s", axis->parameter->name,
                                format_value(arena, axis, value)));
        }
    }
    return replace_control_characters(join_strings(arena, &parts, ", "));
}

static void reserve_width(text_table *cells, const char *cell) {
    const size_t width = count_utf8_characters(cell);
    size_t *reserved = &cells->widths[cells->next_column];
    *reserved = width > *reserved ? width : *reserved;
}

/* Such a variant is skipped in every case, so its label needs no room. */
static bool is_unavailable(const result_row *row) {
    return strcmp(row->reason, get_row_reason_code(REASON_DEVICE_UNAVAILABLE)) == 0;
}

static void add_header(memory_arena *arena, terminal_table *table, bool has_metrics) {
    const planned_benchmark *benchmark = table->benchmark;
    text_table *cells = &table->cells;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const case_axis *axis = &benchmark->axes[i];
        for (size_t j = 0; axis->values.count > 1 && j < axis->values.count; j++) {
            reserve_width(cells, format_value(arena, axis, &axis->values.items[j]));
        }
        if (axis->values.count > 1) {
            text_table_add_cell(cells, "%s", axis->parameter->name);
        }
    }
    text_table_add_cell(cells, "impl");
    for (size_t i = 0; has_metrics && i < COUNT_OF(metric_columns); i++) {
        if (metric_columns[i].needs_flops && !table->has_flops) {
            continue;
        }
        cells->widths[cells->next_column] = metric_columns[i].width;
        cells->is_right_aligned[cells->next_column] = true;
        text_table_add_cell(cells, "%s", metric_columns[i].title);
    }
    text_table_end_row(cells);
    table->has_header = true;
}

static const char *describe_unconverged(memory_arena *arena, const planned_benchmark *benchmark) {
    const flag_context context = {benchmark->settings.max_time, benchmark->settings.interval};
    return describe_flags(arena, FLAG_NOT_CONVERGED, &context);
}

static const char *describe_contention(memory_arena *arena, bool has_timing) {
    return describe_flags(arena, FLAG_CONTENTION, &(flag_context){.has_samples = has_timing});
}

/* Cuts the clause about contention after its subject; a footnote gives the rest. */
static const char *shorten_contention(memory_arena *arena, terminal_table *table,
                                      const result_row *row, const char *note) {
    const bool has_timing = result_row_has_timing(row);
    const char *clause = describe_contention(arena, has_timing);
    const char *start = strstr(note, clause);
    if (!start) {
        return note;
    }
    table->has_contended_rows[has_timing] = true;
    return arena_format(arena, "%.*s%s", (int)(start + strcspn(clause, ":") - note), note,
                        start + strlen(clause));
}

void terminal_table_finish(terminal_table *table) {
    memory_arena scratch = {0};
    print_skip_lines(&table->skips, "skipped", stdout);
    arena_free(&table->skip_arena);
    if (table->has_unconverged_rows) {
        printf("* %s\n", describe_unconverged(&scratch, table->benchmark));
    }
    for (size_t i = 0; i < COUNT_OF(table->has_contended_rows); i++) {
        if (table->has_contended_rows[i]) {
            puts(describe_contention(&scratch, i > 0));
        }
    }
    if (table->rows_without_baseline > 0) {
        printf("no speed-up in %zu row%s: the baseline has no timing in that case\n",
               table->rows_without_baseline, table->rows_without_baseline > 1 ? "s" : "");
    }
    arena_free(&scratch);
}

static void add_speedup(memory_arena *arena, text_table *cells, const result_row *row,
                        const result_row *baseline) {
    const char *speedup = baseline ? "baseline" : "";
    const char *interval = "";
    const char *break_even = "";
    if (baseline && baseline != row) {
        const double calls = count_break_even_calls(row, baseline);
        speedup = arena_format(arena, "%sx", format_significant(row->speedup.value).text);
        interval = arena_format(arena, "%s-%s", format_significant(row->speedup.low).text,
                                format_significant(row->speedup.high).text);
        if (row->setup_us > 0 && isfinite(calls)) {
            break_even = arena_format(arena, "%.0f call%s", calls, calls > 1 ? "s" : "");
        }
    }
    text_table_add_cell(cells, "%s", speedup);
    text_table_add_cell(cells, "%s", interval);
    text_table_add_cell(cells, "%s",
                        row->setup_us > 0 ? format_seconds(1e-6 * row->setup_us).text : "");
    text_table_add_cell(cells, "%s", break_even);
}

/* Returns the row's detail without the clause that its asterisk stands for. */
static const char *add_metrics(memory_arena *arena, terminal_table *table, const result_row *row,
                               const result_row *baseline) {
    text_table *cells = &table->cells;
    const estimate median = row->median_us;
    const bool is_unconverged = row->flags & FLAG_NOT_CONVERGED;
    text_table_add_cell(cells, "%s", format_seconds(1e-6 * median.value).text);
    const double half_width_pct = 50 * (median.high - median.low) / median.value;
    text_table_add_cell(cells, "%s%s", is_unconverged ? "*" : "",
                        half_width_pct < 99.95 ? arena_format(arena, "%.1f%%", half_width_pct)
                                               : ">100%");
    text_table_add_cell(cells, "%s",
                        row->gb_per_s > 0 ? format_significant(row->gb_per_s).text : "");
    text_table_add_cell(cells, "%s",
                        row->peak_pct > 0 ? arena_format(arena, "%.0f%%", row->peak_pct) : "");
    if (table->has_flops) {
        text_table_add_cell(cells, "%s",
                            row->gflop_per_s > 0 ? format_significant(row->gflop_per_s).text : "");
    }
    add_speedup(arena, cells, row, baseline);
    table->has_unconverged_rows = table->has_unconverged_rows || is_unconverged;
    table->rows_without_baseline += !baseline;
    const char *rest =
        row->detail + (is_unconverged ? strlen(describe_unconverged(arena, table->benchmark)) : 0);
    return rest + strspn(rest, "; ");
}

static void add_row(memory_arena *arena, terminal_table *table, const case_result *result,
                    ranked_row position, bool is_first) {
    const planned_benchmark *benchmark = result->benchmark;
    const result_row *row = position.row;
    text_table *cells = &table->cells;
    if (!table->has_header) {
        add_header(arena, table, row->status != ROW_PENDING);
    }
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        if (benchmark->axes[i].values.count > 1) {
            text_table_add_cell(
                cells, "%s",
                is_first ? format_value(arena, &benchmark->axes[i], &result->values[i]) : "");
        }
    }
    for (size_t i = 0; is_first && i < result->rows.count; i++) {
        if (!is_unavailable(result->rows.items[i])) {
            reserve_width(cells, format_variant_label(arena, &benchmark->variants.items[i]));
        }
    }
    text_table_add_cell(cells, "%s%s", position.is_further_setting ? "  " : "",
                        format_variant_label(arena, &benchmark->variants.items[position.index]));
    const char *note = row->detail;
    if (result_row_has_timing(row)) {
        note = add_metrics(arena, table, row, result->baseline);
    } else if (row->status != ROW_PENDING) {
        text_table_add_cell(cells, "%s", get_row_status_name(row->status));
    }
    text_table_end_row_with_note(
        cells, row->flags & FLAG_CONTENTION ? shorten_contention(arena, table, row, note) : note);
}

static void add_profile_lines(memory_arena *arena, text_table *cells, const result_row *row) {
    const string_list lines = format_profile_lines(arena, row);
    for (size_t i = 0; i < lines.count; i++) {
        text_table_end_row_with_note(cells, arena_format(arena, "    %s", lines.items[i]));
    }
}

/* If the first cases had no timing, the header is repeated with the new column. */
static void add_flops_column(terminal_table *table, const case_result *result) {
    for (size_t i = 0; i < result->rows.count && !table->has_flops; i++) {
        if (result->rows.items[i]->gflop_per_s > 0) {
            table->has_flops = true;
            table->has_header = false;
            table->cells = (text_table){0};
        }
    }
}

void terminal_table_print_case(memory_arena *arena, terminal_table *table,
                               const case_result *result) {
    const planned_benchmark *benchmark = get_original_benchmark(result->benchmark);
    if (table->benchmark != benchmark) {
        terminal_table_finish(table);
        printf("%s[%s] %s: %s\n", table->benchmark ? "\n" : "", benchmark->section->name,
               benchmark->operation->name, format_case_values(arena, result, false));
        *table = (terminal_table){.benchmark = benchmark};
    }
    add_flops_column(table, result);
    const ranked_row *ranking = rank_case_rows(arena, &result->rows);
    size_t printed_count = 0;
    for (size_t i = 0; i < result->rows.count; i++) {
        const result_row *row = ranking[i].row;
        if (row->status == ROW_SKIPPED) {
            skip_summary_add_row(&table->skip_arena, &table->skips, row,
                                 format_case_values(arena, result, true), row->impl);
        } else {
            add_row(arena, table, result, ranking[i], printed_count++ == 0);
            add_profile_lines(arena, &table->cells, row);
        }
    }
    text_table_print(&table->cells, stdout);
}
