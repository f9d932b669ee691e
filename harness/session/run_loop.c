#include "session/run_loop.h"

#include "base/interrupt.h"
#include "session/case_profile.h"
#include "session/resume_plan.h"
#include "session/source_plugins.h"

static void keep_warnings(run_output *output, const string_list *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        memory_arena scratch = {0};
        const char *line = arena_format(&scratch, "--profile: %s", warnings->items[i]);
        if (string_list_find(&output->warnings, line) < 0) {
            APPEND(output->arena, output->warnings, arena_copy_string(output->arena, line));
        }
        arena_free(&scratch);
    }
}

bool measure_case(run_state *run, memory_arena *arena, case_result *result, case_record *record) {
    *record = create_case_record(arena, result->benchmark, result->values);
    if (!dispatch_case(&run->dispatcher, record, arena) ||
        (run->is_profiled && !profile_case(&run->dispatcher, record, arena))) {
        return false;
    }
    for (size_t i = 0; i < result->rows.count; i++) {
        keep_warnings(&run->output, &record->attachments[i].warnings);
    }
    case_result_complete(arena, &run->context, result, record, &run->default_baseline);
    return true;
}

bool store_case(run_state *run, memory_arena *arena, const case_result *result,
                const result_row_list *rows, error_info *error) {
    if (run->output.path && !run_output_append(&run->output, rows, error)) {
        return false;
    }
    for (size_t i = 0; i < rows->count; i++) {
        run_summary_add_row(run->summary, rows->items[i]);
    }
    run->sink->end_case(run->sink->data, arena, result);
    return true;
}

/* A case with any row missing runs whole, so that the new rows have a baseline measured with them.
 */
static bool run_case(run_state *run, memory_arena *arena, case_result *result, error_info *error) {
    result_row_list missing = {0};
    run->sink->begin_case(run->sink->data, result->benchmark);
    for (size_t i = 0; i < result->rows.count; i++) {
        const result_row *stored = resume_find_row(&run->output.stored, result->rows.items[i]);
        if (stored) {
            run_summary_add_row(run->summary, stored);
        } else {
            APPEND(arena, missing, result->rows.items[i]);
        }
    }
    if (missing.count == 0 || run->kind == RUN_DRY) {
        run->sink->end_case(run->sink->data, arena, missing.count > 0 ? result : NULL);
        return true;
    }
    case_record record;
    return measure_case(run, arena, result, &record) &&
           store_case(run, arena, result, &missing, error);
}

static bool run_benchmark(run_state *run, const planned_benchmark *benchmark, error_info *error) {
    run->default_baseline = find_stored_baseline(&run->output.stored, &run->context, benchmark);
    bool is_running = true;
    for (size_t case_index = 0; is_running && case_index < benchmark->index_count; case_index++) {
        memory_arena arena = {0};
        case_result result;
        if (case_result_create(&arena, &run->context, benchmark, case_index, &result)) {
            is_running = run_case(run, &arena, &result, error) && !get_interrupt_signal();
        }
        arena_free(&arena);
    }
    return is_running;
}

/* Everything is compiled before anything is measured. */
static bool run_benchmarks(run_state *run, const run_strategy *strategy, error_info *error) {
    session *self = run->output.session;
    const benchmark_plan *plan = &self->plan;
    bool is_running = true;
    for (size_t i = 0;
         is_running && !strategy && run->kind != RUN_DRY && i < plan->benchmarks.count; i++) {
        is_running =
            compile_variants(run->output.arena, self, plan->benchmarks.items[i].variants, error);
    }
    for (size_t i = 0; is_running && i < plan->benchmarks.count; i++) {
        const planned_benchmark *benchmark = &plan->benchmarks.items[i];
        is_running = strategy ? strategy->run_benchmark(strategy->data, run, benchmark, error)
                              : run_benchmark(run, benchmark, error);
    }
    return is_running;
}

bool run_plan(memory_arena *arena, session *self, const run_options *options, const run_sink *sink,
              run_outcome *outcome, error_info *error) {
    content_hash_cache hashes = {0};
    const char *path = options->output_path;
    *outcome = (run_outcome){0};
    run_state run = {.kind = options->kind,
                     .is_profiled = options->is_profiled,
                     .sink = sink,
                     .dispatcher = {.pool = &self->workers,
                                    .catalog = &self->catalog,
                                    .timed = options->kind == RUN_TIMED,
                                    .ceilings = arena_allocate(arena, self->catalog.devices.count,
                                                               sizeof(device_ceilings)),
                                    .on_idle = sink->idle,
                                    .data = sink->data},
                     .context = {create_result_layout(arena, &self->plan, options->is_profiled),
                                 path ? &hashes : NULL, options->reproducing_command},
                     .output = {arena, self, &run.context, path, options->output_mode,
                                .is_requested = {[COMPANION_SAMPLES] = options->writes_samples}},
                     .summary = &outcome->summary};
    run.output.is_requested[COMPANION_KERNELS] =
        result_file_has_column(&run.context.layout, "kernel_us") && options->is_profiled;
    const run_strategy *strategy = options->strategy;
    if (strategy && !strategy->prepare(strategy->data, &run, error)) {
        outcome->is_refused = true;
        arena_free(&hashes.arena);
        return false;
    }
    outcome->is_refused = path && !run_output_open(&run.output, &options->description, error);
    run.dispatcher.keeps_samples = run.output.companions[COMPANION_SAMPLES].path != NULL;
    const bool is_running = !outcome->is_refused && run_benchmarks(&run, strategy, error);
    outcome->summary.is_complete = is_running;
    outcome->is_refused = outcome->is_refused || run.output.is_refused;
    const bool is_closed = !path || run_output_close(&run.output, &outcome->summary, error);
    outcome->cost = run.dispatcher.cost;
    outcome->warnings = run.output.warnings;
    arena_free(&hashes.arena);
    return is_running && is_closed;
}
