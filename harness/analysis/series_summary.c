#include "analysis/series_summary.h"

#include <stdlib.h>
#include <string.h>

void add_baseline_ratio(memory_arena *arena, ratio_summary_list *summaries,
                        const baseline_identity *baseline, double ratio) {
    size_t index = 0;
    while (index < summaries->count &&
           strcmp(summaries->items[index].baseline->key, baseline->key) != 0) {
        index++;
    }
    if (index == summaries->count) {
        APPEND(arena, *summaries, (ratio_summary){baseline, {0}, ratio, ratio});
    }
    ratio_summary updated = summaries->items[index];
    geometric_mean_add(&updated.mean, ratio);
    updated.minimum = fmin(updated.minimum, ratio);
    updated.maximum = fmax(updated.maximum, ratio);
    for (; index > 0 && summaries->items[index - 1].mean.count < updated.mean.count; index--) {
        summaries->items[index] = summaries->items[index - 1];
    }
    summaries->items[index] = updated;
}

/* `first_rank_count` is the number of competitors that are tied with `fastest`, itself included. */
static void add_point(memory_arena *arena, series_summary *summary, const data_point *point,
                      const data_point *fastest, size_t first_rank_count) {
    const result_row *row = point->row;
    summary->ok_count += row->status == ROW_OK;
    if (!is_timed(point) || !fastest) {
        return;
    }
    summary->win_count += is_tied_with(point, fastest) && first_rank_count == 1;
    summary->tie_count += is_tied_with(point, fastest) && first_rank_count > 1;
    geometric_mean_add(&summary->slowdown, row->median_us.value / fastest->row->median_us.value);
    if (row->speedup.value > 0) {
        add_baseline_ratio(arena, &summary->speedups, &point->baseline, row->speedup.value);
    }
}

/* `best_points` has an entry for each implementation, which is NULL before and after the call. */
static void add_case(memory_arena *arena, const result_group *group, const result_case *item,
                     series_summary *series, implementation_summary *implementations,
                     const data_point **best_points) {
    const data_point *fastest = find_fastest_point(item);
    size_t tied_series_count = 0;
    size_t tied_implementation_count = 0;
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const data_point **best = &best_points[group->series.items[point->series].implementation];
        tied_series_count += fastest && is_tied_with(point, fastest);
        *best = !*best || is_better_point(point, *best) ? point : *best;
    }
    for (size_t i = 0; fastest && i < group->implementations.count; i++) {
        tied_implementation_count += best_points[i] && is_tied_with(best_points[i], fastest);
    }
    for (size_t i = 0; i < item->points.count; i++) {
        const data_point *point = item->points.items[i];
        const size_t index = group->series.items[point->series].implementation;
        series[point->series].failed_count += is_failed(point);
        implementations[index].best.failed_count += is_failed(point);
        add_point(arena, &series[point->series], point, fastest, tied_series_count);
        if (point == best_points[index]) {
            add_point(arena, &implementations[index].best, point, fastest,
                      tied_implementation_count);
            best_points[index] = NULL;
        }
    }
}

static int compare_settings(const void *first, const void *second) {
    const series_summary *a = first;
    const series_summary *b = second;
    if (a->slowdown.count != b->slowdown.count) {
        return a->slowdown.count > b->slowdown.count ? -1 : 1;
    }
    if (a->slowdown.log_sum != b->slowdown.log_sum) {
        return a->slowdown.log_sum < b->slowdown.log_sum ? -1 : 1;
    }
    return (a->series > b->series) - (a->series < b->series);
}

static int compare_implementations(const void *first, const void *second) {
    const series_summary *a = &((const implementation_summary *)first)->best;
    const series_summary *b = &((const implementation_summary *)second)->best;
    if (count_first_ranks(a) != count_first_ranks(b)) {
        return count_first_ranks(a) > count_first_ranks(b) ? -1 : 1;
    }
    return compare_settings(a, b);
}

static void set_display_order(memory_arena *arena, const result_group *group,
                              group_ranking *ranking) {
    const bool has_settings = group->series.count > group->implementations.count;
    size_t *indices = allocate_zeroed(group->series.count, sizeof *indices);
    size_t count = 0;
    size_t max_order = 0;
    for (size_t i = 0; i < ranking->implementations.count; i++) {
        const implementation_summary *summary = &ranking->implementations.items[i];
        for (size_t j = 0; j < summary->settings.count; j++, count++) {
            indices[count] = has_settings ? summary->settings.items[j].series : count;
            const size_t order = group->series.items[count].order;
            max_order = order > max_order ? order : max_order;
        }
    }
    for (size_t order = 0; order <= max_order; order++) {
        for (size_t i = 0; i < count; i++) {
            if (group->series.items[indices[i]].order == order) {
                APPEND(arena, ranking->display_order, indices[i]);
            }
        }
    }
    free(indices);
}

group_ranking rank_implementations(memory_arena *arena, const result_group *group) {
    const size_t count = group->implementations.count;
    implementation_summary *implementations = arena_allocate(arena, count, sizeof *implementations);
    series_summary *series = allocate_zeroed(group->series.count, sizeof *series);
    const data_point **best_points = arena_allocate(arena, count, sizeof(data_point *));
    for (size_t i = 0; i < group->cases.count; i++) {
        add_case(arena, group, &group->cases.items[i], series, implementations, best_points);
    }
    for (size_t i = 0; i < group->series.count; i++) {
        series[i].series = i;
        APPEND(arena, implementations[group->series.items[i].implementation].settings, series[i]);
    }
    free(series);
    for (size_t i = 0; i < count; i++) {
        implementation_summary *summary = &implementations[i];
        qsort(summary->settings.items, summary->settings.count, sizeof *series, compare_settings);
        summary->best.series = summary->settings.items[0].series;
        summary->label = summary->settings.count > 1
                             ? group->implementations.items[i]
                             : group->series.items[summary->best.series].label;
    }
    qsort(implementations, count, sizeof *implementations, compare_implementations);
    group_ranking ranking = {{implementations, count}};
    set_display_order(arena, group, &ranking);
    return ranking;
}

string_list list_devices(memory_arena *arena, const point_list *points, const result_file *file) {
    string_map devices = {0};
    for (size_t i = 0; i < points->count; i++) {
        const result_row *row = points->items[i]->row;
        if (row->status != ROW_SKIPPED && *row->device && (!file || row->file == file)) {
            string_map_add(arena, &devices, row->device);
        }
    }
    return devices.keys;
}
