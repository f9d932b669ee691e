#include "render/plot/figure_selection.h"

#include "base/string_buffer.h"
#include "render/plot/group_figures.h"

#include <ctype.h>

/* Lower-case letters, digits, underscores and single dashes, with a numeric suffix if it is used.
 */
static const char *make_file_name(memory_arena *arena, string_map *used_names, const char *text) {
    string_buffer sanitized = {0};
    for (const char *c = text; *c; c++) {
        if (isalnum((unsigned char)*c) || *c == '_') {
            string_buffer_printf(&sanitized, "%c", tolower((unsigned char)*c));
        } else if (sanitized.length > 0 && sanitized.bytes[sanitized.length - 1] != '-') {
            string_buffer_printf(&sanitized, "-");
        }
    }
    const char *stem = string_buffer_finish(&sanitized, arena);
    const char *name = stem;
    for (size_t suffix = 2; string_map_find(used_names, name) >= 0; suffix++) {
        name = arena_format(arena, "%s-%zu", stem, suffix);
    }
    string_map_add(arena, used_names, name);
    return name;
}

/* Distributes `max_total` figures over the benchmarks, round-robin. */
static size_t *allocate_quotas(memory_arena *arena, const figure_list *lists, size_t count,
                               size_t max_total) {
    size_t *quotas = arena_allocate(arena, count, sizeof *quotas);
    for (size_t round = 0, total = 0; round < max_total; round++) {
        for (size_t i = 0; i < count && total < max_total; i++) {
            if (round < lists[i].count) {
                quotas[i]++;
                total++;
            }
        }
    }
    return quotas;
}

figure_list select_figures(memory_arena *arena, const grouped_results *results,
                           const figure_request *request, size_t max_count, size_t *omitted_count) {
    const size_t count = results->groups.count;
    const palette_entry *palette = assign_palette(arena, results);
    figure_list *lists = arena_allocate(arena, count, sizeof *lists);
    for (size_t i = 0; i < count; i++) {
        lists[i] = select_group_figures(arena, &results->groups.items[i], request, palette);
    }
    const size_t *quotas = allocate_quotas(arena, lists, count, max_count);
    figure_list selected = {0};
    string_map used_names = {0};
    *omitted_count = 0;
    for (size_t i = 0; i < count; i++) {
        *omitted_count += lists[i].count - quotas[i];
        for (size_t j = 0; j < lists[i].count && j < quotas[i]; j++) {
            plot_figure *figure = &lists[i].items[j];
            figure->name = make_file_name(arena, &used_names, figure->name);
            APPEND(arena, selected, *figure);
        }
    }
    return selected;
}
