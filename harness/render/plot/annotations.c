#include "render/plot/annotations.h"

#include "analysis/baselines.h"
#include "analysis/workload.h"
#include "base/number_format.h"
#include "base/string_util.h"

#include <math.h>
#include <string.h>

enum { MAX_PEAK_LINES = 4, MAX_FOOTNOTE_SERIES = 6, STRIP_HEIGHT = 8 };

static void add_reference_line(const plot_canvas *canvas, reference_lines *references, double value,
                               const char *label) {
    const series_style line = {.color = GRAY, .dash_type = 2 + (int)references->count};
    APPEND(canvas->arena, *references, (reference_line){value, {label, line}});
    references->max_value = fmax(references->max_value, value);
}

/* The row with the largest peak_pct has the least rounding error. */
static void add_peak_lines(const plot_canvas *canvas, reference_lines *references) {
    const point_list *points = &canvas->figure->points;
    const string_list devices = list_devices(canvas->arena, points, NULL);
    for (size_t i = 0; i < devices.count + (devices.count == 0) && i < MAX_PEAK_LINES; i++) {
        const char *device = devices.count > 0 ? devices.items[i] : "";
        double max_percentage = 0;
        double peak = 0;
        for (size_t j = 0; j < points->count; j++) {
            const result_row *row = points->items[j]->row;
            if (row->peak_pct > max_percentage && strcmp(row->device, device) == 0) {
                max_percentage = row->peak_pct;
                peak = get_peak_bandwidth(points->items[j]);
            }
        }
        if (peak > 0) {
            add_reference_line(canvas, references, peak,
                               arena_format(canvas->arena, "measured peak: %s GB/s%s%s",
                                            format_significant(peak).text,
                                            devices.count > 1 ? ", " : "",
                                            devices.count > 1 ? device : ""));
        }
    }
}

reference_lines find_reference_lines(const plot_canvas *canvas) {
    reference_lines references = {.max_value = NAN};
    if (canvas->figure->metric == METRIC_BANDWIDTH) {
        add_peak_lines(canvas, &references);
    } else if (canvas->figure->metric == METRIC_PEAK_FRACTION) {
        add_reference_line(canvas, &references, 100, "measured peak");
    } else if (canvas->figure->metric == METRIC_SPEEDUP) {
        add_reference_line(canvas, &references, 1, "baseline");
    }
    return references;
}

void draw_reference_lines(plot_canvas *canvas, const reference_lines *references,
                          bool is_horizontal) {
    for (size_t i = 0; i < references->count; i++) {
        const reference_line *line = &references->items[i];
        string_buffer_printf(&canvas->panel_commands,
                             is_horizontal
                                 ? "set arrow from graph 0, first %g to graph 1, first %g"
                                 : "set arrow from first %g, graph 0 to first %g, graph 1",
                             line->value, line->value);
        string_buffer_printf(&canvas->panel_commands,
                             " nohead front lw 0.8 lc rgb \"" GRAY "\" dt %d\n",
                             line->entry.style.dash_type);
    }
}

void draw_failure_strip(plot_canvas *canvas, double left, double bottom) {
    if (left >= 1 || bottom >= 1) {
        return;
    }
    string_buffer_printf(
        &canvas->panel_commands,
        "set object rectangle from graph %.4f, %.4f to graph 1, 1 back fc rgb \"#FBE9E7\" fs "
        "solid noborder\n",
        left, bottom);
}

void draw_failure_markers(plot_canvas *canvas, const char *comment, string_buffer *rows, double y,
                          const series_style *style) {
    const char *block =
        add_data_block(canvas, arena_format(canvas->arena, "failed rows of %s", comment), rows);
    if (block) {
        add_plot_clause(canvas, "%s using 1:(%g) with points pt %d lc rgb \"%s\"", block, y,
                        FAILURE_MARKER, style->color);
    }
}

