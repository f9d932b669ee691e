#include "analysis/history.h"

#include "base/redact.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "model/case_identity.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_HISTORY_RUNS = 3, SHORT_COMMIT_LENGTH = 7, DAY_LENGTH = 10, MINUTE_LENGTH = 16 };

/* A tag of that name, or else a key of the meta file's [assay]. "" if there is neither. */
static const char *get_run_value(const grouped_results *results, size_t file, const char *key) {
    const metadata_list *metadata = &results->set->files.items[file]->metadata;
    const char *value = metadata_find_value(metadata, "tags", key);
    if (!value && (strcmp(key, "commit") == 0 || strcmp(key, "date") == 0)) {
        value = metadata_find_value(metadata, "assay", key);
    }
    return value ? value : strcmp(key, "file") == 0 ? results->file_labels.items[file] : "";
}

/* The distinct non-empty values, cut to `max_length`. */
static size_t count_run_values(const grouped_results *results, const char *key, int max_length) {
    memory_arena scratch = {0};
    string_map values = {0};
    string_map_add(&scratch, &values, "");
    for (size_t i = 0; i < results->set->files.count; i++) {
        string_map_add(&scratch, &values,
                       arena_format(&scratch, "%.*s", max_length, get_run_value(results, i, key)));
    }
    arena_free(&scratch);
    return values.keys.count - 1;
}

static string_list list_run_keys(memory_arena *arena, const grouped_results *results) {
    string_list keys = {0};
    for (size_t i = 0; i < results->set->files.count; i++) {
        const metadata_list *metadata = &results->set->files.items[i]->metadata;
        for (size_t j = 0; j < metadata->count; j++) {
            if (strcmp(metadata->items[j].section, "tags") == 0) {
                string_list_add(arena, &keys, metadata->items[j].key);
            }
        }
    }
    string_list_add(arena, &keys, "commit");
    string_list_add(arena, &keys, "date");
    return keys;
}

bool check_run_key(memory_arena *arena, const grouped_results *results, const char *key,
                   error_info *error) {
    const string_list keys = list_run_keys(arena, results);
    return count_run_values(results, key, -1) > 0 ||
           FAIL(error, "no meta file has a value for '%s'; the choices are %s and file", key,
                join_strings(arena, &keys, ", "));
}

static const char *choose_run_key(memory_arena *arena, const grouped_results *results) {
    const string_list keys = list_run_keys(arena, results);
    for (size_t i = 0; i < keys.count; i++) {
        if (count_run_values(results, keys.items[i], -1) == results->set->files.count) {
            return keys.items[i];
        }
    }
    return "file";
}

static const char *format_run_label(memory_arena *arena, const char *key, const char *value,
                                    int date_length) {
    const size_t digit_count = strspn(value, "0123456789abcdef");
    if (strcmp(key, "commit") == 0 && digit_count > SHORT_COMMIT_LENGTH) {
        value = arena_format(arena, "%.*s%s", SHORT_COMMIT_LENGTH, value, value + digit_count);
    } else if (strcmp(key, "date") == 0 && strlen(value) > MINUTE_LENGTH &&
               value[DAY_LENGTH] == 'T') {
        char *date = arena_format(arena, "%.*s", date_length, value);
        date[DAY_LENGTH] = date[DAY_LENGTH] ? ' ' : '\0';
        value = date;
    }
    return *value ? redact_home_directories(arena, make_printable(arena, value)) : "(unset)";
}

static bool has_dates(const grouped_results *results) {
    for (size_t i = 0; i < results->set->files.count; i++) {
        if (!*get_run_value(results, i, "date")) {
            return false;
        }
    }
    return true;
}

run_sequence order_runs(memory_arena *arena, const grouped_results *results, const char *key) {
    const size_t count = results->set->files.count;
    run_sequence runs = {arena_allocate(arena, count, sizeof(size_t)),
                         {arena_allocate(arena, count, sizeof(char *)), count},
                         key ? key : choose_run_key(arena, results)};
    const char **dates = arena_allocate(arena, count, sizeof(char *));
    const bool is_dated = has_dates(results);
    for (size_t i = 0; i < count; i++) {
        dates[i] = is_dated ? get_run_value(results, i, "date") : "";
    }
    const int date_length = count_run_values(results, "date", DAY_LENGTH) == count ? DAY_LENGTH
                            : count_run_values(results, "date", MINUTE_LENGTH) == count
                                ? MINUTE_LENGTH
                                : MINUTE_LENGTH + 3;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            const int order = strcmp(dates[j], dates[i]);
            runs.positions[i] += order < 0 || (order == 0 && j < i);
        }
        runs.labels.items[runs.positions[i]] =
            format_run_label(arena, runs.key, get_run_value(results, i, runs.key), date_length);
    }
    return runs;
}

