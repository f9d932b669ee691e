#include "cli/result_options.h"

#include "analysis/legacy_identity.h"
#include "analysis/series.h"
#include "base/log.h"
#include "base/string_util.h"
#include "store/csv_reader.h"

static bool parse_filter(const command_arguments *arguments, const result_set *set,
                         result_filter *filter, error_info *error) {
    const string_list *expressions = get_option_values(arguments, "where");
    for (size_t i = 0; i < expressions->count; i++) {
        if (!result_filter_add_condition(arguments->arena, filter, set, expressions->items[i],
                                         error)) {
            return FAIL(error, "--where: %s", error->message);
        }
    }
    return result_filter_add_benchmarks(arguments->arena, filter, set,
                                        get_option_values(arguments, "only"), error);
}

result_set *read_results(const command_arguments *arguments, error_info *error) {
    const string_list *paths = &arguments->operands;
    const size_t label_count = get_option_values(arguments, "label")->count;
    result_set *set = arena_allocate(arguments->arena, 1, sizeof *set);
    if (!read_result_files(arguments->arena, paths, get_option_values(arguments, "ignore"), set,
                           error)) {
        return NULL;
    }
    log_messages(&set->warnings);
    if (label_count > set->files.count) {
        error_set(error, "there are more labels (%zu) than files (%zu)", label_count,
                  set->files.count);
        return NULL;
    }
    if (set->rows.count == 0) {
        error_set(error, "%s has a header but no rows", paths->items[0]);
        return NULL;
    }
    return set;
}

bool select_rows_and_failures(const command_arguments *arguments, const result_set *set,
                              result_row_list *rows, error_info *error) {
    result_filter filter = {0};
    const bool is_parsed = parse_filter(arguments, set, &filter, error);
    for (size_t i = 0; is_parsed && i < set->rows.count; i++) {
        result_row *row = set->rows.items[i];
        if (is_failure_status(row->status) || result_filter_accepts_row(&filter, row)) {
            APPEND(arguments->arena, *rows, row);
        }
    }
    return is_parsed;
}

bool group_selected_rows(const command_arguments *arguments, const result_set *set,
                         const char *x_column, grouped_results *results, error_info *error) {
    memory_arena *arena = arguments->arena;
    grouping_options options = {.file_labels = *get_option_values(arguments, "label"),
                                .x_column = x_column,
                                .baselines = get_option_items(arguments, "baseline"),
                                .order = get_option_items(arguments, "order"),
                                .renames = *get_option_values(arguments, "rename")};
    if (!parse_filter(arguments, set, &options.filter, error)) {
        return false;
    }
    group_results(arena, set, &options, results);
    if (!check_variant_patterns(arena, results, &options.baselines, error)) {
        return FAIL(error, "--baseline: %s", error->message);
    }
    if (!check_variant_patterns(arena, results, &options.order, error)) {
        return FAIL(error, "--order: %s", error->message);
    }
    if (!check_renames(arena, results, error)) {
        return FAIL(error, "--rename: %s", error->message);
    }
    log_messages(&results->warnings);
    return results->groups.count > 0 || FAIL(error, "no row meets all the conditions");
}

bool load_results(const command_arguments *arguments, bool is_comparison, grouped_results *results,
                  error_info *error) {
    result_set *set = read_results(arguments, error);
    if (set && is_comparison) {
        if (set->files.count != 2) {
            return FAIL(error, "expected two runs, each a file or its shards, got %zu",
                        set->files.count);
        }
        restore_default_threads(arguments->arena, set);
        match_unhashed_inputs(set);
    }
    return set && group_selected_rows(arguments, set, NULL, results, error);
}

bool load_samples(const command_arguments *arguments, grouped_results *results, error_info *error) {
    string_list warnings = {0};
    const bool is_read =
        read_sample_files(arguments->arena, results->set, &results->samples, &warnings, error);
    log_messages(&warnings);
    return is_read;
}

string_list get_option_items(const command_arguments *arguments, const char *name) {
    memory_arena *arena = arguments->arena;
    return split_string(arena, join_strings(arena, get_option_values(arguments, name), ","), ",");
}

output_policy get_output_policy(const command_arguments *arguments,
                                const grouped_results *results) {
    return (output_policy){results->set, get_option_value(arguments, "force") != NULL};
}