double reserve_failure_strip(bool has_failures, plot_axis *y, double height) {
    const double fraction = has_failures ? STRIP_HEIGHT / height : 0;
    axis_pad(y, 0, fraction);
    return fraction;
}

void add_annotation_legend_entries(plot_canvas *canvas, const reference_lines *references,
                                   bool uses_failure_marker) {
    for (size_t i = 0; i < references->count; i++) {
        APPEND(canvas->arena, canvas->legend, references->items[i].entry);
    }
    if (uses_failure_marker && has_failed_point(&canvas->figure->points)) {
        APPEND(canvas->arena, canvas->legend, (legend_entry){"failed", {GRAY, FAILURE_MARKER}});
    }
}

typedef struct status_count {
    size_t count;
    string_list statuses;
} status_count;

static bool is_untimed(const data_point *point) {
    return point->row->status == ROW_OK && !is_timed(point);
}

/* "Failed: a (2 wrong), b (3 crash or timeout).", for the points that satisfy `predicate`. */
static void add_status_footnote(plot_canvas *canvas, const char *title,
                                bool (*predicate)(const data_point *)) {
    memory_arena *arena = canvas->arena;
    const result_group *group = canvas->figure->group;
    status_count *counts = arena_allocate(arena, group->series.count, sizeof *counts);
    for (size_t i = 0; i < canvas->figure->points.count; i++) {
        const data_point *point = canvas->figure->points.items[i];
        if (!predicate(point)) {
            continue;
        }
        status_count *entry = &counts[get_representative_series(canvas->figure, point->series)];
        entry->count++;
        if (is_failed(point)) {
            string_list_add(arena, &entry->statuses, get_point_status(point));
        }
    }
    string_list parts = {0};
    size_t total = 0;
    for (size_t i = 0; i < group->series.count; i++) {
        if (counts[i].count > 0 && total++ < MAX_FOOTNOTE_SERIES) {
            APPEND(arena, parts,
                   arena_format(arena, "%s (%zu%s%s)", get_series_label(canvas->figure, i),
                                counts[i].count, counts[i].statuses.count > 0 ? " " : "",
                                join_strings(arena, &counts[i].statuses, " or ")));
        }
    }
    if (total > 0) {
        const char *rest =
            total > parts.count ? arena_format(arena, " and %zu more", total - parts.count) : "";
        APPEND(arena, canvas->footnotes,
               arena_format(arena, "%s: %s%s.", title, join_strings(arena, &parts, ", "), rest));
    }
}

static void add_baseline_footnote(plot_canvas *canvas) {
    memory_arena *arena = canvas->arena;
    const string_list baselines = list_baselines(arena, &canvas->figure->points);
    if (baselines.count > 0) {
        APPEND(arena, canvas->footnotes,
               arena_format(arena, "Baseline%s: %s.",
                            baselines.count > 1 ? " (varies by case)" : "",
                            join_strings(arena, &baselines, "; ")));
    }
}

void add_footnotes(plot_canvas *canvas, bool has_error_bars) {
    const plot_figure *figure = canvas->figure;
    if (figure->metric == METRIC_SPEEDUP || figure->kind == KIND_WINNERS) {
        add_baseline_footnote(canvas);
    }
    for (size_t i = 0; has_error_bars && i < figure->points.count; i++) {
        const estimate value = result_row_get_metric(figure->points.items[i]->row, figure->metric);
        if (value.low < value.high) {
            APPEND(canvas->arena, canvas->footnotes, "Error bars are 95% confidence intervals.");
            break;
        }
    }
    add_status_footnote(canvas, "Failed", is_failed);
    add_status_footnote(canvas, "Skipped", is_skipped);
    add_status_footnote(canvas, "Verified but not timed", is_untimed);
    if (figure->omitted_series_count > 0) {
        APPEND(canvas->arena, canvas->footnotes,
               arena_format(canvas->arena,
                            "Only %zu of %zu series are shown, each implementation's best first.",
                            figure->series.count,
                            figure->series.count + figure->omitted_series_count));
    }
}
