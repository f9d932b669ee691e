#include "cli/plot_options.h"

#include "analysis/history.h"
#include "base/number.h"
#include "base/string_util.h"
#include "cli/result_options.h"
#include "render/plot/figure_kinds.h"

#include <math.h>

enum { MIN_WIDTH_INCHES = 3, MIN_HEIGHT_INCHES = 1, MAX_INCHES = 30 };

/* Sets the bit in `mask` for each item of the option, by its index in `choices`. */
static bool parse_choices(const command_arguments *arguments, const char *option,
                          const string_list *choices, unsigned *mask, error_info *error) {
    const string_list items = get_option_items(arguments, option);
    for (size_t i = 0; i < items.count; i++) {
        const size_t index = string_list_find_ignoring_case(choices, items.items[i]);
        if (index == choices->count) {
            return FAIL(error, "--%s takes %s, not '%s'", option,
                        join_strings(arguments->arena, choices, ", "), items.items[i]);
        }
        *mask |= 1U << index;
    }
    return true;
}

/* --metric and --y take a metric's name or its column. Any other --y is a parameter. */
static bool parse_metrics(const command_arguments *arguments, figure_request *request,
                          error_info *error) {
    string_list names = {0};
    for (size_t i = 0; i < 2 * (size_t)METRIC_COUNT; i++) {
        const metric_definition *definition = &metric_definitions[i % METRIC_COUNT];
        APPEND(arguments->arena, names, i < METRIC_COUNT ? definition->name : definition->column);
    }
    const char *y = get_option_value(arguments, "y");
    const ptrdiff_t y_index = y ? string_list_find(&names, y) : -1;
    unsigned mask = y_index >= 0 ? 1U << y_index : 0;
    const bool is_valid = parse_choices(arguments, "metric", &names, &mask, error);
    request->metric_mask = (mask | mask >> METRIC_COUNT) & ((1U << METRIC_COUNT) - 1);
    request->y_column = y_index >= 0 ? NULL : y;
    return is_valid;
}

static bool parse_inches(const command_arguments *arguments, const char *option, int minimum,
                         double *points, error_info *error) {
    const char *text = get_option_value(arguments, option);
    double inches = 0;
    if (text && !(parse_cell_number(text, &inches) && inches >= minimum && inches <= MAX_INCHES)) {
        return FAIL(error, "--%s takes a number of inches from %d to %d, not '%s'", option, minimum,
                    MAX_INCHES, text);
    }
    *points = round(POINTS_PER_INCH * inches);
    return true;
}

static bool parse_limits(const command_arguments *arguments, figure_request *request,
                         error_info *error) {
    const char *threshold = get_option_value(arguments, "threshold");
    request->threshold = DEFAULT_CHANGE_THRESHOLD;
    if (threshold && !parse_percentage(threshold, &request->threshold, error)) {
        return FAIL(error, "--threshold: %s", error->message);
    }
    const char *text = get_option_value(arguments, "max-series");
    int64_t count = 0;
    if (text && !(parse_integer(text, &count, error) && count > 0)) {
        return FAIL(error, "--max-series takes a positive integer, not '%s'", text);
    }
    request->max_series = (size_t)count;
    return true;
}

bool parse_figure_request(const command_arguments *arguments, figure_request *request,
                          error_info *error) {
    string_list kinds = {0};
    for (figure_kind kind = 0; kind < KIND_COUNT; kind++) {
        APPEND(arguments->arena, kinds, figure_kinds[kind].name);
    }
    const string_list scales = split_string(arguments->arena, "linear log", " ");
    unsigned scale_mask = 0;
    if (!parse_choices(arguments, "kind", &kinds, &request->kind_mask, error) ||
        !parse_choices(arguments, "scale", &scales, &scale_mask, error) ||
        !parse_metrics(arguments, request, error)) {
        return false;
    }
    request->scale = scale_mask == 0 ? SCALE_AUTOMATIC : scale_mask == 1 ? SCALE_LINEAR : SCALE_LOG;
    request->title = get_option_value(arguments, "title");
    request->x_column = get_option_value(arguments, "x");
    request->run_key = get_option_value(arguments, "by");
    request->run_key = request->run_key ? to_lower_case(arguments->arena, request->run_key)
                       : get_option_value(arguments, "label") ? "file"
                                                              : NULL;
    request->omits_subtitle = get_option_value(arguments, "no-subtitle") != NULL;
    request->omits_footnote = get_option_value(arguments, "no-footnote") != NULL;
    return parse_inches(arguments, "width", MIN_WIDTH_INCHES, &request->width, error) &&
           parse_inches(arguments, "height", MIN_HEIGHT_INCHES, &request->height, error) &&
           parse_limits(arguments, request, error);
}

