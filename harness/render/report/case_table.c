#include "render/report/case_table.h"

#include "render/report/elements.h"

#include <math.h>

/* Typical widths in a cell, with their spacing. */
enum { NUMBER_CHARACTERS = 9, INTERVAL_CHARACTERS = 11 };

static const data_point *find_subject_point(const result_group *group, const result_case *item,
                                            const table_subject *subject) {
    return subject->is_implementation
               ? find_best_setting(group, item, group->series.items[subject->series].implementation)
               : find_series_point(item, subject->series);
}

/* "1.20", or "1.20 [1.18, 1.22]". Bounds that would round to one number get another digit. */
static const char *format_estimate(const report_writer *writer, estimate value, const char *unit) {
    const char *text = format_quantity(writer->arena, value.value, unit);
    if (!writer->columns.has_intervals || !(value.low < value.high)) {
        return text;
    }
    const int decimals =
        (int)fmax(0, fmin(ceil(-log10(value.high - value.low)), 3 - floor(log10(value.value))));
    const int usual_decimals = (int)fmax(0, 2 - floor(log10(value.value)));
    const int count = decimals > usual_decimals ? decimals : usual_decimals;
    return arena_format(writer->arena, "%.*f%s [%.*f, %.*f]", count, value.value, unit, count,
                        value.low, count, value.high);
}

/* Integers are exact, and other numbers have three digits. */
static const char *format_plain_cell(memory_arena *arena, const data_point *point,
                                     const char *column) {
    const double number = get_point_number(point, column);
    return isnan(number) || number == floor(number) ? result_row_get_cell(arena, point->row, column)
                                                    : format_quantity(arena, number, "");
}

static const char *format_measurement(const report_writer *writer, const data_point *point,
                                      size_t index) {
    const result_row *row = point->row;
    if (writer->columns.measurements.count == 0) {
        const char *time = format_estimate(writer, row->median_us, "");
        const char *speedup = format_quantity(writer->arena, row->speedup.value, "×");
        return *speedup ? arena_format(writer->arena, "%s (%s)", time, speedup) : time;
    }
    const measurement_column *column = &writer->columns.measurements.items[index];
    return column->metric == METRIC_COUNT
               ? format_plain_cell(writer->arena, point, column->name)
               : format_estimate(writer, result_row_get_metric(row, column->metric),
                                 column->metric == METRIC_SPEEDUP ? "×" : "");
}

static size_t count_measurements(const report_writer *writer) {
    return writer->columns.measurements.count > 0 ? writer->columns.measurements.count : 1;
}

/* Bold type marks the fastest, so it suits only what follows from the median. */
static bool is_ranked_column(const report_writer *writer, size_t index) {
    const metric which = writer->columns.measurements.count > 0
                             ? writer->columns.measurements.items[index].metric
                             : METRIC_TIME;
    return which == METRIC_TIME || (which < METRIC_COUNT && !metric_definitions[which].is_time);
}

static void add_subject_cells(const report_writer *writer, report_table *table,
                              const result_group *group, const result_case *item,
                              const table_subject *subject) {
    const data_point *point = find_subject_point(group, item, subject);
    const bool has_time = point && is_timed(point);
    const bool is_best = has_time && is_tied_with(point, find_fastest_point(item));
    for (size_t i = 0; i < count_measurements(writer); i++) {
        if (has_time) {
            const char *text = format_measurement(writer, point, i);
            add_emphasized_cell(writer, table, text,
                                is_best && *text && is_ranked_column(writer, i) ? EMPHASIS_BEST
                                                                                : EMPHASIS_NONE);
        } else {
            add_emphasized_cell(writer, table, point && i == 0 ? get_point_status(point) : "",
                                point && i == 0 && is_failed(point) ? EMPHASIS_FAILURE
                                                                    : EMPHASIS_NONE);
        }
    }
    if (subject->is_implementation) {
        add_cell(writer, table, has_time ? group->series.items[point->series].setting : "");
    }
}

static report_table create_case_table(const report_writer *writer, subject_list subjects) {
    const table_columns *columns = &writer->columns;
    report_table table = create_table(writer, "Case");
    for (size_t i = 0; i < columns->case_columns.count; i++) {
        APPEND(writer->arena, table.columns, (table_column){columns->case_columns.items[i], true});
    }
    for (size_t i = 0; i < subjects.count; i++) {
        const char *label = subjects.items[i].label;
        for (size_t j = 0; j < columns->measurements.count; j++) {
            APPEND(writer->arena, table.columns,
                   (table_column){columns->measurements.items[j].title, true, label});
        }
        if (columns->measurements.count == 0) {
            APPEND(writer->arena, table.columns, (table_column){label, true});
        }
        if (subjects.items[i].is_implementation) {
            APPEND(writer->arena, table.columns,
                   (table_column){"best setting", false,
                                  columns->measurements.count > 0 ? label : NULL});
        }
    }
    return table;
}

/* A point of any of the subjects that was not skipped, or NULL. */
static const data_point *find_executed_point(const result_group *group, const result_case *item,
                                             subject_list subjects) {
    for (size_t i = 0; i < subjects.count; i++) {
        const data_point *point = find_subject_point(group, item, &subjects.items[i]);
        if (point && !is_skipped(point)) {
            return point;
        }
    }
    return NULL;
}

static void write_case_table(report_writer *writer, const result_group *group,
                             subject_list subjects, size_t case_count) {
    report_table table = create_case_table(writer, subjects);
    for (size_t i = 0; i < case_count; i++) {
        const result_case *item = &group->cases.items[i];
        const data_point *point = find_executed_point(group, item, subjects);
        if (!point) {
            continue;
        }
        add_cell(writer, &table, format_case_label(writer->arena, group, item));
        for (size_t j = 0; j < writer->columns.case_columns.count; j++) {
            add_cell(
                writer, &table,
                format_plain_cell(writer->arena, point, writer->columns.case_columns.items[j]));
        }
        for (size_t j = 0; j < subjects.count; j++) {
            add_subject_cells(writer, &table, group, item, &subjects.items[j]);
        }
    }
    report_write_table(writer, &table);
}

static size_t count_fitting_subjects(const report_writer *writer) {
    const document_format *format = writer->format;
    const size_t width =
        (writer->columns.measurements.count == 0 ? NUMBER_CHARACTERS : 0) +
        count_measurements(writer) *
            (NUMBER_CHARACTERS + INTERVAL_CHARACTERS * writer->columns.has_intervals);
    const size_t count =
        format->max_row_characters > 0 ? format->max_row_characters / width : SIZE_MAX;
    return count == 0                             ? 1
           : count < format->max_series_per_table ? count
                                                  : format->max_series_per_table;
}

void write_case_tables(report_writer *writer, const result_group *group, subject_list subjects,
                       size_t case_count) {
    const size_t max_count = count_fitting_subjects(writer);
    const size_t table_count = (subjects.count + max_count - 1) / max_count;
    memory_arena *arena = writer->arena;
    for (size_t i = 0; i < table_count; i++) {
        const size_t first = i * subjects.count / table_count;
        const size_t end = (i + 1) * subjects.count / table_count;
        memory_arena scratch = {0};
        writer->arena = &scratch;
        write_case_table(writer, group, (subject_list){subjects.items + first, end - first},
                         case_count);
        writer->arena = arena;
        arena_free(&scratch);
    }
}
