#include "cli/plan_execution.h"

#include "base/files.h"

static bool add_edge_cases(session *self, const command_arguments *arguments,
                           const assay_operation *operation, error_info *error) {
    const char *checks = operation->checks ? operation->checks : "[presets]";
    const char *path = arena_format(arguments->arena, "checks of %s", operation->name);
    ini_file file;
    return ini_file_parse(arguments->arena, path, checks, &file, error) &&
           config_add_file(arguments->arena, &self->configs, &file, operation->name, error);
}

static bool add_operations(session *self, const command_arguments *arguments,
                           const string_list *names, error_info *error) {
    bool is_added = true;
    for (size_t i = 0; is_added && i < names->count; i++) {
        const catalog_entry *entry =
            catalog_find_operation(arguments->arena, &self->catalog, names->items[i], error);
        is_added = entry && add_edge_cases(self, arguments, entry->descriptor, error);
    }
    for (size_t i = 0;
         is_added && arguments->operands.count == 0 && i < self->catalog.operations.count; i++) {
        is_added =
            add_edge_cases(self, arguments, self->catalog.operations.items[i].descriptor, error);
    }
    return is_added;
}

static enum exit_code check_implementations(session *self, const command_arguments *arguments,
                                            error_info *error) {
    self->workers.options.untimed = true;
    string_list paths = {0};
    string_list operations = {0};
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *operand = arguments->operands.items[i];
        const bool is_path = strpbrk(operand, "./") || is_file(operand);
        string_list_add(arguments->arena, is_path ? &paths : &operations, operand);
    }
    const plan_options options = {.is_check = true,
                                  .only_named_plugins = arguments->operands.count == 0 &&
                                                        get_option_value(arguments, "plugin")};
    if (!read_session_configs(self, arguments, &paths, error) ||
        !load_session_plugins(self, arguments, error) ||
        !add_operations(self, arguments, &operations, error) ||
        !build_session_plan(self, arguments, options, error)) {
        return EXIT_BAD_INPUT;
    }
    return execute_plan(self, arguments, RUN_CHECK, get_option_value(arguments, "output"), error);
}

static enum exit_code execute_check(const command_arguments *arguments, error_info *error) {
    return run_with_session(arguments, check_implementations, error);
}

const command check_command = {
    .name = "check",
    .operands = "[OP | CONFIG]...",
    .summary =
        "Verify implementations on an operation's edge cases, or a config's, without timing.",
    .options =
        (const command_option[]){{"output", 'o', "FILE.csv", "also write a row for each verdict"},
                                 FORCE_OPTION,
                                 ONLY_OPTION,
                                 SET_OPTION,
                                 PLUGIN_OPTION,
                                 IN_PROCESS_OPTION,
                                 STRICT_OPTION,
                                 TIMINGS_OPTION,
                                 {0}},
    .examples = "assay check                      # everything\n"
                "assay check --plugin mine.so     # everything in that plugin\n"
                "assay check allgather --set 'impl=p2p.*' --set ranks=6\n"
                "compute-sanitizer assay check spmv --set impl=cuda.auto --in-process\n",
    .run = execute_check};
