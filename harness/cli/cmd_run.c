#include "cli/plan_execution.h"

static enum exit_code run_configs(session *self, const command_arguments *arguments,
                                  error_info *error) {
    const char *path = NULL;
    if (!prepare_timed_run(self, arguments, (plan_options){0}, &path, error)) {
        return EXIT_BAD_INPUT;
    }
    if (get_option_value(arguments, "dry-run")) {
        return execute_plan(self, arguments, RUN_DRY, NULL, error);
    }
    return execute_plan(self, arguments, RUN_TIMED, path, error);
}

static enum exit_code execute_run(const command_arguments *arguments, error_info *error) {
    return run_with_session(arguments, run_configs, error);
}

const command run_command = {
    .name = "run",
    .operands = "CONFIG...",
    .min_operands = 1,
    .summary = "Verify and time the benchmarks of INI configs, and write a CSV.",
    .options = (const command_option[]){TIMED_RUN_OPTIONS, {0}},
    .examples = "assay run configs/demo.ini\n"
                "assay run spmv.ini --only large --set dtype=f32 -o large.csv\n"
                "assay run mine.ini --plugin old=old/mine.so --plugin new=mine.so\n"
                "gdb --args assay run mine.ini --in-process\n",
    .run = execute_run};
