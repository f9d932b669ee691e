#include "render/plot/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These keep a figure within a page. Further settings are drawn up to MAX_SETTING_SERIES. */
enum { MAX_PANELS = 6, MAX_TALL_PANELS = 2, MAX_SERIES = 40, MAX_SETTING_SERIES = 12 };

/* With more panels than this, distributions and heatmaps aggregate over the cases. */
enum { MAX_SEPARATE_PANELS = 12 };

enum { MAX_UNCROWDED_POINTS = 300 }; /* In one panel. */

bool has_plottable_value(const data_point *point, metric which) {
    return !isnan(result_row_get_metric(point->row, which).value) &&
           !(which == METRIC_SPEEDUP && result_row_is_baseline(point->row));
}

static int compare_first_values(const void *first, const void *second) {
    const size_t a = (*(const result_case *const *)first)->value_indices[0];
    const size_t b = (*(const result_case *const *)second)->value_indices[0];
    return (a > b) - (a < b);
}

bool has_axis_cells(const plot_figure *figure, const data_point *point) {
    memory_arena scratch = {0};
    const bool has_cells = *result_row_get_cell(&scratch, point->row, figure->x_column) &&
                           *result_row_get_cell(&scratch, point->row, figure->y_column);
    arena_free(&scratch);
    return has_cells;
}

/* A copy of each panel for each implementation that has values on the heatmap's axes. */
static panel_list split_by_implementation(memory_arena *arena, const plot_figure *figure,
                                          const panel_list *panels, const group_ranking *ranking) {
    const result_group *group = figure->group;
    bool *has_values = arena_allocate(arena, group->implementations.count, sizeof *has_values);
    for (size_t i = 0; i < group->points.count; i++) {
        const data_point *point = group->points.items[i];
        bool *flag = &has_values[group->series.items[point->series].implementation];
        *flag =
            *flag || (has_plottable_value(point, figure->metric) && has_axis_cells(figure, point));
    }
    panel_list result = {0};
    for (size_t i = 0; i < ranking->display_order.count; i++) {
        const size_t index = group->series.items[ranking->display_order.items[i]].implementation;
        for (size_t j = 0; has_values[index] && j < panels->count; j++) {
            figure_panel panel = panels->items[j];
            panel.implementation = index;
            panel.title = arena_format(arena, "%s%s%s", group->implementations.items[index],
                                       *panel.title ? ": " : "", panel.title);
            APPEND(arena, result, panel);
        }
        has_values[index] = false;
    }
    return result;
}

/* Panels for the cases whose x value has an index in [first, first + count). */
static panel_list make_panels(memory_arena *arena, const plot_figure *figure, size_t first,
                              size_t count, const group_ranking *ranking) {
    const result_group *group = figure->group;
    panel_list panels = {0};
    string_map titles = {0};
    for (size_t i = 0; i < group->cases.count; i++) {
        const result_case *item = &group->cases.items[i];
        if (figure->x && get_value_index(group, item, figure->x) - first >= count) {
            continue;
        }
        memory_arena scratch = {0};
        const size_t index = string_map_add(
            arena, &titles,
            format_partial_case_label(&scratch, group, item, figure->merged_parameters));
        arena_free(&scratch);
        if (index >= panels.count) {
            APPEND(arena, panels, (figure_panel){titles.keys.items[index]});
        }
        APPEND(arena, panels.items[index].cases, item);
    }
    for (size_t i = 0; figure->x && i < panels.count; i++) {
        qsort(panels.items[i].cases.items, panels.items[i].cases.count, sizeof(void *),
              compare_first_values);
    }
    return figure->kind == KIND_HEATMAP ? split_by_implementation(arena, figure, &panels, ranking)
                                        : panels;
}

static bool is_panel_point(const plot_figure *figure, const figure_panel *panel,
                           const data_point *point) {
    return figure->kind != KIND_HEATMAP ||
           figure->group->series.items[point->series].implementation == panel->implementation;
}

/* The first pass counts the points, so that a large list leaves no outgrown copies in the arena. */
static void collect_points(memory_arena *arena, plot_figure *figure) {
    for (int pass = 0; pass < 2; pass++) {
        data_point **items =
            pass == 0 ? NULL : arena_allocate(arena, figure->points.count, sizeof(data_point *));
        figure->points = (point_list){items};
        for (size_t i = 0; i < figure->panels.count; i++) {
            const figure_panel *panel = &figure->panels.items[i];
            for (size_t j = 0; j < panel->cases.count; j++) {
                const point_list *points = &panel->cases.items[j]->points;
                for (size_t k = 0; k < points->count; k++) {
                    const bool is_included = is_panel_point(figure, panel, points->items[k]);
                    if (items && is_included) {
                        items[figure->points.count] = points->items[k];
                    }
                    figure->points.count += is_included;
                }
            }
        }
    }
}

typedef enum series_state { SERIES_ABSENT, SERIES_PRESENT, SERIES_SELECTED } series_state;

/* The series of one variant are adjacent. */
size_t get_representative_series(const plot_figure *figure, size_t index) {
    const result_series *series = figure->group->series.items;
    while (figure->kind == KIND_HISTORY && index > 0 &&
           series[index - 1].variant == series[index].variant &&
           series[index - 1].repetition == series[index].repetition) {
        index--;
    }
    return index;
}

/* Whether further settings would only hide the markers of the best ones. */
static bool is_crowded(const plot_figure *figure) {
    return (figure->kind == KIND_SCATTER || figure->kind == KIND_ROOFLINE) &&
           figure->points.count > MAX_UNCROWDED_POINTS * figure->panels.count;
}

