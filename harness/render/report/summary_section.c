#include "analysis/baselines.h"
#include "analysis/series_summary.h"
#include "render/report/elements.h"
#include "render/report/sections.h"

static const char *format_fraction(memory_arena *arena, size_t count, size_t total) {
    return arena_format(arena, "%zu of %zu", count, total);
}

static void add_failed_count(const report_writer *writer, report_table *table, size_t count) {
    add_emphasized_cell(writer, table, arena_format(writer->arena, "%zu", count),
                        count > 0 ? EMPHASIS_FAILURE : EMPHASIS_NONE);
}

/* The series' speed-ups over its nth baseline; an empty summary if it has fewer. */
static ratio_summary get_speedups(const series_summary *summary, size_t index) {
    return index < summary->speedups.count ? summary->speedups.items[index] : (ratio_summary){0};
}

/* "a.slow", with "(2 of 3 cases)" if the series has other baselines too. */
static const char *format_baseline(memory_arena *arena, const result_group *group,
                                   const series_summary *summary, const ratio_summary *speedups) {
    if (summary->speedups.count > 1) {
        return arena_format(arena, "%s (%s cases)", speedups->baseline->label,
                            format_fraction(arena, speedups->mean.count, group->cases.count));
    }
    return speedups->baseline ? speedups->baseline->label : "";
}

/* "2 of 3", with "(1 tied)" if some of those are ties. */
static const char *format_first_ranks(memory_arena *arena, const result_group *group,
                                      const series_summary *summary) {
    const char *text = format_fraction(arena, count_first_ranks(summary), group->cases.count);
    return summary->tie_count > 0 ? arena_format(arena, "%s (%zu tied)", text, summary->tie_count)
                                  : text;
}

/* The implementations with the most first ranks share the title if a tie is among those. */
static bool is_winner(const group_ranking *ranking, size_t index) {
    const series_summary *first = &ranking->implementations.items[0].best;
    const series_summary *summary = &ranking->implementations.items[index].best;
    return count_first_ranks(first) > 0 && count_first_ranks(summary) == count_first_ranks(first) &&
           (index == 0 || (summary->tie_count > 0 && first->tie_count > 0));
}

/* A row for each winner, or one that says that there is none. */
static void add_winner_rows(const report_writer *writer, report_table *table,
                            const result_group *group, const group_ranking *ranking) {
    memory_arena *arena = writer->arena;
    size_t failed_count = 0;
    size_t ok_count = 0;
    for (size_t i = 0; i < ranking->implementations.count; i++) {
        failed_count += ranking->implementations.items[i].best.failed_count;
        ok_count += ranking->implementations.items[i].best.ok_count;
    }
    for (size_t i = 0; failed_count + ok_count > 0 && i < ranking->implementations.count; i++) {
        const implementation_summary *summary = &ranking->implementations.items[i];
        const bool has_won = is_winner(ranking, i);
        if (i > 0 && !has_won) {
            continue;
        }
        const ratio_summary speedups = get_speedups(&summary->best, 0);
        add_cell(writer, table, format_group_title(arena, group));
        add_emphasized_cell(writer, table, has_won ? summary->label : "none",
                            has_won ? EMPHASIS_BEST : EMPHASIS_NONE);
        add_cell(writer, table,
                 has_won && summary->settings.count > 1
                     ? group->series.items[summary->best.series].setting
                     : "");
        add_cell(writer, table, format_first_ranks(arena, group, &summary->best));
        add_cell(writer, table, format_quantity(arena, geometric_mean_get(&speedups.mean), "×"));
        add_cell(writer, table, format_baseline(arena, group, &summary->best, &speedups));
        add_failed_count(writer, table, failed_count);
    }
}

typedef struct speedup_table {
    report_table table;
    const result_group *group;
    const char *title; /* Of the group, until its first row is added. */
    bool names_baseline;
} speedup_table;

