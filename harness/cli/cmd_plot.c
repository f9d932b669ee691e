/* assay plot */
#include "base/log.h"
#include "base/path.h"
#include "base/string_util.h"
#include "cli/plot_options.h"
#include "cli/result_options.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/figure_selection.h"
#include "render/plot/gnuplot.h"

#include <string.h>

enum { MAX_FIGURES = 200 };

static enum exit_code explain_missing_figures(const grouped_results *results,
                                              const figure_request *request, error_info *error) {
    bool has_run = false;
    bool has_timing = false;
    for (size_t i = 0; i < results->groups.count; i++) {
        const point_list *points = &results->groups.items[i].points;
        for (size_t j = 0; j < points->count; j++) {
            has_run = has_run || !is_skipped(points->items[j]);
            has_timing = has_timing || is_timed(points->items[j]);
        }
    }
    if (!has_timing) {
        error_set(error, "there is nothing to plot: %s",
                  has_run ? "no row was timed" : "every row was skipped");
        return EXIT_FAULTS;
    }
    const figure_kind kind =
        request->kind_mask ? (figure_kind)__builtin_ctz(request->kind_mask) : KIND_BARS;
    error_set(error, "no such figure can be drawn: it needs %s", figure_kinds[kind].requirement);
    return EXIT_BAD_INPUT;
}

static void warn_of_missing_kinds(const figure_list *figures, const figure_request *request) {
    unsigned missing = request->kind_mask;
    for (size_t i = 0; i < figures->count; i++) {
        missing &= ~(1U << figures->items[i].kind);
    }
    for (figure_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (missing >> kind & 1U) {
            log_message("no %s figure can be drawn: it needs %s", figure_kinds[kind].name,
                        figure_kinds[kind].requirement);
        }
    }
}

/* The value of -o, or else plots/STEM with the stems of several files joined. Files in different
 * directories may share that default, so there each may replace only its own figures. */
static output_directory choose_output_directory(const command_arguments *arguments) {
    memory_arena *arena = arguments->arena;
    const char *prefix = arena_format(arena, "%s/", get_canonical_path(arena, "."));
    string_list stems = {0};
    string_list sources = {0};
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *path = arguments->operands.items[i];
        string_list_add(arena, &stems, get_path_stem(arena, path));
        /* Relative where possible, so that the project's directory can move. A file name may be a
         * link to the latest run, so only its directory is resolved. */
        const char *source =
            arena_format(arena, "%s/", get_canonical_path(arena, get_path_directory(arena, path)));
        APPEND(arena, sources,
               source + (strncmp(source, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0));
    }
    const char *identity = join_strings(arena, &sources, "\n");
    const char *path = get_option_value(arguments, "output");
    const bool is_default = !path || !*path;
    return (output_directory){
        is_default ? arena_format(arena, "plots/%.200s", join_strings(arena, &stems, "+")) : path,
        hash_bytes(identity, strlen(identity)), is_default};
}

/* The scripts and their data are written even if gnuplot fails. */
static enum exit_code write_figures(const command_arguments *arguments, const output_policy *policy,
                                    const figure_list *figures, const string_list *formats,
                                    error_info *error) {
    memory_arena *arena = arguments->arena;
    const output_directory directory = choose_output_directory(arguments);
    output_file_list files = {0};
    output_file_list images = {0};
    string_list messages = {0};
    generate_scripts(arena, figures, formats->items[0], &files, &messages);
    const bool is_rendered =
        render_images(arena, figures, &files, formats, &images, &messages, error);
    log_messages(&messages);
    for (size_t i = 0; i < images.count; i++) {
        APPEND(arena, files, images.items[i]);
    }
    const output_status status = write_guarded_directory(&directory, &files, policy, error);
    for (size_t i = 0; status == OUTPUT_WRITTEN && i < images.count; i++) {
        printf("%s%s%s\n", directory.path, ends_with(directory.path, "/") ? "" : "/",
               images.items[i].name);
    }
    output_file_list_free(&files);
    if (status == OUTPUT_WRITTEN && !is_rendered) {
        error_set(error, "%s. The scripts and their data are in %s", error->message,
                  directory.path);
        return EXIT_FAULTS;
    }
    return get_output_exit_code(status);
}

static enum exit_code run_plot(const command_arguments *arguments, error_info *error) {
    figure_request request = {0};
    string_list formats = {0};
    grouped_results results;
    if (!parse_figure_request(arguments, &request, error) ||
        !parse_image_formats(arguments, &formats, error) ||
        !load_plot_results(arguments, &request, &results, error)) {
        return EXIT_BAD_INPUT;
    }
    size_t omitted_count = 0;
    const figure_list figures =
        select_figures(arguments->arena, &results, &request, MAX_FIGURES, &omitted_count);
    if (figures.count == 0) {
        return explain_missing_figures(&results, &request, error);
    }
    if (omitted_count == 0) {
        warn_of_missing_kinds(&figures, &request);
    } else {
        log_message("omitted %zu figures over the limit of %d; select rows with --only or --where",
                    omitted_count, MAX_FIGURES);
    }
    const output_policy policy = get_output_policy(arguments, &results);
    return write_figures(arguments, &policy, &figures, &formats, error);
}

static const command_option plot_options[] = {
    {"output", 'o', "DIR", "the output directory; the default is plots/NAME"},
    {"format", 'f', "FORMATS", "svg (the default), png or pdf"},
    {"kind", 'k', "KINDS",
     "lines, bars, profile, winners, scatter, roofline, scaling, distribution, heatmap, history"},
    {"metric", 'm', "METRICS",
     "time, speedup, bandwidth, bus-bandwidth, flops, peak, setup, min, p95"},
    {"x", 'x', "COLUMN", "the parameter, tunable or fact on the x axis"},
    {"y", 'y', "COLUMN", "a metric, or the parameter or tunable on the y axis of a map"},
    {"by", 0, "KEY", "what labels the runs of a history: a tag, commit, date or file"},
    {"threshold", 0, "PERCENT", "the smallest change that a history marks; the default is 5%"},
    {"scale", 0, "SCALE", "linear or log, for the metric's axis"},
    ROW_FILTER_OPTIONS,
    LABEL_OPTION,
    SERIES_OPTIONS,
    {"max-series", 0, "COUNT", "draw at most this many series, the best ones"},
    {"title", 0, "TEXT", "the title of every figure; \"\" for none"},
    {"width", 0, "INCHES", "the width of a figure; the default is 7"},
    {"height", 0, "INCHES", "its height; by default, what its contents need"},
    {"no-subtitle", 0, NULL, "omit the line with the device and the constant parameters"},
    {"no-footnote", 0, NULL, "omit the notes below a figure"},
    FORCE_OUTPUT_OPTION,
    {0}};

const command plot_command = {
    .name = "plot",
    .operands = "FILE.csv...",
    .min_operands = 1,
    .summary = "Draw figures from results, each with its gnuplot script and data.",
    .options = plot_options,
    .examples = "assay plot results/spmv.csv\n"
                "assay plot results/spmv.csv --metric speedup --where dtype=f64 --format pdf\n"
                "assay plot a100.csv h100.csv --where impl=cuda.auto -o plots/machines\n",
    .run = run_plot};
