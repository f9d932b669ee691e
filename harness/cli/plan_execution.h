/* What `run`, `tune` and `check` share: executing a plan with its display, summary and exit code.
 */
#ifndef CLI_PLAN_EXECUTION_H
#define CLI_PLAN_EXECUTION_H

#include "cli/session_command.h"
#include "session/run_loop.h"

#define FORCE_OPTION \
    { "force", 0, NULL, "replace the results file if it exists" }
#define SAMPLES_OPTION \
    { "samples", 0, NULL, "write every sample to FILE.samples.csv" }
#define PROFILE_OPTION \
    { "profile", 0, NULL, "after timing, collect kernel times and hardware counters" }
#define TAG_OPTION \
    { "tag", 0, "KEY=VALUE", "record a label in the meta file" }
#define STRICT_OPTION \
    { "strict", 0, NULL, "exit 1 if an implementation was skipped in every case" }
#define TIMINGS_OPTION \
    { "timings", 0, NULL, "print the time in each phase, and the peak memory" }

#define TIMED_RUN_OPTIONS                                                                     \
    {"output", 'o', "FILE.csv", "the results; by default results/CONFIG-DATE-TIME.csv"},      \
        FORCE_OPTION, {"resume", 0, NULL, "continue the run that wrote the results file"},    \
        SAMPLES_OPTION, PROFILE_OPTION, TAG_OPTION, ONLY_OPTION,                              \
        {"shard", 0, "I/N", "run every Nth case, from the Ith"}, SET_OPTION, PLUGIN_OPTION,   \
        {"dry-run", 0, NULL, "check the configs and show what would run"}, IN_PROCESS_OPTION, \
        STRICT_OPTION, TIMINGS_OPTION

/* Applies TIMED_RUN_OPTIONS up to a plan. `*output_path` is NULL if the plan has no rows. */
bool prepare_timed_run(session *self, const command_arguments *arguments, plan_options options,
                       const char **output_path, error_info *error);

/* `output_path` is the results file, or NULL for none. */
enum exit_code execute_plan(session *self, const command_arguments *arguments, run_kind kind,
                            const char *output_path, error_info *error);

typedef struct search_execution {
    run_strategy strategy;
    const char *progress_text; /* The strategy keeps it up to date. */
    bool is_complete;          /* Set by execute_search. */
} search_execution;

/* execute_plan for a search, in which failed candidates are no fault unless --strict is given. */
enum exit_code execute_search(session *self, const command_arguments *arguments,
                              search_execution *search, const char *output_path, error_info *error);

#endif