bool parse_image_formats(const command_arguments *arguments, string_list *formats,
                         error_info *error) {
    const string_list choices = split_string(arguments->arena, "svg png pdf", " ");
    unsigned mask = 0;
    if (!parse_choices(arguments, "format", &choices, &mask, error)) {
        return false;
    }
    for (size_t i = 0; i < choices.count; i++) {
        if (mask >> i & 1U) {
            APPEND(arguments->arena, *formats, choices.items[i]);
        }
    }
    if (formats->count == 0) {
        APPEND(arguments->arena, *formats, "svg");
    }
    return true;
}

/* The role in the first file that has the column, for the first row of that file. */
static column_role find_role(const result_set *set, const char *column) {
    for (size_t i = 0, first = 0; i < set->files.count; first += set->files.items[i++]->row_count) {
        const ptrdiff_t index = result_file_find_column(set->files.items[i], column);
        if (index >= 0 && set->files.items[i]->row_count > 0) {
            return result_row_get_role(set->rows.items[first], (size_t)index);
        }
    }
    return ROLE_METRIC;
}

/* Without --kind, --by implies a history, --y a map, and an --x that is not swept a scatter plot.
 */
static void imply_kind(const result_set *set, figure_request *request, bool has_run_key) {
    const column_role x_role =
        request->x_column ? find_role(set, request->x_column) : ROLE_PARAMETER;
    if (has_run_key) {
        request->kind_mask = 1U << KIND_HISTORY;
    } else if (request->y_column) {
        const bool is_heatmap =
            find_role(set, request->y_column) == ROLE_TUNABLE || request->metric_mask;
        request->kind_mask = 1U << (is_heatmap ? KIND_HEATMAP : KIND_WINNERS);
    } else if (x_role == ROLE_FACT || x_role == ROLE_METRIC) {
        request->kind_mask = 1U << KIND_SCATTER;
    }
    request->is_kind_implied = request->kind_mask != 0;
}

bool load_plot_results(const command_arguments *arguments, figure_request *request,
                       grouped_results *results, error_info *error) {
    memory_arena *arena = arguments->arena;
    if (request->kind_mask == 1U << KIND_HISTORY && request->x_column) {
        request->run_key = to_lower_case(arena, request->x_column);
        request->x_column = NULL;
    }
    const result_set *set = read_results(arguments, error);
    if (!set || (request->x_column && !check_column_exists(arena, set, request->x_column, error)) ||
        (request->y_column && !check_column_exists(arena, set, request->y_column, error))) {
        return false;
    }
    if (!request->kind_mask) {
        imply_kind(set, request, get_option_value(arguments, "by") != NULL);
    }
    const unsigned mask = request->kind_mask ? request->kind_mask : ~0U;
    const bool is_x_parameter = mask & (1U << KIND_LINES | 1U << KIND_BARS | 1U << KIND_WINNERS);
    const bool needs_samples =
        mask >> KIND_DISTRIBUTION & 1U && (request->kind_mask || !request->metric_mask);
    return group_selected_rows(arguments, set, is_x_parameter ? request->x_column : NULL, results,
                               error) &&
           (!request->run_key || check_run_key(arena, results, request->run_key, error)) &&
           (!needs_samples || load_samples(arguments, results, error));
}
