#include "render/plot/figure_axes.h"

#include "analysis/case_parameters.h"
#include "analysis/parameter_grid.h"
#include "analysis/workload.h"
#include "model/settings.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_MAP_ROWS = 64, MAX_HEATMAP_CELLS = 100000 };

/* What makes a kind worth drawing unasked. */
enum {
    MIN_SCATTER_INPUTS = 8,
    MIN_SCALING_COUNTS = 3,
    MIN_HEATMAP_VALUES = 3,
    MAX_HEATMAP_VALUES = 64
};

/* Repeated measurements of one ceiling differ by less than this fraction. */
static const double ceiling_tolerance = 0.2;

/* x is the first numeric parameter. y is the requested one, or else ranks, or else another numeric
 * one; with `is_requested` it need not be numeric. */
bool choose_winners_axes(plot_figure *figure, bool is_requested) {
    const result_group *group = figure->group;
    const char *requested = figure->request->y_column;
    const case_parameter *x = NULL;
    const case_parameter *y = NULL;
    for (size_t i = 0; i < group->swept.count; i++) {
        const case_parameter *parameter = &group->swept.items[i];
        const bool is_named = requested && strcmp(parameter->name, requested) == 0;
        const bool is_candidate = !y && (parameter->numbers || is_requested);
        if (parameter->is_dependent && !is_named) {
            continue;
        }
        if (!x && parameter->numbers && !is_named) {
            x = parameter;
        } else if (requested ? is_named : is_candidate || is_rank_count(parameter->name)) {
            y = parameter;
        }
    }
    figure->x = x;
    figure->y = y;
    figure->merged_parameters = get_parameter_bit(group, x) | get_parameter_bit(group, y);
    return x && y && y->values.count <= MAX_MAP_ROWS;
}

static const case_parameter *find_numeric_parameter(const result_group *group) {
    for (size_t i = 0; i < group->swept.count; i++) {
        if (group->swept.items[i].numbers) {
            return &group->swept.items[i];
        }
    }
    return NULL;
}

bool choose_scatter_axes(plot_figure *figure, bool is_requested) {
    const result_group *group = figure->group;
    const case_parameter *first = group->swept.items;
    if (!is_requested && (!first || first->numbers || first->values.count < MIN_SCATTER_INPUTS)) {
        return false;
    }
    const case_parameter *numeric = is_requested ? find_numeric_parameter(group) : NULL;
    const char *column = is_requested ? figure->request->x_column : NULL;
    column = column ? column : find_size_fact(group);
    figure->x_column = column ? column : numeric ? numeric->name : NULL;
    for (size_t i = 0; figure->x_column && i < group->points.count; i++) {
        if (!isnan(get_point_number(group->points.items[i], figure->x_column))) {
            const parameter_mask mask = find_influencing_parameters(group, figure->x_column, 0);
            figure->merged_parameters = mask ? mask : get_parameter_bit(group, first);
            return true;
        }
    }
    return false;
}

/* Cases share a panel unless their ceilings differ, as those of two element types do. */
bool choose_roofline_axes(plot_figure *figure, bool is_requested) {
    const result_group *group = figure->group;
    bool is_possible = false;
    bool has_both_ceilings = false;
    for (size_t i = 0; i < group->points.count && !has_both_ceilings; i++) {
        const data_point *point = group->points.items[i];
        if (get_flop_count(point) > 0 && get_modelled_bytes(point) > 0) {
            is_possible =
                is_possible || fmax(get_peak_bandwidth(point), get_peak_throughput(point)) > 0;
            has_both_ceilings = get_peak_bandwidth(point) > 0 && get_peak_throughput(point) > 0;
        }
    }
    if (!(is_requested ? is_possible : has_both_ceilings)) {
        return false;
    }
    figure->metric = METRIC_FLOPS;
    figure->merged_parameters =
        ~(find_influencing_parameters(group, "peak_gflop_per_s", ceiling_tolerance) |
          find_influencing_parameters(group, "peak_gb_per_s", ceiling_tolerance));
    return true;
}

