#include "render/report/case_table.h"
#include "render/report/elements.h"
#include "render/report/sections.h"

static void add_metric_cells(const report_writer *writer, report_table *table,
                             const result_row *row) {
    static const struct {
        metric id;
        const char *unit;
        bool has_interval;
    } columns[] = {{METRIC_TIME, "", true}, {METRIC_SPEEDUP, "×", true},
                   {METRIC_BANDWIDTH, ""},  {METRIC_BUS_BANDWIDTH, ""},
                   {METRIC_FLOPS, ""},      {METRIC_PEAK_FRACTION, "%"},
                   {METRIC_SETUP, ""}};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const estimate value = result_row_get_metric(row, columns[i].id);
        add_cell(writer, table, format_quantity(writer->arena, value.value, columns[i].unit));
        if (columns[i].has_interval) {
            add_cell(writer, table,
                     format_range(writer->arena, value.low, value.high, columns[i].unit));
        }
    }
}

static void write_detail_table(report_writer *writer, const result_group *group,
                               size_t case_count) {
    report_table table = create_table(
        writer, "Case|Implementation|>Median (µs)|>95% interval|>Speed-up|>95% interval|"
                ">GB/s|>Bus GB/s|>GFLOP/s|>Of peak|>Setup (µs)|Detail");
    table.collapsed_label = "Confidence intervals, bandwidth and setup times";
    for (size_t i = 0; i < case_count; i++) {
        const result_case *item = &group->cases.items[i];
        const char *label = format_case_label(writer->arena, group, item);
        for (size_t j = 0; j < item->points.count; j++) {
            const data_point *point = item->points.items[j];
            if (point->row->status == ROW_OK) {
                add_cell(writer, &table, label);
                add_cell(writer, &table, group->series.items[point->series].label);
                add_metric_cells(writer, &table, point->row);
                add_cell(writer, &table, point->row->detail);
            }
        }
    }
    report_write_table(writer, &table);
}

/* The implementations that were not skipped in every case, in display order. */
static subject_list list_implementations(memory_arena *arena, const result_group *group,
                                         const group_ranking *ranking) {
    const implementation_summary **summaries =
        arena_allocate(arena, group->implementations.count, sizeof(implementation_summary *));
    for (size_t i = 0; i < ranking->implementations.count; i++) {
        const implementation_summary *summary = &ranking->implementations.items[i];
        summaries[group->series.items[summary->best.series].implementation] = summary;
    }
    subject_list subjects = {0};
    for (size_t i = 0; i < ranking->display_order.count; i++) {
        const size_t index = group->series.items[ranking->display_order.items[i]].implementation;
        const implementation_summary *summary = summaries[index];
        if (summary && !is_always_skipped(&summary->best)) {
            APPEND(
                arena, subjects,
                (table_subject){summary->label, summary->best.series, summary->settings.count > 1});
        }
        summaries[index] = NULL;
    }
    return subjects;
}

static void write_setting_tables(report_writer *writer, const result_group *group,
                                 const implementation_summary *summary, size_t case_count) {
    subject_list subjects = {0};
    for (size_t i = 0; i < count_listed_settings(summary); i++) {
        const series_summary *setting = &summary->settings.items[i];
        if (!is_always_skipped(setting)) {
            APPEND(writer->arena, subjects,
                   (table_subject){group->series.items[setting->series].label, setting->series});
        }
    }
    if (subjects.count > 0) {
        report_write_paragraph(
            writer, arena_format(writer->arena, "The settings of %s, best first (%zu of %zu):",
                                 summary->label, subjects.count, summary->settings.count));
        write_case_tables(writer, group, subjects, case_count);
    }
}

static void write_group_tables(report_writer *writer, const result_group *group) {
    const group_ranking ranking = rank_implementations(writer->arena, group);
    const subject_list subjects = list_implementations(writer->arena, group, &ranking);
    if (subjects.count == 0) {
        return;
    }
    write_group_heading(writer, group);
    const size_t case_count = limit_listed_cases(writer, group);
    write_case_tables(writer, group, subjects, case_count);
    for (size_t i = 0; i < ranking.implementations.count; i++) {
        write_setting_tables(writer, group, &ranking.implementations.items[i], case_count);
    }
    if (writer->format->is_interactive) {
        write_detail_table(writer, group, case_count);
    }
}

void write_measurement_section(report_writer *writer) {
    report_write_heading(writer, 1, "Tables");
    report_write_paragraph(
        writer,
        arena_format(
            writer->arena,
            "%s%sThe fastest of each case is bold, as is any whose confidence interval overlaps "
            "that of the fastest.",
            writer->columns.measurements.count > 0
                ? ""
                : "Median times in µs, with the speed-up over the baseline in parentheses. ",
            writer->columns.has_intervals ? "Brackets hold 95% confidence intervals. " : ""));
    for (size_t i = 0; i < writer->results->groups.count; i++) {
        write_group_tables(writer, &writer->results->groups.items[i]);
    }
}