bool is_run_history(const result_group *group) {
    memory_arena scratch = {0};
    string_map devices = {0};
    string_map pairs = {0};
    size_t file_count = 0;
    const result_row *previous = NULL;
    for (size_t i = 0; i < group->points.count; i++) {
        const result_row *row = group->points.items[i]->row;
        const bool is_new_file = !previous || previous->file != row->file;
        if (row->status == ROW_OK && (is_new_file || previous->device != row->device)) {
            file_count += is_new_file;
            string_map_add(&scratch, &devices, row->device);
            string_map_add(&scratch, &pairs,
                           arena_format(&scratch, "%zu %s", row->file->index, row->device));
            previous = row;
        }
    }
    arena_free(&scratch);
    return file_count >= MIN_HISTORY_RUNS && pairs.keys.count == file_count * devices.keys.count &&
           has_dates(group->results);
}

bool is_significant_change(const history_query *query, const history_entry *entry) {
    const verdict outcome = classify_ratio(entry->change, query->threshold);
    return outcome == VERDICT_SLOWER || outcome == VERDICT_FASTER;
}

static void set_change(const history_query *query, const result_row *previous,
                       const result_row *row, history_entry *entry) {
    entry->change =
        query->metric == METRIC_TIME
            ? compute_time_ratio(previous, row)
            : estimate_ratio(entry->value, result_row_get_metric(previous, query->metric));
    memory_arena scratch = {0};
    if (is_significant_change(query, entry) &&
        describe_identity_difference(&scratch, previous, row, NULL)) {
        entry->change = (estimate){NAN, NAN, NAN};
    }
    arena_free(&scratch);
}

void trace_case(const history_query *query, const result_case *item, history_entry *entries) {
    const size_t run_count = query->runs->labels.count;
    const result_row **rows =
        allocate_zeroed(query->series_count * run_count, sizeof(result_row *));
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const size_t series = query->series_indices[point->series];
        if (series != SIZE_MAX) {
            rows[series * run_count + query->runs->positions[point->row->file->index]] = point->row;
        }
    }
    const result_row *previous = NULL;
    for (size_t i = 0; i < query->series_count * run_count; i++) {
        previous = i % run_count == 0 ? NULL : previous;
        entries[i] = (history_entry){
            {NAN, NAN, NAN}, {NAN, NAN, NAN}, rows[i] && is_failure_status(rows[i]->status)};
        if (rows[i] && result_row_get_metric(rows[i], query->metric).value > 0) {
            entries[i].value = result_row_get_metric(rows[i], query->metric);
            if (previous) {
                set_change(query, previous, rows[i], &entries[i]);
            }
            previous = rows[i];
        }
    }
    free(rows);
}

/* The changes of one series in one run, over the cases. */
typedef struct change_sums {
    geometric_mean value, low, high;
    bool has_value, has_failed;
} change_sums;

void trace_mean(const history_query *query, const result_group *group, history_entry *entries) {
    const size_t run_count = query->runs->labels.count;
    const size_t count = query->series_count * run_count;
    change_sums *sums = allocate_zeroed(count, sizeof *sums);
    for (size_t i = 0; i < group->cases.count; i++) {
        trace_case(query, &group->cases.items[i], entries);
        for (size_t j = 0; j < count; j++) {
            sums[j].has_value |= !isnan(entries[j].value.value);
            sums[j].has_failed |= entries[j].has_failed;
            if (!isnan(entries[j].change.value)) {
                geometric_mean_add(&sums[j].value, entries[j].change.value);
                geometric_mean_add(&sums[j].low, entries[j].change.low);
                geometric_mean_add(&sums[j].high, entries[j].change.high);
            }
        }
    }
    double level = 1;
    for (size_t i = 0; i < count; i++) {
        const estimate change = {geometric_mean_get(&sums[i].value),
                                 geometric_mean_get(&sums[i].low),
                                 geometric_mean_get(&sums[i].high)};
        level = i % run_count == 0 ? 1 : level * (isnan(change.value) ? 1 : change.value);
        const double value = sums[i].has_value ? level : NAN;
        entries[i] = (history_entry){{value, value, value}, change, sums[i].has_failed};
    }
    free(sums);
}
