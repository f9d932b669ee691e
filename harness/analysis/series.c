#include "analysis/series.h"

#include "base/redact.h"
#include "base/string_util.h"
#include "base/utf8.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct series_key {
    uint32_t variant, file, repetition;
} series_key;

/* The length of OLD if `rename` is "OLD=NEW" and OLD is `label` or its implementation, else 0. */
static size_t match_rename(const char *rename, const char *label) {
    const size_t lengths[] = {strlen(label), strcspn(label, " ")};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (strncmp(rename, label, lengths[i]) == 0 && rename[lengths[i]] == '=' &&
            rename[lengths[i] + 1]) {
            return lengths[i];
        }
    }
    return 0;
}

const char *get_display_name(memory_arena *arena, const grouped_results *results,
                             const char *label) {
    const char *name = label;
    for (size_t i = 0, max_length = 1; i < results->renames.count; i++) {
        const char *rename = results->renames.items[i];
        const size_t length = match_rename(rename, label);
        if (length >= max_length) {
            max_length = length;
            name = make_printable(arena,
                                  arena_format(arena, "%s%s", rename + length + 1, label + length));
        }
    }
    return name;
}

size_t find_variant_pattern(const grouped_results *results, const data_point *point,
                            const string_list *patterns) {
    size_t i = 0;
    while (i < patterns->count && fnmatch(patterns->items[i], point->row->impl, 0) != 0 &&
           fnmatch(patterns->items[i], results->variants.keys.items[point->variant], 0) != 0) {
        i++;
    }
    return i;
}

bool check_variant_patterns(memory_arena *arena, const grouped_results *results,
                            const string_list *patterns, error_info *error) {
    for (size_t i = 0; i < patterns->count; i++) {
        const string_list pattern = {&patterns->items[i], 1};
        bool is_matched = false;
        for (size_t j = 0; j < results->points.count && !is_matched; j++) {
            is_matched = find_variant_pattern(results, results->points.items[j], &pattern) == 0;
        }
        if (!is_matched) {
            return FAIL(error, "no implementation matches '%s'%s", patterns->items[i],
                        format_suggestion(arena, patterns->items[i], &results->variants.keys));
        }
    }
    return true;
}

bool check_renames(memory_arena *arena, const grouped_results *results, error_info *error) {
    const string_list *labels = &results->variants.keys;
    for (size_t i = 0; i < results->renames.count; i++) {
        const char *rename = results->renames.items[i];
        bool is_matched = false;
        for (size_t j = 0; j < labels->count && !is_matched; j++) {
            is_matched = match_rename(rename, labels->items[j]) > 0;
        }
        if (!is_matched) {
            const char *name = arena_copy_substring(arena, rename, strcspn(rename, "="));
            return FAIL(error, "expected IMPLEMENTATION=NAME, got '%s'%s", rename,
                        format_suggestion(arena, name, labels));
        }
    }
    return true;
}

static int compare_series(const void *first, const void *second) {
    const series_key *a = first;
    const series_key *b = second;
    const uint32_t keys[][2] = {
        {a->variant, b->variant}, {a->repetition, b->repetition}, {a->file, b->file}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

/* The series of each point, with the points taken case by case. The caller frees them. */
static series_key *identify_series(memory_arena *arena, const result_group *group,
                                   string_list *warnings) {
    series_key *identities = allocate_zeroed(group->points.count, sizeof *identities);
    bool has_warned = false;
    for (size_t i = 0, index = 0; i < group->cases.count; i++) {
        const point_list *points = &group->cases.items[i].points;
        memory_arena scratch = {0};
        string_map keys = {0};
        size_t *counts = arena_allocate(&scratch, points->count, sizeof *counts);
        for (size_t j = 0; j < points->count; j++, index++) {
            const result_row *row = points->items[j]->row;
            const size_t variant = points->items[j]->variant;
            const char *key = arena_format(&scratch, "%zu %zu", variant, row->file->index);
            const size_t repetition = counts[string_map_add(&scratch, &keys, key)]++;
            identities[index] =
                (series_key){(uint32_t)variant, (uint32_t)row->file->index, (uint32_t)repetition};
            if (repetition > 0 && !has_warned) {
                APPEND(arena, *warnings,
                       arena_format(arena, "%s:%u: a duplicate row is named '%s #2'",
                                    row->file->path, row->line, row->impl));
                has_warned = true;
            }
        }
        arena_free(&scratch);
    }
    return identities;
}

static const char *format_series_name(memory_arena *arena, const result_group *group,
                                      const result_series *series, const char *label) {
    const char *name =
        redact_home_directories(arena, get_display_name(arena, group->results, label));
    return series->repetition > 0 ? arena_format(arena, "%s #%zu", name, series->repetition + 1)
                                  : name;
}

static const char *append_file_label(memory_arena *arena, const result_group *group,
                                     const result_series *series, const char *name) {
    const point_list *points = &group->points;
    return points->items[0]->row->file == points->items[points->count - 1]->row->file
               ? name
               : arena_format(arena, "%s [%s]", name,
                              group->results->file_labels.items[series->file]);
}

/* Completes each series from its first point. */
static void name_series(memory_arena *arena, result_group *group, const string_list *order) {
    memory_arena scratch = {0};
    string_map keys = {0};
    for (size_t i = 0; i < group->points.count; i++) {
        const data_point *point = group->points.items[i];
        result_series *series = &group->series.items[point->series];
        if (series->name) {
            continue;
        }
        const char *impl = point->row->impl;
        const char *label = group->results->variants.keys.items[series->variant];
        series->order = find_variant_pattern(group->results, point, order);
        series->name = format_series_name(arena, group, series, label);
        series->label = append_file_label(arena, group, series, series->name);
        series->setting = label + strlen(impl) + (label[strlen(impl)] == ' ');
        series->implementation = string_map_add(
            &scratch, &keys,
            arena_format(&scratch, "%zu %zu %s", series->file, series->repetition, impl));
        if (series->implementation == group->implementations.count) {
            APPEND(arena, group->implementations,
                   append_file_label(arena, group, series,
                                     format_series_name(arena, group, series, impl)));
        }
    }
    arena_free(&scratch);
}

void form_series(memory_arena *arena, grouped_results *results, result_group *group,
                 const string_list *order) {
    const size_t count = group->points.count;
    series_key *keys = identify_series(arena, group, &results->warnings);
    series_key *sorted = allocate_zeroed(count, sizeof *sorted);
    qsort(memcpy(sorted, keys, count * sizeof *sorted), count, sizeof *sorted, compare_series);
    for (size_t i = 0; i < count; i++) {
        const series_key key = sorted[i];
        if (i == 0 || compare_series(&key, &sorted[group->series.count - 1]) != 0) {
            sorted[group->series.count] = key;
            APPEND(arena, group->series, (result_series){key.variant, key.file, key.repetition});
        }
    }
    const series_key *key = keys;
    for (size_t i = 0; i < group->cases.count; i++) {
        for (size_t j = 0; j < group->cases.items[i].points.count; j++) {
            const series_key *match =
                bsearch(key++, sorted, group->series.count, sizeof *match, compare_series);
            group->cases.items[i].points.items[j]->series = (size_t)(match - sorted);
        }
    }
    free(sorted);
    free(keys);
    name_series(arena, group, order);
}