bool choose_scaling_axes(plot_figure *figure, bool is_requested) {
    const result_group *group = figure->group;
    const case_parameter *threads = find_swept_parameter(group, get_setting_name(SETTING_THREADS));
    const case_parameter *ranks = find_swept_parameter(group, get_setting_name(SETTING_RANKS));
    const char *column = figure->request->x_column;
    const case_parameter *named =
        is_requested && column ? find_swept_parameter(group, column) : NULL;
    const case_parameter *x = named ? named : threads ? threads : ranks;
    if (!x || !x->numbers || x->numbers[0] <= 0 ||
        x->values.count < (is_requested ? 2 : MIN_SCALING_COUNTS)) {
        return false;
    }
    figure->x = x;
    /* A zipped count shares its panel with the parameters that advance with it. */
    figure->merged_parameters =
        get_parameter_bit(group, x) |
        (x->is_dependent ? find_influencing_parameters(group, x->name, 0) : 0);
    return true;
}

/* The implementation's swept tunables, and then the independent parameters. */
static string_list list_heatmap_columns(memory_arena *arena, const plot_figure *figure,
                                        size_t implementation) {
    string_list columns = list_swept_tunables(arena, figure->group, implementation);
    for (size_t i = 0; i < figure->group->swept.count; i++) {
        if (!figure->group->swept.items[i].is_dependent) {
            APPEND(arena, columns, figure->group->swept.items[i].name);
        }
    }
    return columns;
}

static const char *find_other_column(const string_list *columns, const char *used) {
    for (size_t i = 0; i < columns->count; i++) {
        if (!used || strcasecmp(columns->items[i], used) != 0) {
            return columns->items[i];
        }
    }
    return NULL;
}

/* Two tunables always deserve a map. Otherwise bars, lines or the winners show the same. */
static bool is_heatmap_useful(const plot_figure *figure, const grid_axis *x, const grid_axis *y) {
    const size_t counts[] = {x->parameter.values.count, y->parameter.values.count};
    if (counts[0] > MAX_HEATMAP_VALUES || counts[1] > MAX_HEATMAP_VALUES) {
        return false;
    }
    return (x->is_tunable && y->is_tunable) ||
           (counts[0] >= MIN_HEATMAP_VALUES && counts[1] >= MIN_HEATMAP_VALUES &&
            (x->is_tunable || y->is_tunable ||
             (x->parameter.numbers && y->parameter.numbers && figure->group->series.count == 1)));
}

bool choose_heatmap_axes(memory_arena *arena, plot_figure *figure, size_t implementation,
                         bool is_requested) {
    const result_group *group = figure->group;
    const string_list columns = list_heatmap_columns(arena, figure, implementation);
    const char *named_x = is_requested ? figure->request->x_column : NULL;
    const char *named_y = is_requested ? figure->request->y_column : NULL;
    const char *x_column = named_x ? named_x : find_other_column(&columns, named_y);
    const char *y_column = named_y ? named_y : find_other_column(&columns, x_column);
    if (!x_column || !y_column || strcasecmp(x_column, y_column) == 0) {
        return false;
    }
    memory_arena scratch = {0};
    const grid_axis x = scan_grid_axis(&scratch, &group->points, x_column);
    const grid_axis y = scan_grid_axis(&scratch, &group->points, y_column);
    const size_t cell_count = x.parameter.values.count * y.parameter.values.count;
    const bool is_suitable = cell_count > 0 && cell_count <= MAX_HEATMAP_CELLS &&
                             (is_requested || is_heatmap_useful(figure, &x, &y));
    /* Names are legible as rows, and not as columns. */
    const bool is_transposed = !named_x && !named_y && !x.parameter.numbers && y.parameter.numbers;
    arena_free(&scratch);
    figure->x_column = is_transposed ? y_column : x_column;
    figure->y_column = is_transposed ? x_column : y_column;
    const case_parameter *parameters[] = {find_swept_parameter(group, x_column),
                                          find_swept_parameter(group, y_column)};
    figure->is_relative = !figure->request->metric_mask &&
                          ((x.is_tunable && !parameters[0]) || (y.is_tunable && !parameters[1]));
    figure->merged_parameters =
        get_parameter_bit(group, parameters[0]) | get_parameter_bit(group, parameters[1]);
    return is_suitable;
}
