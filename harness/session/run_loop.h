/* Takes a plan case by case to the workers, and the rows to the results file and a sink. */
#ifndef SESSION_RUN_LOOP_H
#define SESSION_RUN_LOOP_H

#include "session/case_result.h"
#include "session/output_guard.h"
#include "session/run_metadata.h"
#include "session/run_output.h"
#include "session/run_summary.h"

typedef enum run_kind { RUN_DRY, RUN_CHECK, RUN_TIMED } run_kind;

/* Whoever displays a run. Each callback receives `data`. */
typedef struct run_sink {
    void (*begin_case)(void *data, const planned_benchmark *benchmark);
    void (*idle)(void *data); /* Called several times a second while a case runs. */
    /* `result` is NULL if the case's rows were all stored already, and pending in a dry run. It
     * lives in `arena`, which is freed after the call. */
    void (*end_case)(void *data, memory_arena *arena, const case_result *result);
    void *data;
} run_sink;

typedef struct run_state {
    run_kind kind;
    bool is_profiled;
    const run_sink *sink;
    dispatcher dispatcher;
    row_context context;
    run_output output; /* Its path is NULL if the rows are not stored. */
    run_summary *summary;
    ptrdiff_t default_baseline; /* Of the current benchmark. */
} run_state;

/* Replaces the loop over every case and variant. Each callback receives `data`. */
typedef struct run_strategy {
    bool (*prepare)(void *data, run_state *run,
                    error_info *error); /* Before the output is opened. */
    bool (*run_benchmark)(void *data, run_state *run, const planned_benchmark *benchmark,
                          error_info *error);
    void *data;
} run_strategy;

/* For a strategy. Fills the rows of `result`, and `record`. Returns false after an interrupt. */
bool measure_case(run_state *run, memory_arena *arena, case_result *result, case_record *record);

/* For a strategy. Writes `rows`, which are among those of `result`, and displays the case. */
bool store_case(run_state *run, memory_arena *arena, const case_result *result,
                const result_row_list *rows, error_info *error);

typedef struct run_options {
    run_kind kind;
    const char *output_path; /* NULL if the rows are not stored. */
    output_mode output_mode;
    run_description description;
    const char *reproducing_command; /* See row_context.command. */
    bool writes_samples;
    bool is_profiled;
    const run_strategy *strategy; /* May be NULL. */
} run_options;

typedef struct run_outcome {
    run_summary summary; /* Includes the rows that were stored already. */
    job_cost cost;
    bool is_refused; /* The output path could not be used, or the stored rows must not be mixed with
                        new ones. */
    string_list warnings;
} run_outcome;

/* Returns false after an error or an interrupt signal. Free outcome->summary in either case. */
bool run_plan(memory_arena *arena, session *self, const run_options *options, const run_sink *sink,
              run_outcome *outcome, error_info *error);

#endif
