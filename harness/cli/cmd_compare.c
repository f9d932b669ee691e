/* assay compare */
#include "base/log.h"
#include "base/number.h"
#include "cli/result_options.h"
#include "render/comparison_table.h"

static bool parse_options(const command_arguments *arguments, comparison_options *options,
                          error_info *error) {
    options->is_relative = get_option_value(arguments, "relative") != NULL;
    options->allowed_differences = get_option_items(arguments, "allow-different");
    const char *threshold = get_option_value(arguments, "threshold");
    if (!parse_percentage(threshold ? threshold : "5%", &options->threshold, error)) {
        return FAIL(error, "--threshold: %s", error->message);
    }
    return options->threshold >= 0 || FAIL(error, "--threshold must not be negative");
}

static bool has_slower_baseline(const run_comparison *comparison) {
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const row_comparison *pair = &comparison->rows.items[i];
        if (pair->verdict == VERDICT_SLOWER && result_row_is_baseline(pair->new_point->row)) {
            return true;
        }
    }
    return false;
}

static void log_notes(const run_comparison *comparison, const comparison_options *options) {
    for (size_t i = 0; i < comparison->device_changes.keys.count; i++) {
        log_message("the devices differ: %s", comparison->device_changes.keys.items[i]);
    }
    if (comparison->ratios.count == 0) {
        log_message("no row was compared: none has a %s in both files",
                    options->is_relative ? "speed-up over another row" : "time");
    } else if (comparison->verdict_counts[VERDICT_INCONCLUSIVE] > 0) {
        log_message("to resolve inconclusive rows, repeat both runs with a larger max_time on an "
                    "idle machine");
    }
    if (!options->is_relative && has_slower_baseline(comparison)) {
        log_message("a baseline is slower; if its code is unchanged, --relative cancels the "
                    "machine's drift");
    }
}

static enum exit_code get_exit_code(const run_comparison *comparison) {
    const size_t *counts = comparison->verdict_counts;
    if (counts[VERDICT_MISSING] + counts[VERDICT_NO_LONGER_OK] + counts[VERDICT_FAILED] > 0 ||
        comparison->ratios.count == 0) {
        return EXIT_FAULTS;
    }
    if (counts[VERDICT_SLOWER] > 0) {
        return EXIT_SLOWER;
    }
    return counts[VERDICT_INCONCLUSIVE] > 0 ? EXIT_INCONCLUSIVE : EXIT_OK;
}

static enum exit_code run_compare(const command_arguments *arguments, error_info *error) {
    comparison_options options = {0};
    grouped_results results;
    if (!parse_options(arguments, &options, error) ||
        !load_results(arguments, true, &results, error)) {
        return EXIT_BAD_INPUT;
    }
    if (results.set->files.items[0]->row_count == 0) {
        error_set(error, "%s has a header but no rows", arguments->operands.items[0]);
        return EXIT_BAD_INPUT;
    }
    run_comparison comparison;
    if (!compare_runs(arguments->arena, &results, &options, &comparison, error)) {
        error_set(error, "%s; pass --allow-different COLUMN to compare them anyway",
                  error->message);
        return EXIT_BAD_INPUT;
    }
    print_comparison(stdout, &comparison, &options, get_option_value(arguments, "changes") != NULL);
    fflush(stdout);
    log_notes(&comparison, &options);
    return get_exit_code(&comparison);
}

static const command_option compare_options[] = {
    {"threshold", 't', "PERCENT", "the smallest change that counts; the default is 5%"},
    {"relative", 0, NULL, "compare speed-ups over each run's baseline, which cancels drift"},
    {"allow-different", 0, "COLUMN", "compare rows that differ in this input, threads or seed"},
    {"changes", 0, NULL, "list only the rows that changed"},
    ROW_FILTER_OPTIONS,
    {0}};

const command compare_command = {
    .name = "compare",
    .operands = "OLD.csv NEW.csv",
    .min_operands = 2,
    .summary =
        "Compare two runs: exit 1 if a row failed or is lost, 3 if slower, 4 if inconclusive.",
    .options = compare_options,
    .examples =
        "assay compare main.csv branch.csv\n"
        "assay compare main.csv branch.csv --relative\n"
        "assay compare main.csv branch.csv --threshold 2% --where 'impl=cuda.*' --changes\n",
    .run = run_compare};
