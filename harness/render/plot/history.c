/* A metric over a sequence of runs, with its significant changes marked. Where there are too many
 * cases for a page, it shows their mean and those with the largest changes. */
#include "analysis/history.h"
#include "analysis/value_labels.h"
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"

#include <stdlib.h>

enum {
    MAX_HISTORY_PANELS = 6,
    MAX_RUN_LABEL_WIDTH = 72,
    MAX_CHANGE_LABELS = 8,
    CHANGE_LABEL_OFFSET = 10
};

#define WORSE_COLOR "#B00020"
#define BETTER_COLOR "#006B3C"

typedef struct history_panel {
    history_entry *entries;
    plot_axis y;
    double strip_fraction;
    double largest_change; /* Of the significant ones, as the magnitude of its logarithm. */
    size_t case_index;
} history_panel;

typedef struct history_layout {
    history_query query;
    size_t entry_count; /* Of one panel. */
    LIST(history_panel) panels;
    plot_axis x;
    panel_grid grid;
} history_layout;

typedef struct label_position {
    double x, y;
} label_position;

static int compare_changes(const void *first, const void *second) {
    const history_panel *a = first;
    const history_panel *b = second;
    return a->largest_change != b->largest_change
               ? (a->largest_change < b->largest_change ? 1 : -1)
               : (a->case_index > b->case_index) - (a->case_index < b->case_index);
}

static history_panel *sort_cases_by_change(const plot_canvas *canvas,
                                           const history_layout *layout) {
    const result_group *group = canvas->figure->group;
    history_panel *panels = arena_allocate(canvas->arena, group->cases.count, sizeof *panels);
    history_entry *entries = arena_allocate(canvas->arena, layout->entry_count, sizeof *entries);
    for (size_t i = 0; i < group->cases.count; i++) {
        panels[i].case_index = i;
        trace_case(&layout->query, &group->cases.items[i], entries);
        for (size_t j = 0; j < layout->entry_count; j++) {
            const double size = is_significant_change(&layout->query, &entries[j])
                                    ? fabs(log(entries[j].change.value))
                                    : 0;
            panels[i].largest_change = fmax(panels[i].largest_change, size);
        }
    }
    if (group->cases.count > MAX_HISTORY_PANELS) {
        qsort(panels, group->cases.count, sizeof *panels, compare_changes);
    }
    return panels;
}

static void select_panels(plot_canvas *canvas, history_layout *layout) {
    memory_arena *arena = canvas->arena;
    const result_group *group = canvas->figure->group;
    const bool has_mean = group->cases.count > MAX_HISTORY_PANELS;
    const history_panel *sorted = sort_cases_by_change(canvas, layout);
    panel_list titles = {0};
    for (size_t i = 0; i < MAX_HISTORY_PANELS && i < group->cases.count; i++) {
        history_panel panel = {arena_allocate(arena, layout->entry_count, sizeof(history_entry))};
        const char *title = NULL;
        if (has_mean && i == 0) {
            title = arena_format(arena, "Geometric mean of %zu cases", group->cases.count);
            trace_mean(&layout->query, group, panel.entries);
        } else if (has_mean && sorted[i - 1].largest_change == 0) {
            break;
        } else {
            const result_case *item = &group->cases.items[sorted[i - has_mean].case_index];
            title = format_case_label(arena, group, item);
            trace_case(&layout->query, item, panel.entries);
        }
        APPEND(arena, layout->panels, panel);
        APPEND(arena, titles, (figure_panel){title});
    }
    if (has_mean && titles.count > 1) {
        APPEND(arena, canvas->footnotes,
               "The other panels are the cases with the largest changes.");
    }
    replace_panels(canvas, titles);
}

