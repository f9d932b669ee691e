#include "render/comparison_table.h"

#include "analysis/skip_summary.h"
#include "analysis/value_labels.h"
#include "base/number_format.h"
#include "base/text_table.h"

enum { FIRST_NUMERIC_COLUMN = 3, LAST_NUMERIC_COLUMN = 6 };

static void add_header(text_table *table) {
    static const char *const names[] = {"benchmark", "case",   "impl",         "old",
                                        "new",       "change", "95% interval", "verdict"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        table->is_right_aligned[i] = i >= FIRST_NUMERIC_COLUMN && i <= LAST_NUMERIC_COLUMN;
        text_table_add_cell(table, "%s", names[i]);
    }
    text_table_end_row(table);
}

static void add_value_cell(text_table *table, const data_point *point, bool is_relative) {
    if (!point || !is_timed(point)) {
        text_table_add_cell(table, "%s", point ? get_point_status(point) : "-");
    } else if (!is_relative) {
        text_table_add_cell(table, "%s", format_seconds(1e-6 * point->row->median_us.value).text);
    } else if (isnan(point->row->speedup.value)) {
        text_table_add_cell(table, "no baseline");
    } else {
        text_table_add_cell(table, "%sx", format_significant(point->row->speedup.value).text);
    }
}

static double to_percent_change(double ratio) {
    return 100 * (ratio - 1);
}

static void finish_row(text_table *table, estimate ratio, verdict value, const char *detail) {
    if (isnan(ratio.value)) {
        text_table_add_cell(table, "%s", "");
        text_table_add_cell(table, "%s", "");
    } else {
        text_table_add_cell(table, "%+.1f%%", to_percent_change(ratio.value));
        text_table_add_cell(table, "%+.1f%% to %+.1f%%", to_percent_change(ratio.low),
                            to_percent_change(ratio.high));
    }
    text_table_add_cell(table, "%s%s%s", get_verdict_name(value), *detail ? ": " : "", detail);
    text_table_end_row(table);
}

static const data_point *get_latest_point(const row_comparison *pair) {
    return pair->new_point ? pair->new_point : pair->old_point;
}

static const char *get_series_name(const row_comparison *pair) {
    return pair->group->series.items[get_latest_point(pair)->series].name;
}

static void add_pair_row(memory_arena *arena, text_table *table, const row_comparison *pair,
                         bool is_relative) {
    text_table_add_cell(table, "%s", pair->group->name);
    text_table_add_cell(table, "%s", format_case_label(arena, pair->group, pair->item));
    text_table_add_cell(table, "%s", get_series_name(pair));
    add_value_cell(table, pair->old_point, is_relative);
    add_value_cell(table, pair->new_point, is_relative);
    const bool has_detail = pair->new_point && !is_timed(pair->new_point);
    finish_row(table, pair->ratio, pair->verdict, has_detail ? pair->new_point->row->detail : "");
}

static void add_skip_row(memory_arena *arena, text_table *table, const skip_cause *cause,
                         verdict value) {
    const string_map *labels[] = {&cause->benchmarks, &cause->cases, &cause->implementations};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        text_table_add_cell(table, "%s", format_truncated_list(arena, &labels[i]->keys, ", ", 1));
    }
    text_table_add_cell(table, "%s", "");
    text_table_add_cell(table, "%zu skipped", cause->row_count);
    finish_row(table, (estimate){NAN}, value, cause->detail);
}

static bool is_unchanged(verdict value) {
    return value == VERDICT_SAME || value == VERDICT_BASELINE || value == VERDICT_NOT_OK_BEFORE;
}

static void print_rows(FILE *stream, const run_comparison *comparison, bool is_relative,
                       bool omits_unchanged) {
    memory_arena arena = {0};
    skip_summary skips[VERDICT_COUNT] = {0};
    text_table table = {0};
    size_t row_count = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const row_comparison *pair = &comparison->rows.items[i];
        if (omits_unchanged && is_unchanged(pair->verdict)) {
            continue;
        }
        if (row_count++ == 0) {
            add_header(&table);
        }
        if (is_skipped(get_latest_point(pair))) {
            skip_summary_add(&arena, &skips[pair->verdict], pair->group, pair->item,
                             get_latest_point(pair), get_series_name(pair));
        } else {
            add_pair_row(&arena, &table, pair, is_relative);
        }
    }
    for (verdict value = 0; value < VERDICT_COUNT; value++) {
        for (size_t i = 0; i < skips[value].causes.count; i++) {
            add_skip_row(&arena, &table, &skips[value].causes.items[i], value);
        }
    }
    text_table_print(&table, stream);
    fputs(row_count > 0 ? "\n" : "", stream);
    arena_free(&arena);
}

void print_comparison(FILE *stream, const run_comparison *comparison,
                      const comparison_options *options, bool omits_unchanged) {
    print_rows(stream, comparison, options->is_relative, omits_unchanged);
    for (verdict value = 0; value < VERDICT_COUNT; value++) {
        const size_t count = comparison->verdict_counts[value];
        if (value <= VERDICT_FASTER || count > 0) {
            fprintf(stream, "%s%zu %s", value > 0 ? ", " : "", count, get_verdict_name(value));
        }
    }
    fprintf(stream, " (threshold %g%%).", 100 * options->threshold);
    for (size_t i = 0; i < comparison->ratios.count; i++) {
        const ratio_summary *summary = &comparison->ratios.items[i];
        const char *baseline = summary->baseline->label;
        fprintf(stream, "%sGeometric mean of the times%s%s: %+.1f%%.", *baseline ? "\n" : " ",
                *baseline ? " relative to " : "", baseline,
                to_percent_change(geometric_mean_get(&summary->mean)));
    }
    fputs("\n", stream);
}
