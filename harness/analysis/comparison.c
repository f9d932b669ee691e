#include "analysis/comparison.h"

#include "model/case_identity.h"
#include "model/settings.h"

#include <string.h>

const char *get_verdict_name(verdict value) {
    static const char *const names[VERDICT_COUNT] = {[VERDICT_SAME] = "same",
                                                     [VERDICT_SLOWER] = "slower",
                                                     [VERDICT_FASTER] = "faster",
                                                     [VERDICT_INCONCLUSIVE] = "inconclusive",
                                                     [VERDICT_BASELINE] = "baseline",
                                                     [VERDICT_MISSING] = "missing",
                                                     [VERDICT_NO_LONGER_OK] = "no longer ok",
                                                     [VERDICT_FAILED] = "failed",
                                                     [VERDICT_NOW_OK] = "now ok",
                                                     [VERDICT_NEW] = "new",
                                                     [VERDICT_NOT_OK_BEFORE] = "not ok before"};
    return names[value];
}

verdict classify_ratio(estimate ratio, double threshold) {
    if (ratio.value > 1 + threshold) {
        return ratio.low > 1 ? VERDICT_SLOWER : VERDICT_INCONCLUSIVE;
    }
    if (ratio.value < 1 / (1 + threshold)) {
        return ratio.high < 1 ? VERDICT_FASTER : VERDICT_INCONCLUSIVE;
    }
    return isnan(ratio.value) ? VERDICT_INCONCLUSIVE : VERDICT_SAME;
}

estimate compute_time_ratio(const result_row *old_row, const result_row *new_row) {
    estimate time = new_row->median_us;
    const double drift = new_row->empty_us - old_row->empty_us;
    if (fabs(drift) < time.low / 2 && strcmp(old_row->device, new_row->device) == 0) {
        time = (estimate){time.value - drift, time.low - drift, time.high - drift};
    }
    return estimate_ratio(time, old_row->median_us);
}

static bool is_ok(const data_point *point) {
    return point && point->row->status == ROW_OK;
}

/* The verdict on a pair of which at most one row is ok. */
static verdict classify_statuses(const data_point *old_point, const data_point *new_point) {
    if (is_ok(old_point)) {
        return new_point ? VERDICT_NO_LONGER_OK : VERDICT_MISSING;
    }
    if (new_point && is_failed(new_point)) {
        return VERDICT_FAILED;
    }
    if (!old_point) {
        return VERDICT_NEW;
    }
    return is_ok(new_point) ? VERDICT_NOW_OK : VERDICT_NOT_OK_BEFORE;
}

/* NULL if the speed-ups of both points are comparable. */
static const char *describe_baseline_difference(memory_arena *arena, const row_comparison *pair,
                                                const string_list *allowed) {
    const baseline_identity *a = &pair->old_point->baseline;
    const baseline_identity *b = &pair->new_point->baseline;
    const char *column = get_setting_name(SETTING_BASELINE);
    if (!*a->key || !*b->key || strcmp(a->key, b->key) == 0 ||
        strcmp(a->variant, b->variant) == 0 ||
        string_list_find_ignoring_case(allowed, column) < allowed->count) {
        return NULL;
    }
    return arena_format(arena, "%s (%s and %s)", column, a->label, b->label);
}

static bool check_comparable(const row_comparison *pair, const comparison_options *options,
                             error_info *error) {
    const result_row *old_row = pair->old_point->row;
    const result_row *new_row = pair->new_point->row;
    const string_list *allowed = &options->allowed_differences;
    memory_arena scratch = {0};
    const char *difference = describe_identity_difference(&scratch, old_row, new_row, allowed);
    if (!difference && options->is_relative) {
        difference = describe_baseline_difference(&scratch, pair, allowed);
    }
    if (difference) {
        error_set(error, "%s:%u and %s:%u (%s, %s) differ in %s", old_row->file->path,
                  old_row->line, new_row->file->path, new_row->line, old_row->benchmark,
                  old_row->impl, difference);
    }
    arena_free(&scratch);
    return !difference;
}

static void compare_measurements(memory_arena *arena, const comparison_options *options,
                                 row_comparison *pair, run_comparison *comparison) {
    static const baseline_identity no_baseline = {"", "", ""};
    const result_row *old_row = pair->old_point->row;
    const result_row *new_row = pair->new_point->row;
    if (strcmp(old_row->device, new_row->device) != 0) {
        string_map_add(arena, &comparison->device_changes,
                       arena_format(arena, "'%s' in the old file, '%s' in the new", old_row->device,
                                    new_row->device));
    }
    if (options->is_relative && result_row_is_baseline(old_row) &&
        result_row_is_baseline(new_row)) {
        pair->verdict = VERDICT_BASELINE;
        return;
    }
    pair->ratio = options->is_relative ? estimate_ratio(old_row->speedup, new_row->speedup)
                                       : compute_time_ratio(old_row, new_row);
    pair->verdict = classify_ratio(pair->ratio, options->threshold);
    if (!isnan(pair->ratio.value)) {
        add_baseline_ratio(arena, &comparison->ratios,
                           options->is_relative ? &pair->old_point->baseline : &no_baseline,
                           pair->ratio.value);
    }
}

/* The other file's point for the same variant. The two series are adjacent in group->series. */
static const data_point *find_counterpart(const result_group *group, const result_case *item,
                                          const data_point *point) {
    const result_series *series = &group->series.items[point->series];
    const size_t index = series->file == 0 ? point->series + 1 : point->series - 1;
    const bool exists = index < group->series.count &&
                        group->series.items[index].variant == series->variant &&
                        group->series.items[index].repetition == series->repetition;
    return exists ? find_series_point(item, index) : NULL;
}

static bool compare_case(memory_arena *arena, const result_group *group, const result_case *item,
                         const comparison_options *options, run_comparison *comparison,
                         error_info *error) {
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const data_point *counterpart = find_counterpart(group, item, point);
        const bool is_old = point->row->file->index == 0;
        if (!is_old && counterpart) {
            continue;
        }
        row_comparison pair = {group, item, is_old ? point : NULL, is_old ? counterpart : point,
                               .ratio = {NAN, NAN, NAN}};
        if (!is_ok(pair.old_point) || !is_ok(pair.new_point)) {
            pair.verdict = classify_statuses(pair.old_point, pair.new_point);
        } else if (check_comparable(&pair, options, error)) {
            compare_measurements(arena, options, &pair, comparison);
        } else {
            return false;
        }
        comparison->verdict_counts[pair.verdict]++;
        APPEND(arena, comparison->rows, pair);
    }
    return true;
}

bool compare_runs(memory_arena *arena, const grouped_results *results,
                  const comparison_options *options, run_comparison *comparison,
                  error_info *error) {
    *comparison = (run_comparison){0};
    for (size_t i = 0; i < results->groups.count; i++) {
        const result_group *group = &results->groups.items[i];
        for (size_t j = 0; j < group->cases.count; j++) {
            if (!compare_case(arena, group, &group->cases.items[j], options, comparison, error)) {
                return false;
            }
        }
    }
    return true;
}