static void set_y_axis(const plot_canvas *canvas, const history_layout *layout,
                       history_panel *panel, bool is_mean) {
    value_range range = EMPTY_RANGE;
    bool has_failures = false;
    for (size_t i = 0; i < layout->entry_count; i++) {
        has_failures = has_failures || panel->entries[i].has_failed;
        range_include(&range, panel->entries[i].value.low);
        range_include(&range, panel->entries[i].value.high);
    }
    panel->y = make_value_axis(range, canvas->figure->request->scale, 4);
    axis_set_metric(&panel->y, canvas->figure->metric);
    if (is_mean && range.low > 0) {
        panel->y = (plot_axis){panel->y.is_logarithmic, fmin(range.low, 0.95),
                               fmax(range.high, 1.05), "Relative to the first run"};
    }
    const double label_fraction = (CHANGE_LABEL_OFFSET + 4) / layout->grid.height;
    axis_pad(&panel->y, panel->y.low > 0 ? 0.06 : 0, label_fraction);
    axis_add_ticks(canvas->arena, &panel->y, layout->grid.height / 20);
    panel->strip_fraction = reserve_failure_strip(has_failures, &panel->y, layout->grid.height);
}

/* Rings each significant change, and labels it where no earlier label is in the way. */
static void mark_changes(plot_canvas *canvas, const history_layout *layout, size_t panel_index) {
    const history_panel *panel = &layout->panels.items[panel_index];
    const size_t run_count = layout->query.runs->labels.count;
    label_position labels[MAX_CHANGE_LABELS];
    size_t label_count = 0;
    string_buffer rows = {0};
    for (size_t i = 0; i < layout->entry_count; i++) {
        const history_entry *entry = &panel->entries[i];
        if (!is_significant_change(&layout->query, entry)) {
            continue;
        }
        const bool is_worse =
            (entry->change.value > 1) == metric_definitions[canvas->figure->metric].is_time;
        const char *color = is_worse ? WORSE_COLOR : BETTER_COLOR;
        string_buffer_printf(&rows, "%zu\t%g\t%.4g\t0x%s\t# %s\n", i % run_count,
                             entry->value.value, entry->change.value, color + 1,
                             figure_get_label(canvas->figure, i / run_count));
        const label_position position = {
            layout->grid.width * axis_get_fraction(&layout->x, (double)(i % run_count)),
            layout->grid.height * (1 - axis_get_fraction(&panel->y, entry->value.value))};
        bool is_free = label_count < MAX_CHANGE_LABELS;
        for (size_t j = 0; j < label_count; j++) {
            is_free = is_free &&
                      (fabs(labels[j].x - position.x) > 26 || fabs(labels[j].y - position.y) > 8);
        }
        if (is_free) {
            labels[label_count++] = position;
            write_text(canvas, &canvas->panel_commands,
                       get_panel_left(&layout->grid, panel_index) + position.x,
                       get_panel_top(&layout->grid, panel_index) + position.y - CHANGE_LABEL_OFFSET,
                       arena_format(canvas->arena, "%+.0f%%", 100 * (entry->change.value - 1)),
                       SMALL_FONT_SIZE,
                       arena_format(canvas->arena, "center front boxed tc rgb \"%s\"", color));
        }
    }
    const char *block = add_data_block(canvas, "changes (run, value, ratio, color)", &rows);
    if (block) {
        add_plot_clause(canvas,
                        "%s using 1:2:4 with points pt 6 ps 1.9*marker_size lw 0.7 lc rgb variable",
                        block);
    }
}

static void draw_panel(plot_canvas *canvas, const history_layout *layout, size_t panel_index) {
    const history_panel *panel = &layout->panels.items[panel_index];
    const size_t run_count = layout->query.runs->labels.count;
    begin_xy_panel(canvas, &layout->grid, panel_index, &layout->x, &panel->y);
    draw_failure_strip(canvas, 0, 1 - panel->strip_fraction);
    for (size_t series = 0; series < layout->query.series_count; series++) {
        const history_entry *entries = &panel->entries[series * run_count];
        string_buffer rows = {0};
        string_buffer failure_rows = {0};
        bool has_values = false;
        for (size_t i = 0; i < run_count; i++) {
            append_estimate_row(&rows, (double)i, entries[i].value);
            has_values = has_values || !isnan(entries[i].value.value);
            if (entries[i].has_failed) {
                string_buffer_printf(&failure_rows, "%zu\n", i);
            }
        }
        const series_style style = figure_get_style(canvas->figure, series);
        const char *comment =
            format_block_comment(canvas, &canvas->figure->panels.items[panel_index], series);
        if (has_values) {
            add_line_clauses(canvas, add_data_block(canvas, comment, &rows), &style, run_count);
        }
        string_buffer_free(&rows);
        draw_failure_markers(canvas, comment, &failure_rows,
                             axis_get_value(&panel->y, 1 - panel->strip_fraction / 2), &style);
    }
    mark_changes(canvas, layout, panel_index);
    end_panel(canvas);
}

