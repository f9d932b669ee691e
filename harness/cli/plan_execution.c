#include "cli/plan_execution.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/number.h"
#include "base/redact.h"
#include "base/string_util.h"
#include "render/check_summary.h"
#include "render/progress.h"
#include "render/terminal_table.h"
#include "session/row_detail.h"

#include <errno.h>
#include <signal.h>

typedef struct run_display {
    run_kind kind;
    const search_execution *search; /* NULL unless it is a search. */
    progress_line progress;
    terminal_table table;
    int output_error; /* The errno of the first failed write to standard output, or 0. */
} run_display;

static void flush_output(run_display *display) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && display->output_error == 0) {
        display->output_error = errno;
    }
}

static void begin_case(void *data, const planned_benchmark *benchmark) {
    ((run_display *)data)->progress.benchmark = benchmark->section->name;
}

static void draw_progress(void *data) {
    run_display *display = data;
    if (!display->search) {
        progress_draw(&display->progress);
    } else if (is_progress_due(&display->progress)) {
        progress_draw_text(&display->progress, display->search->progress_text);
    }
}

static void draw_compile_progress(void *data, size_t finished_count, size_t total_count) {
    progress_line *progress = &((run_display *)data)->progress;
    if (((run_display *)data)->search) {
        draw_progress(data);
    } else if (finished_count == total_count) {
        progress_erase(progress);
    } else if (is_progress_due(progress)) {
        char text[64];
        (void)snprintf(text, sizeof text, "compiled %zu of %zu", finished_count, total_count);
        progress_draw_text(progress, text);
    }
}

/* A search lists its rejected candidates last, and may have thousands. */
static case_result omit_excess_failures(const case_result *result) {
    enum { MAX_SHOWN_FAILURES = 3 };
    case_result shown = *result;
    size_t end = shown.rows.count;
    while (end > 0 && is_failure_status(shown.rows.items[end - 1]->status)) {
        end--;
    }
    shown.rows.count =
        end + MAX_SHOWN_FAILURES < shown.rows.count ? end + MAX_SHOWN_FAILURES : shown.rows.count;
    return shown;
}

static void end_case(void *data, memory_arena *arena, const case_result *result) {
    run_display *display = data;
    progress_finish_case(&display->progress, result != NULL);
    if (!result) {
        return;
    }
    progress_erase(&display->progress);
    if (display->kind == RUN_CHECK) {
        print_failed_rows(arena, result);
    } else {
        const case_result shown = display->search ? omit_excess_failures(result) : *result;
        terminal_table_print_case(arena, &display->table, &shown);
    }
    if (display->kind != RUN_DRY) {
        flush_output(display);
    }
}

/* With `only_option`, the command's name and that option; with NULL, the whole command line. */
static const char *format_command(const command_arguments *arguments, const char *only_option) {
    string_buffer line = {0};
    const bool reproduces_search = only_option && arguments->command == &tune_command;
    string_buffer_printf(&line, "assay %s",
                         (reproduces_search ? &run_command : arguments->command)->name);
    for (size_t i = 0; !only_option && i < arguments->operands.count; i++) {
        string_buffer_printf(&line, " ");
        append_redacted_shell_word(&line, arguments->operands.items[i]);
    }
    for (const command_option *option = arguments->command->options; option->name; option++) {
        const string_list *values = get_option_values(arguments, option->name);
        const bool is_included = !only_option || strcmp(option->name, only_option) == 0;
        for (size_t i = 0; is_included && i < values->count; i++) {
            append_command_option(&line, option->name,
                                  option->value_name ? values->items[i] : NULL);
        }
    }
    return string_buffer_finish(&line, arguments->arena);
}

static output_mode get_output_mode(const command_arguments *arguments) {
    if (get_option_value(arguments, "resume")) {
        return OUTPUT_RESUME;
    }
    return get_option_value(arguments, "force") ? OUTPUT_REPLACE : OUTPUT_NEW;
}

static void log_cost(const job_cost *cost) {
    for (job_phase phase = 0; phase < PHASE_COUNT; phase++) {
        log_message("%9.4f s %s", cost->seconds[phase], get_phase_description(phase));
    }
    log_message("%9.1f MiB at most in a worker", cost->peak_bytes / 0x1p20);
    log_message("%9.1f MiB at most in the supervisor", get_peak_resident_bytes() / 0x1p20);
}

static void log_row_counts(memory_arena *arena, const run_summary *summary, double seconds,
                           const char *output_path) {
    string_list parts = {0};
    for (row_status status = ROW_OK; status <= ROW_SKIPPED; status++) {
        if (summary->row_counts[status] > 0 || status == ROW_OK) {
            APPEND(arena, parts,
                   arena_format(arena, "%zu %s", summary->row_counts[status],
                                get_row_status_name(status)));
        }
    }
    log_message("%s%s in %s%s%s", summary->row_counts[ROW_OK] ? "" : "no row has status ok: ",
                join_strings(arena, &parts, ", "), format_seconds(seconds).text,
                output_path ? "; results in " : "", output_path ? output_path : "");
}

