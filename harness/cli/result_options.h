/* The options that plot, report and compare share. */
#ifndef CLI_RESULT_OPTIONS_H
#define CLI_RESULT_OPTIONS_H

#include "analysis/grouping.h"
#include "cli/command.h"
#include "render/output_guard.h"

#define ROW_FILTER_OPTIONS                                               \
    {"only", 0, "BENCHMARK", "select this benchmark; may be repeated"},  \
        {"where", 'w', "COLUMN=VALUES",                                  \
         "select rows with one of these values or globs; != excludes"},  \
    {                                                                    \
        "ignore", 0, "COLUMN", "do not treat this column as a parameter" \
    }

#define LABEL_OPTION \
    { "label", 'l', "NAME", "the label of each file, in order" }
#define SERIES_OPTIONS                                                                      \
    {"baseline", 0, "IMPLS", "recompute speed-ups over the fastest match of these globs"},  \
        {"order", 0, "IMPLS", "globs for the series that come first, in this order"}, {     \
        "rename", 0, "IMPL=NAME", "show an implementation under this name; may be repeated" \
    }
#define FORCE_OUTPUT_OPTION \
    { "force", 0, NULL, "replace files that were edited or that assay did not write" }

/* Reads the command's operands, groups the rows that its options select, and logs any warnings.
 * With `is_comparison`, the two files' rows are prepared for pairing. */
bool load_results(const command_arguments *arguments, bool is_comparison, grouped_results *results,
                  error_info *error);

/* The two steps of load_results. The first returns NULL on failure. `x_column`, unless NULL,
 * becomes the first parameter of every benchmark. */
result_set *read_results(const command_arguments *arguments, error_info *error);
bool group_selected_rows(const command_arguments *arguments, const result_set *set,
                         const char *x_column, grouped_results *results, error_info *error);

/* Reads the samples beside the results, if there are any. */
bool load_samples(const command_arguments *arguments, grouped_results *results, error_info *error);

/* Appends the rows that the options select, and every failed row, so that no filter hides a fault.
 */
bool select_rows_and_failures(const command_arguments *arguments, const result_set *set,
                              result_row_list *rows, error_info *error);

/* The comma-separated items of all values of the option `name`. */
string_list get_option_items(const command_arguments *arguments, const char *name);

output_policy get_output_policy(const command_arguments *arguments, const grouped_results *results);

static inline enum exit_code get_output_exit_code(output_status status) {
    return status == OUTPUT_WRITTEN   ? EXIT_OK
           : status == OUTPUT_REFUSED ? EXIT_BAD_INPUT
                                      : EXIT_FAULTS;
}

#endif