static plot_axis make_run_axis(plot_canvas *canvas, const run_sequence *runs, double width) {
    case_parameter parameter = {runs->key, runs->labels};
    for (size_t i = 0; i < runs->labels.count; i++) {
        APPEND(canvas->arena, parameter.labels,
               truncate_text(canvas->arena, runs->labels.items[i], FONT_SIZE, MAX_RUN_LABEL_WIDTH));
        string_buffer_printf(&canvas->data, "\n# run %zu: %s", i, runs->labels.items[i]);
    }
    return make_category_axis(canvas->arena, &parameter, width);
}

/* The axis may have no room for every label, so this names the runs that have a change. */
static void add_change_footnote(plot_canvas *canvas, const history_layout *layout) {
    const string_list *labels = &layout->query.runs->labels;
    string_list changed = {0};
    for (size_t run = 0; run < labels->count; run++) {
        bool has_change = false;
        for (size_t i = 0; i < layout->panels.count; i++) {
            for (size_t j = run; j < layout->entry_count; j += labels->count) {
                has_change |=
                    is_significant_change(&layout->query, &layout->panels.items[i].entries[j]);
            }
        }
        if (has_change) {
            APPEND(canvas->arena, changed, labels->items[run]);
        }
    }
    const double percentage = 100 * layout->query.threshold;
    APPEND(canvas->arena, canvas->footnotes,
           changed.count == 0
               ? arena_format(canvas->arena, "No significant change is over %g%%.", percentage)
               : arena_format(
                     canvas->arena,
                     "Rings mark significant changes of over %g%% from the previous run, at %s.",
                     percentage,
                     format_truncated_list(canvas->arena, &changed, ", ", MAX_CHANGE_LABELS)));
}

void draw_history(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    const run_sequence runs =
        order_runs(canvas->arena, figure->group->results, figure->request->run_key);
    const double threshold = figure->request->threshold;
    history_layout layout = {{&runs, index_figure_series(canvas->arena, figure),
                              figure->series.count, figure->metric, threshold},
                             figure->series.count * runs.labels.count};
    select_panels(canvas, &layout);
    add_series_legend_entries(canvas, true);
    add_annotation_legend_entries(canvas, &(reference_lines){0}, true);
    write_heading(canvas);
    const size_t column_count = count_panel_columns(canvas, canvas->width, 240);
    layout.grid = (panel_grid){column_count, .height = fit_panel_height(canvas, 120, column_count),
                               .has_own_y_titles = true};
    double tick_width = 0;
    for (size_t i = 0; i < layout.panels.count; i++) {
        set_y_axis(canvas, &layout, &layout.panels.items[i],
                   i == 0 && figure->group->cases.count > MAX_HISTORY_PANELS);
        tick_width = fmax(tick_width, axis_get_max_tick_width(&layout.panels.items[i].y));
    }
    layout.grid = lay_out_xy_panels(canvas, layout.grid, tick_width);
    string_buffer_printf(&canvas->data, "# run\t%s\tlow\thigh",
                         metric_definitions[figure->metric].column);
    string_buffer_printf(&canvas->panel_commands,
                         "set style textbox opaque noborder margins 0.3, 0.3\n");
    layout.x = make_run_axis(canvas, &runs, layout.grid.width);
    for (size_t i = 0; i < layout.panels.count; i++) {
        draw_panel(canvas, &layout, i);
    }
    add_change_footnote(canvas, &layout);
    add_footnotes(canvas, true);
}
