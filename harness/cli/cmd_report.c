/* assay report */
#include "base/log.h"
#include "cli/result_options.h"
#include "render/report/report.h"

static enum exit_code run_report(const command_arguments *arguments, error_info *error) {
    const char *path = get_option_value(arguments, "output");
    grouped_results results;
    report_writer writer = {arguments->arena, &results,
                            path ? find_document_format(arguments->arena, path) : NULL};
    if (!writer.format) {
        error_set(error, "report needs -o with a file name that ends in .html, .md or .tex");
        return EXIT_BAD_INPUT;
    }
    if (!load_results(arguments, false, &results, error) ||
        !parse_table_columns(arguments->arena, results.set, get_option_items(arguments, "columns"),
                             &writer.columns, error) ||
        (writer.format->is_interactive && !load_samples(arguments, &results, error))) {
        return EXIT_BAD_INPUT;
    }
    const bool is_complete = build_report(&writer, get_option_value(arguments, "title"), error);
    log_messages(&writer.warnings);
    const output_policy policy = get_output_policy(arguments, &results);
    const output_status status =
        write_guarded_file(path, &writer.output, writer.format->comment, &policy, error);
    string_buffer_free(&writer.output);
    if (status != OUTPUT_WRITTEN) {
        return get_output_exit_code(status);
    }
    log_message("wrote %s", path);
    return is_complete ? EXIT_OK : EXIT_FAULTS;
}

static const command_option report_options[] = {
    {"output", 'o', "FILE", "the report; its extension (.html, .md or .tex) selects the format"},
    ROW_FILTER_OPTIONS,
    LABEL_OPTION,
    SERIES_OPTIONS,
    {"columns", 'c', "COLUMNS",
     "what the tables show: metrics, facts or other columns, and 'intervals'"},
    {"title", 0, "TEXT", "the report's title"},
    FORCE_OUTPUT_OPTION,
    {0}};

const command report_command = {
    .name = "report",
    .operands = "FILE.csv... -o FILE",
    .min_operands = 1,
    .summary = "Write a report on results: one HTML file, or Markdown or LaTeX tables.",
    .options = report_options,
    .examples = "assay report results/spmv.csv -o spmv.html\n"
                "assay report results/spmv.csv --only large --where dtype=f64 -o tables.tex\n",
    .run = run_report};
