#include "analysis/baselines.h"

#include "analysis/series.h"
#include "analysis/value_labels.h"
#include "base/string_util.h"
#include "model/case_identity.h"
#include "model/settings.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED_CANDIDATES = 3 };

/* The `baseline` column names no tunables, so this maps a case to the label of its baseline's own
 * row. It holds only the cases in which that label has tunables. */
typedef struct baseline_index {
    memory_arena arena;
    string_map cases;
    string_list labels;
} baseline_index;

/* The `baseline` key of one benchmark in one file. */
typedef struct configured_baseline {
    const result_row *row; /* For which it was looked up. */
    string_list candidates;
    const char *key;
    const char *label; /* "the fastest of ...". */
} configured_baseline;

static const char *format_index_key(memory_arena *arena, const result_row *row) {
    return arena_format(arena, "%zu %s", row->file->index, format_case_key(arena, row));
}

static baseline_index build_index(const grouped_results *results) {
    baseline_index index = {0};
    for (size_t i = 0; i < results->points.count; i++) {
        const data_point *point = results->points.items[i];
        const char *label = results->variants.keys.items[point->variant];
        if (result_row_is_baseline(point->row) && strcmp(label, point->row->impl) != 0 &&
            string_map_add(&index.arena, &index.cases,
                           format_index_key(&index.arena, point->row)) == index.labels.count) {
            APPEND(&index.arena, index.labels, label);
        }
    }
    return index;
}

static const char *find_baseline_variant(const baseline_index *index, const result_row *row) {
    if (index->labels.count == 0) {
        return row->baseline;
    }
    memory_arena scratch = {0};
    const ptrdiff_t position = string_map_find(&index->cases, format_index_key(&scratch, row));
    arena_free(&scratch);
    return position < 0 ? row->baseline : index->labels.items[position];
}

static configured_baseline describe_candidates(memory_arena *arena, const grouped_results *results,
                                               string_list candidates) {
    string_list names = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        APPEND(arena, names, get_display_name(arena, results, candidates.items[i]));
    }
    return (configured_baseline){
        NULL, candidates, join_strings(arena, &candidates, ", "),
        arena_format(arena, "the fastest %s %s", names.count > 1 ? "of" : "setting of",
                     format_truncated_list(arena, &names, ", ", MAX_NAMED_CANDIDATES))};
}

static void update_configured_baseline(memory_arena *arena, const grouped_results *results,
                                       const result_row *row, configured_baseline *configured) {
    if (configured->row && configured->row->file == row->file &&
        strcmp(configured->row->benchmark, row->benchmark) == 0) {
        return;
    }
    const char *value = result_row_find_config_value(row, get_setting_name(SETTING_BASELINE));
    *configured = describe_candidates(arena, results, split_string(arena, value, ","));
    configured->row = row;
}

/* Returns the variants that match. */
static string_list replace_speedups(memory_arena *arena, const grouped_results *results,
                                    const string_list *patterns) {
    memory_arena scratch = {0};
    string_map cases = {0};
    string_map matches = {0};
    LIST(const data_point *) baselines = {0};
    size_t *case_indices = arena_allocate(&scratch, results->points.count, sizeof *case_indices);
    for (size_t i = 0; i < results->points.count; i++) {
        const data_point *point = results->points.items[i];
        memory_arena key_arena = {0};
        case_indices[i] =
            string_map_add(&scratch, &cases, format_index_key(&key_arena, point->row));
        arena_free(&key_arena);
        if (case_indices[i] >= baselines.count) {
            APPEND(&scratch, baselines, NULL);
        }
        const data_point **baseline = &baselines.items[case_indices[i]];
        if (is_timed(point) && find_variant_pattern(results, point, patterns) < patterns->count) {
            string_map_add(arena, &matches, results->variants.keys.items[point->variant]);
            *baseline = !*baseline || is_better_point(point, *baseline) ? point : *baseline;
        }
    }
    for (size_t i = 0; baselines.items && i < results->points.count; i++) {
        result_row *row = results->set->rows.items[i];
        const data_point *baseline = baselines.items[case_indices[i]];
        row->baseline = "";
        row->speedup = (estimate){NAN, NAN, NAN};
        if (baseline && result_row_has_timing(row)) {
            result_row_set_baseline(row, baseline->row);
        }
    }
    arena_free(&scratch);
    return matches.keys;
}

void identify_baselines(memory_arena *arena, const grouped_results *results,
                        const string_list *patterns) {
    configured_baseline configured = {0};
    const bool is_replaced = patterns->count > 0;
    if (is_replaced) {
        configured =
            describe_candidates(arena, results, replace_speedups(arena, results, patterns));
    }
    baseline_index index = build_index(results);
    for (size_t i = 0; i < results->points.count; i++) {
        data_point *point = results->points.items[i];
        const result_row *row = point->row;
        const char *variant = isnan(row->speedup.value) ? "" : find_baseline_variant(&index, row);
        point->baseline =
            (baseline_identity){variant, get_display_name(arena, results, variant), variant};
        if (!is_replaced) {
            update_configured_baseline(arena, results, row, &configured);
        }
        const bool has_several_variants = configured.candidates.count > 1 ||
                                          (!is_replaced && strcmp(variant, row->baseline) != 0);
        if (*variant && has_several_variants &&
            (is_replaced || string_list_find(&configured.candidates, row->baseline) >= 0)) {
            point->baseline = (baseline_identity){configured.key, configured.label, variant};
        }
    }
    arena_free(&index.arena);
}

string_list list_baselines(memory_arena *arena, const point_list *points) {
    string_map labels = {0};
    for (size_t i = 0; i < points->count; i++) {
        if (*points->items[i]->baseline.label) {
            string_map_add(arena, &labels, points->items[i]->baseline.label);
        }
    }
    return labels.keys;
}
