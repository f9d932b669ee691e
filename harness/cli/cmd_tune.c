/* assay tune */
#include "base/clock.h"
#include "base/log.h"
#include "base/number.h"
#include "cli/plan_execution.h"
#include "render/settings_table.h"
#include "store/csv_reader.h"
#include "tuning/tuner.h"

#include <math.h>
#include <unistd.h>

/* Between progress lines where standard error is not a terminal. */
static const double log_interval_seconds = 10;

typedef struct tuning_display {
    char text[160];
    double last_log_time;
} tuning_display;

static void show_status(void *data, const tuning_status *status) {
    tuning_display *display = data;
    memory_arena scratch = {0};
    const char *line = arena_format(&scratch, "[%s] %s: tried %zu of %zu, rejected %zu",
                                    status->benchmark, status->implementation, status->tried_count,
                                    status->allowed_count, status->rejected_count);
    const bool is_terminal = isatty(STDERR_FILENO);
    if (status->stop_reason && status->allowed_count > 1) {
        fputs(is_terminal ? "\r\033[K" : "", stderr);
        log_message("%s; %s", line, status->stop_reason);
    } else if (status->stage == STAGE_FINALS) {
        line = arena_format(&scratch, "[%s] measuring the finalists", status->benchmark);
    } else if (isfinite(status->best_seconds)) {
        line =
            arena_format(&scratch, "%s, best %s", line, format_seconds(status->best_seconds).text);
    }
    (void)snprintf(display->text, sizeof display->text, "%s", line);
    if (!is_terminal && !status->stop_reason &&
        get_monotonic_time() - display->last_log_time >= log_interval_seconds) {
        log_message("%s", line);
        display->last_log_time = get_monotonic_time();
    }
    arena_free(&scratch);
}

static void print_spaces(const benchmark_plan *plan) {
    for (size_t b = 0; b < plan->benchmarks.count; b++) {
        const planned_benchmark *benchmark = &plan->benchmarks.items[b];
        for (size_t s = 0; s < benchmark->spaces.count; s++) {
            const variant_space *space = &benchmark->spaces.items[s];
            size_t allowed_count = 0;
            for (size_t combination = 0; combination < space->combination_count; combination++) {
                allowed_count += is_combination_allowed(space, combination, NULL);
            }
            printf("[%s] %s: %zu of %zu combinations, %zu cases\n", benchmark->section->name,
                   space->implementation->name, allowed_count, space->combination_count,
                   benchmark->case_count);
        }
    }
}

/* From the stored results, so that they are the choices that `assay export` makes. Returns false
 * if an implementation that ran has no choice. */
static bool print_choices(memory_arena *arena, const char *path, error_info *error) {
    result_set set = {0};
    if (!read_result_files(arena, &(string_list){&path, 1}, NULL, &set, error)) {
        return false;
    }
    const setting_choice_list choices = choose_settings(arena, &set.rows);
    bool is_complete = true;
    for (size_t i = 0; i < choices.count; i++) {
        const setting_choice *choice = &choices.items[i];
        if (choice->cases.count > 0 || choice->first_row->status != ROW_SKIPPED) {
            print_setting_choice(arena, choice);
            is_complete = is_complete && choice->cases.count > 0;
        }
    }
    return is_complete;
}

static bool read_deadline(const command_arguments *arguments, double *deadline, error_info *error) {
    const char *budget = get_option_value(arguments, "budget");
    double seconds = INFINITY;
    const bool is_valid = !budget || (parse_seconds(budget, &seconds, error) &&
                                      (seconds > 0 || FAIL(error, "must be above zero")));
    *deadline = get_monotonic_time() + seconds;
    return is_valid || FAIL(error, "--budget: %s", error->message);
}

static enum exit_code tune_configs(session *self, const command_arguments *arguments,
                                   error_info *error) {
    tuning_display display = {.last_log_time = get_monotonic_time()};
    plan_tuner tuner = {.is_exhaustive = get_option_value(arguments, "exhaustive"),
                        .on_status = show_status,
                        .data = &display};
    const char *path = NULL;
    self->compiles_ahead = !get_option_value(arguments, "dry-run");
    if (!read_deadline(arguments, &tuner.deadline, error) ||
        !prepare_timed_run(self, arguments, (plan_options){.is_search = true}, &path, error)) {
        return EXIT_BAD_INPUT;
    }
    if (get_option_value(arguments, "dry-run")) {
        print_spaces(&self->plan);
        return EXIT_OK;
    }
    if (!path) {
        return execute_plan(self, arguments, RUN_TIMED, NULL, error);
    }
    search_execution search = {create_tuning_strategy(&tuner), display.text};
    const enum exit_code code = execute_search(self, arguments, &search, path, error);
    journal_close(&tuner.journal);
    return !search.is_complete || print_choices(arguments->arena, path, error) ? code : EXIT_FAULTS;
}

static enum exit_code execute_tune(const command_arguments *arguments, error_info *error) {
    return run_with_session(arguments, tune_configs, error);
}

const command tune_command = {
    .name = "tune",
    .operands = "CONFIG...",
    .min_operands = 1,
    .summary = "Search a config's tunables and defines for the fastest verified settings.",
    .options =
        (const command_option[]){
            {"budget", 0, "TIME", "end within this time, such as 90s or 10min"},
            {"exhaustive", 0, NULL, "do not stop when the search converges"},
            TIMED_RUN_OPTIONS,
            {0}},
    .examples = "assay tune gemm.ini -o tuned.csv --budget 2min\n"
                "assay tune gemm.ini -o tuned.csv --resume --exhaustive\n",
    .run = execute_tune};
