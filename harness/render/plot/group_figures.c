#include "render/plot/group_figures.h"

#include "analysis/history.h"
#include "render/plot/figure_axes.h"

/* These apply only when the request names no kind. More runs than MAX_OVERLAID_RUNS are drawn only
 * as a history. */
enum { MIN_PROFILE_CASES = 12, MAX_BAR_INPUTS = 3 * MAX_BAR_GROUPS, MAX_OVERLAID_RUNS = 4 };

typedef struct figure_selector {
    memory_arena *arena;
    const figure_request *request;
    const result_group *group;
    const palette_entry *palette;
    group_ranking ranking;
    figure_list figures;
} figure_selector;

static const char *const metric_subjects[METRIC_COUNT] = {
    [METRIC_TIME] = "median time",           [METRIC_SPEEDUP] = "speed-up",
    [METRIC_BANDWIDTH] = "bandwidth",        [METRIC_BUS_BANDWIDTH] = "bus bandwidth",
    [METRIC_FLOPS] = "throughput",           [METRIC_PEAK_FRACTION] = "fraction of peak bandwidth",
    [METRIC_SETUP] = "setup time",           [METRIC_MIN] = "minimum time",
    [METRIC_P95] = "95th percentile of time"};

static bool has_bit(unsigned mask, unsigned bit) {
    return mask >> bit & 1U;
}

static bool has_positive_value(const point_list *points, metric which) {
    for (size_t i = 0; i < points->count; i++) {
        const data_point *point = points->items[i];
        if (has_plottable_value(point, which) &&
            result_row_get_metric(point->row, which).value > 0) {
            return true;
        }
    }
    return false;
}

static plot_figure create_figure(const figure_selector *selector, figure_kind kind) {
    return (plot_figure){.kind = kind,
                         .request = selector->request,
                         .group = selector->group,
                         .palette = selector->palette};
}

static void add_figure(figure_selector *selector, plot_figure figure, const char *name_suffix,
                       const char *subject) {
    memory_arena *arena = selector->arena;
    figure.name = arena_format(arena, "%.80s-%s", figure.group->name, name_suffix);
    figure.title =
        selector->request->title
            ? selector->request->title
            : arena_format(arena, "%s: %s", format_group_title(arena, figure.group), subject);
    paginate_figure(arena, figure, &selector->ranking, &selector->figures);
}

/* Adds a copy of `figure` for each requested metric, or else for each in `default_mask`. The file
 * is named after the metric, or after `kind_name` if that is not NULL. */
static void add_metric_figures(figure_selector *selector, plot_figure figure, unsigned default_mask,
                               const char *kind_name) {
    const unsigned requested = selector->request->metric_mask;
    for (metric which = 0; which < METRIC_COUNT; which++) {
        if (has_bit(requested ? requested : default_mask, which) &&
            (which == METRIC_TIME || has_positive_value(&selector->group->points, which))) {
            const char *name = metric_definitions[which].name;
            if (kind_name) {
                name =
                    requested ? arena_format(selector->arena, "%s-%s", kind_name, name) : kind_name;
            }
            figure.metric = which;
            add_figure(selector, figure, name,
                       figure.is_relative ? "time by setting"
                       : figure.kind == KIND_HISTORY
                           ? arena_format(selector->arena, "history of %s", metric_subjects[which])
                           : metric_subjects[which]);
        }
    }
}

/* The bit of the first of two metrics that has values, or else of the time. */
static unsigned prefer_metric(const figure_selector *selector, metric first, metric second) {
    const point_list *points = &selector->group->points;
    return 1U << (has_positive_value(points, first)    ? first
                  : has_positive_value(points, second) ? second
                                                       : METRIC_TIME);
}

static unsigned get_usual_metrics(const figure_selector *selector) {
    return 1U << METRIC_TIME | 1U << METRIC_SPEEDUP |
           prefer_metric(selector, METRIC_BUS_BANDWIDTH, METRIC_BANDWIDTH);
}

static bool compares_series(const figure_selector *selector) {
    size_t timed_count = 0;
    for (size_t i = 0; i < selector->ranking.implementations.count; i++) {
        const implementation_summary *summary = &selector->ranking.implementations.items[i];
        for (size_t j = 0; j < summary->settings.count; j++) {
            timed_count += summary->settings.items[j].slowdown.count > 0;
        }
    }
    return timed_count > 1;
}