/* Selects each implementation's best setting, then each one's second best, and so on. */
static void select_best_series(const plot_figure *figure, const group_ranking *ranking,
                               series_state *states) {
    const size_t requested = figure->request->max_series;
    const size_t max_count = figure->kind == KIND_HEATMAP ? SIZE_MAX
                             : requested                  ? requested
                                                          : MAX_SERIES;
    const bool has_own_limit =
        figure->kind == KIND_HEATMAP || figure->kind == KIND_WINNERS || requested;
    size_t *positions = allocate_zeroed(ranking->implementations.count, sizeof *positions);
    size_t limit = max_count;
    for (size_t count = 0, previous_count = SIZE_MAX; count != previous_count;) {
        previous_count = count;
        for (size_t i = 0; i < ranking->implementations.count && count < limit; i++) {
            const implementation_summary *summary = &ranking->implementations.items[i];
            while (positions[i] < summary->settings.count) {
                series_state *state = &states[summary->settings.items[positions[i]++].series];
                if (*state == SERIES_PRESENT) {
                    *state = SERIES_SELECTED;
                    count++;
                    break;
                }
            }
        }
        limit = has_own_limit ? max_count : is_crowded(figure) ? 0 : MAX_SETTING_SERIES;
    }
    free(positions);
}

static void mark_present_series(const plot_figure *figure, series_state *states) {
    for (size_t i = 0; figure->kind != KIND_WINNERS && i < figure->points.count; i++) {
        const data_point *point = figure->points.items[i];
        const bool is_present =
            figure->kind == KIND_DISTRIBUTION
                ? get_point_samples(figure->group->results, point).count > 0
                : is_failed(point) || has_plottable_value(point, figure->metric);
        if (is_present) {
            states[get_representative_series(figure, point->series)] = SERIES_PRESENT;
        }
    }
    for (size_t i = 0; figure->kind == KIND_WINNERS && i < figure->panels.count; i++) {
        for (size_t j = 0; j < figure->panels.items[i].cases.count; j++) {
            const data_point *winner = find_fastest_point(figure->panels.items[i].cases.items[j]);
            if (winner) {
                states[winner->series] = SERIES_PRESENT;
            }
        }
    }
}

static void select_series(memory_arena *arena, plot_figure *figure, const group_ranking *ranking) {
    series_state *states = allocate_zeroed(figure->group->series.count, sizeof *states);
    mark_present_series(figure, states);
    select_best_series(figure, ranking, states);
    for (size_t i = 0; i < ranking->display_order.count; i++) {
        const size_t index = ranking->display_order.items[i];
        figure->omitted_series_count += states[index] == SERIES_PRESENT;
        if (states[index] == SERIES_SELECTED) {
            APPEND(arena, figure->series, index);
        }
    }
    free(states);
}

/* Divides `count` items evenly into the fewest chunks of at most `max_size`. */
static size_t compute_chunk_size(size_t count, size_t max_size) {
    const size_t chunk_count = count > max_size ? (count + max_size - 1) / max_size : 1;
    return (count + chunk_count - 1) / chunk_count;
}

void paginate_figure(memory_arena *arena, plot_figure prototype, const group_ranking *ranking,
                     figure_list *figures) {
    const bool has_bars = prototype.kind == KIND_BARS;
    const size_t value_count = prototype.x ? prototype.x->values.count : 1;
    const size_t step = has_bars ? compute_chunk_size(value_count, MAX_BAR_GROUPS) : value_count;
    /* These kinds reduce any number of panels to one page themselves. */
    const bool has_one_page = prototype.kind == KIND_SCALING || prototype.kind == KIND_HISTORY;
    const bool can_aggregate =
        prototype.kind == KIND_HEATMAP || prototype.kind == KIND_DISTRIBUTION;
    const size_t max_panels = has_bars && step > MAX_BAR_GROUPS / 3 ? MAX_TALL_PANELS : MAX_PANELS;
    for (size_t first = 0; first < value_count; first += step) {
        panel_list panels = make_panels(arena, &prototype, first, step, ranking);
        if (can_aggregate && panels.count > MAX_SEPARATE_PANELS) {
            prototype.merged_parameters = ALL_PARAMETERS;
            panels = make_panels(arena, &prototype, first, step, ranking);
        }
        const size_t page_size =
            has_one_page ? panels.count : compute_chunk_size(panels.count, max_panels);
        for (size_t i = 0; i < panels.count; i += page_size) {
            plot_figure page = prototype;
            page.panels.items = &panels.items[i];
            page.panels.count = panels.count - i < page_size ? panels.count - i : page_size;
            collect_points(arena, &page);
            select_series(arena, &page, ranking);
            if (page.series.count > 0) {
                APPEND(arena, *figures, page);
            }
        }
    }
}

const size_t *index_figure_series(memory_arena *arena, const plot_figure *figure) {
    const size_t count = figure->group->series.count;
    size_t *indices =
        memset(arena_allocate(arena, count, sizeof *indices), 0xFF, count * sizeof *indices);
    for (size_t i = 0; i < figure->series.count; i++) {
        indices[figure->series.items[i]] = i;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = indices[get_representative_series(figure, i)];
    }
    return indices;
}

series_style figure_get_style(const plot_figure *figure, size_t index) {
    result_series series = figure->group->series.items[figure->series.items[index]];
    series.file = figure->kind == KIND_HISTORY ? 0 : series.file;
    return get_series_style(figure->palette, &series);
}

const char *figure_get_label(const plot_figure *figure, size_t index) {
    return get_series_label(figure, figure->series.items[index]);
}

const char *get_series_label(const plot_figure *figure, size_t index) {
    const result_series *series = &figure->group->series.items[index];
    return figure->kind == KIND_HISTORY ? series->name : series->label;
}

const data_point *figure_find_point(const plot_figure *figure, const result_case *item,
                                    size_t index) {
    return find_series_point(item, figure->series.items[index]);
}
