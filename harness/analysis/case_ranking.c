#include "analysis/case_ranking.h"

#include "base/string_map.h"

#include <stdlib.h>

int compare_row_times(const result_row *first, const result_row *second) {
    if (result_row_has_timing(first) && result_row_has_timing(second)) {
        return (first->median_us.value > second->median_us.value) -
               (first->median_us.value < second->median_us.value);
    }
    return (result_row_has_timing(second) - (second->status == ROW_SKIPPED)) -
           (result_row_has_timing(first) - (first->status == ROW_SKIPPED));
}

static int compare_ranked_rows(const void *first, const void *second) {
    const ranked_row *a = first;
    const ranked_row *b = second;
    if (a->best != b->best) {
        const int order = compare_row_times(a->best, b->best);
        return order ? order : (a->best_index > b->best_index) - (a->best_index < b->best_index);
    }
    const int order = compare_row_times(a->row, b->row);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

ranked_row *rank_case_rows(memory_arena *arena, const result_row_list *rows) {
    ranked_row *ranking = arena_allocate(arena, rows->count, sizeof *ranking);
    size_t *best_indices = arena_allocate(arena, rows->count, sizeof *best_indices);
    string_map implementations = {0};
    bool has_timing = false;
    for (size_t i = 0; i < rows->count; i++) {
        const result_row *row = rows->items[i];
        const size_t known_count = implementations.keys.count;
        const size_t index = string_map_add(arena, &implementations, row->impl);
        if (index == known_count || compare_row_times(row, rows->items[best_indices[index]]) < 0) {
            best_indices[index] = i;
        }
        ranking[i] = (ranked_row){row, i};
        has_timing = has_timing || result_row_has_timing(row);
    }
    if (!has_timing || implementations.keys.count == rows->count) {
        return ranking;
    }
    for (size_t i = 0; i < rows->count; i++) {
        const size_t best = best_indices[string_map_find(&implementations, rows->items[i]->impl)];
        ranking[i] = (ranked_row){rows->items[i], i, best, rows->items[best], best != i};
    }
    qsort(ranking, rows->count, sizeof *ranking, compare_ranked_rows);
    return ranking;
}