/* The kinds to try when the request names none. Those with axes of their own may still decline. */
static unsigned select_kinds(const figure_selector *selector, const case_parameter *x) {
    const result_group *group = selector->group;
    const figure_request *request = selector->request;
    const bool is_history = !request->x_column && is_run_history(group);
    if (is_history && group->results->set->files.count > MAX_OVERLAID_RUNS) {
        return 1U << KIND_HISTORY;
    }
    unsigned mask = is_history ? 1U << KIND_HISTORY : 0;
    if (!request->metric_mask) {
        mask |=
            1U << KIND_ROOFLINE | 1U << KIND_SCALING | 1U << KIND_DISTRIBUTION | 1U << KIND_HEATMAP;
    }
    const bool has_comparison = !request->metric_mask && compares_series(selector);
    mask |= has_comparison ? 1U << KIND_WINNERS : 0;
    const bool has_many_inputs = x && !x->numbers && x->values.count > MAX_BAR_INPUTS;
    mask |= !request->metric_mask || has_many_inputs ? 1U << KIND_SCATTER : 0;
    if (has_comparison && x && !x->numbers && group->cases.count >= MIN_PROFILE_CASES) {
        mask |= 1U << KIND_PROFILE;
        if (has_many_inputs) {
            return mask;
        }
    }
    return mask | 1U << (x && x->numbers && x->values.count > 2 ? KIND_LINES : KIND_BARS);
}

static void add_sweep_figures(figure_selector *selector, figure_kind kind) {
    plot_figure figure = create_figure(selector, kind);
    figure.x = selector->group->swept.items; /* NULL if nothing is swept. */
    figure.merged_parameters = get_parameter_bit(selector->group, figure.x);
    if (kind == KIND_BARS || (figure.x && figure.x->numbers)) {
        add_metric_figures(selector, figure, get_usual_metrics(selector), NULL);
    }
}

static void add_scatter_figures(figure_selector *selector, bool is_requested) {
    plot_figure figure = create_figure(selector, KIND_SCATTER);
    const bool replaces_lines = selector->request->is_kind_implied;
    if (choose_scatter_axes(&figure, is_requested)) {
        add_metric_figures(selector, figure,
                           replaces_lines ? get_usual_metrics(selector)
                                          : prefer_metric(selector, METRIC_SPEEDUP, METRIC_TIME),
                           replaces_lines ? NULL : "scatter");
    }
}

/* One set of figures for each pair of axes that some implementation calls for. */
static void add_heatmaps(figure_selector *selector, bool is_requested) {
    const result_group *group = selector->group;
    const bool has_settings = group->series.count > group->implementations.count;
    string_map pairs = {0};
    for (size_t i = 0; i < selector->ranking.implementations.count && (i == 0 || has_settings);
         i++) {
        const implementation_summary *summary = &selector->ranking.implementations.items[i];
        plot_figure figure = create_figure(selector, KIND_HEATMAP);
        const size_t pair_count = pairs.keys.count;
        if ((summary->settings.count > 1 || !has_settings) &&
            choose_heatmap_axes(selector->arena, &figure,
                                group->series.items[summary->best.series].implementation,
                                is_requested) &&
            string_map_add(selector->arena, &pairs,
                           arena_format(selector->arena, "%s\n%s", figure.x_column,
                                        figure.y_column)) == pair_count) {
            add_metric_figures(selector, figure,
                               figure.is_relative
                                   ? 1U << METRIC_TIME
                                   : prefer_metric(selector, METRIC_FLOPS, METRIC_TIME),
                               "heatmap");
        }
    }
}

static void add_kind_figures(figure_selector *selector, figure_kind kind, bool is_requested) {
    const result_group *group = selector->group;
    plot_figure figure = create_figure(selector, kind);
    if (kind == KIND_LINES || kind == KIND_BARS) {
        add_sweep_figures(selector, kind);
    } else if (kind == KIND_PROFILE) {
        figure.merged_parameters = ALL_PARAMETERS;
        add_figure(selector, figure, "profile", "performance profile");
    } else if (kind == KIND_WINNERS && choose_winners_axes(&figure, is_requested)) {
        add_figure(selector, figure, "winners", "fastest implementation");
    } else if (kind == KIND_SCATTER) {
        add_scatter_figures(selector, is_requested);
    } else if (kind == KIND_ROOFLINE && choose_roofline_axes(&figure, is_requested)) {
        add_figure(selector, figure, "roofline", "roofline");
    } else if (kind == KIND_SCALING && choose_scaling_axes(&figure, is_requested)) {
        add_figure(selector, figure, "scaling",
                   arena_format(selector->arena, "scaling over %s", figure.x->name));
    } else if (kind == KIND_DISTRIBUTION && group->results->samples) {
        add_figure(selector, figure, "distribution", "distribution of samples");
    } else if (kind == KIND_HEATMAP) {
        add_heatmaps(selector, is_requested);
    } else if (kind == KIND_HISTORY && group->results->set->files.count > 1) {
        figure.merged_parameters = ALL_PARAMETERS;
        add_metric_figures(selector, figure, 1U << METRIC_TIME, "history");
    }
}

figure_list select_group_figures(memory_arena *arena, const result_group *group,
                                 const figure_request *request, const palette_entry *palette) {
    figure_selector selector = {arena, request, group, palette, rank_implementations(arena, group)};
    const unsigned mask =
        request->kind_mask ? request->kind_mask : select_kinds(&selector, group->swept.items);
    for (figure_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (has_bit(mask, kind)) {
            add_kind_figures(&selector, kind, request->kind_mask != 0);
        }
    }
    return selector.figures;
}