static bool check_strict(memory_arena *arena, const run_summary *summary) {
    const skip_summary skips = list_always_skipped(arena, summary);
    print_skip_lines(&skips, "assay: --strict: never ran:", stderr);
    return skips.causes.count == 0;
}

static enum exit_code conclude_run(const command_arguments *arguments, const run_display *display,
                                   const run_outcome *outcome, const char *output_path) {
    if (get_option_value(arguments, "timings")) {
        log_cost(&outcome->cost);
    }
    log_row_counts(arguments->arena, &outcome->summary,
                   get_monotonic_time() - display->progress.start_time, output_path);
    const bool passes_strict =
        !get_option_value(arguments, "strict") || check_strict(arguments->arena, &outcome->summary);
    const bool has_failures = display->search && !get_option_value(arguments, "strict")
                                  ? outcome->summary.row_counts[ROW_OK] == 0
                                  : run_summary_has_failures(&outcome->summary);
    return passes_strict && !has_failures ? EXIT_OK : EXIT_FAULTS;
}

static void finish_display(memory_arena *arena, run_display *display, const run_outcome *outcome) {
    progress_erase(&display->progress);
    terminal_table_finish(&display->table);
    if (display->kind == RUN_CHECK && !outcome->is_refused) {
        print_check_summary(arena, &outcome->summary);
    }
    flush_output(display);
    if (display->output_error != 0 && display->output_error != EPIPE) {
        log_message("cannot write to standard output: %s", strerror(display->output_error));
    }
    log_messages(&outcome->warnings);
}

static enum exit_code execute_with_display(session *self, const command_arguments *arguments,
                                           run_kind kind, search_execution *search,
                                           const char *output_path, error_info *error) {
    run_display display = {
        .kind = kind, .search = search, .progress = progress_create(self->plan.case_count)};
    const run_sink sink = {begin_case, draw_progress, end_case, &display};
    run_options options = {.kind = kind,
                           .output_path = output_path,
                           .output_mode = get_output_mode(arguments),
                           .description.command_line = format_command(arguments, NULL),
                           .reproducing_command = format_command(arguments, "plugin"),
                           .writes_samples = get_option_value(arguments, "samples"),
                           .is_profiled = get_option_value(arguments, "profile"),
                           .strategy = search ? &search->strategy : NULL};
    if (!parse_tags(arguments->arena, get_option_values(arguments, "tag"),
                    &options.description.tags, error)) {
        return EXIT_BAD_INPUT;
    }
    if (output_path) {
        signal(SIGPIPE, SIG_IGN);
    }
    self->compiler.on_progress = draw_compile_progress;
    self->compiler.data = &display;
    run_outcome outcome;
    const bool is_complete = run_plan(arguments->arena, self, &options, &sink, &outcome, error);
    finish_display(arguments->arena, &display, &outcome);
    if (search) {
        search->is_complete = is_complete;
    }
    if (get_interrupt_signal() && kind == RUN_TIMED && output_path) {
        log_message("interrupted; the %s so far are kept, and -o %s --resume adds the rest",
                    search ? "candidates" : "rows", output_path);
    }
    enum exit_code code = outcome.is_refused ? EXIT_BAD_INPUT : EXIT_FAULTS;
    if (is_complete && kind == RUN_DRY) {
        log_message("dry run: %zu cases, %zu rows", self->plan.case_count, self->plan.row_count);
        code = EXIT_OK;
    } else if (is_complete) {
        code = conclude_run(arguments, &display, &outcome, output_path);
    }
    arena_free(&outcome.summary.arena);
    /* Without a results file, standard output is the only record of the run. */
    return code == EXIT_OK && !output_path && display.output_error != 0 ? EXIT_FAULTS : code;
}

enum exit_code execute_plan(session *self, const command_arguments *arguments, run_kind kind,
                            const char *output_path, error_info *error) {
    return execute_with_display(self, arguments, kind, NULL, output_path, error);
}

enum exit_code execute_search(session *self, const command_arguments *arguments,
                              search_execution *search, const char *output_path,
                              error_info *error) {
    return execute_with_display(self, arguments, RUN_TIMED, search, output_path, error);
}

bool prepare_timed_run(session *self, const command_arguments *arguments, plan_options options,
                       const char **output_path, error_info *error) {
    const char *path = get_option_value(arguments, "output");
    if (get_option_value(arguments, "resume") && (!path || get_option_value(arguments, "force"))) {
        return FAIL(error,
                    "--resume needs -o with the file to complete, and does not go with --force");
    }
    const char *shard = get_option_value(arguments, "shard");
    if (shard && !parse_shard(shard, &options.shard, error)) {
        return FAIL(error, "--shard: %s", error->message);
    }
    if (!read_session_configs(self, arguments, &arguments->operands, error) ||
        !load_session_plugins(self, arguments, error) ||
        !build_session_plan(self, arguments, options, error)) {
        return false;
    }
    path = path ? path
                : choose_default_output_path(arguments->arena, arguments->operands.items[0],
                                             options.shard);
    *output_path = self->plan.row_count > 0 ? path : NULL;
    return true;
}