/* One row for each of the series' baselines. The counts are in the first. */
static void add_series_rows(const report_writer *writer, speedup_table *output,
                            const series_summary *summary, table_cell name) {
    memory_arena *arena = writer->arena;
    report_table *table = &output->table;
    for (size_t i = 0; i == 0 || i < summary->speedups.count; i++) {
        const ratio_summary speedups = get_speedups(summary, i);
        add_cell(writer, table, output->title);
        output->title = "";
        add_emphasized_cell(writer, table, name.text, name.emphasis);
        table->cells.items[table->cells.count - 1].is_indented = name.is_indented;
        add_cell(writer, table, format_quantity(arena, geometric_mean_get(&speedups.mean), "×"));
        add_cell(writer, table, format_range(arena, speedups.minimum, speedups.maximum, "×"));
        add_cell(writer, table,
                 output->names_baseline ? format_baseline(arena, output->group, summary, &speedups)
                                        : "");
        if (i == 0) {
            add_cell(writer, table,
                     format_quantity(arena, geometric_mean_get(&summary->slowdown), "×"));
            add_cell(writer, table, arena_format(arena, "%zu", summary->win_count));
            add_cell(writer, table,
                     summary->tie_count > 0 ? arena_format(arena, "%zu", summary->tie_count) : "");
            add_cell(writer, table,
                     format_fraction(arena, summary->ok_count, output->group->cases.count));
            add_failed_count(writer, table, summary->failed_count);
        }
        while (table->cells.count % table->columns.count != 0) {
            add_cell(writer, table, "");
        }
    }
}

static void add_implementation_rows(const report_writer *writer, speedup_table *output,
                                    const group_ranking *ranking, size_t index) {
    const implementation_summary *summary = &ranking->implementations.items[index];
    if (is_always_skipped(&summary->best)) {
        return;
    }
    add_series_rows(
        writer, output, &summary->best,
        (table_cell){summary->label, is_winner(ranking, index) ? EMPHASIS_BEST : EMPHASIS_NONE});
    for (size_t i = 0; i < count_listed_settings(summary); i++) {
        const series_summary *setting = &summary->settings.items[i];
        if (!is_always_skipped(setting)) {
            add_series_rows(writer, output, setting,
                            (table_cell){output->group->series.items[setting->series].setting,
                                         .is_indented = true});
        }
    }
}

void write_summary_section(report_writer *writer) {
    report_table winners = create_table(
        writer,
        "Benchmark|Winner|Best single setting|>Fastest in|>Mean speed-up|Baseline|>Failed rows");
    speedup_table speedups = {
        create_table(writer, "Benchmark|Implementation|>Mean speed-up|>Range|Baseline|"
                             ">Mean time over best|>Wins|>Ties|>Ok|>Failed")};
    bool has_settings = false;
    for (size_t i = 0; i < writer->results->groups.count; i++) {
        const result_group *group = &writer->results->groups.items[i];
        const group_ranking ranking = rank_implementations(writer->arena, group);
        has_settings = has_settings || group->series.count > group->implementations.count;
        speedups = (speedup_table){speedups.table, group, format_group_title(writer->arena, group),
                                   list_baselines(writer->arena, &group->points).count > 1};
        add_winner_rows(writer, &winners, group, &ranking);
        for (size_t j = 0; j < ranking.implementations.count; j++) {
            add_implementation_rows(writer, &speedups, &ranking, j);
        }
    }
    report_write_heading(writer, 1, "Winners");
    report_write_paragraph(
        writer,
        winners.cells.count == 0
            ? "Every row was skipped."
            : "The winner is the fastest in the most cases, where overlapping confidence intervals "
              "are a tie. Means are geometric, over the timed cases that share a baseline.");
    report_write_table(writer, &winners);
    report_write_heading(writer, 1, "Speed-ups");
    if (has_settings) {
        report_write_paragraph(writer,
                               "An implementation counts with its best setting in each case. Its "
                               "best single settings follow it.");
    }
    report_write_table(writer, &speedups.table);
}
