#include "base/files.h"
#include "cli/session_command.h"
#include "render/plugin_scaffold.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* `directory` must not exist, so no file is overwritten. On failure it is removed again. */
static bool write_scaffold(memory_arena *arena, const char *directory, const scaffold_file *files,
                           error_info *error) {
    if (mkdir(directory, 0777) != 0) {
        return FAIL(error, "cannot create the directory %s: %s", directory, strerror(errno));
    }
    for (size_t i = 0; i < SCAFFOLD_FILE_COUNT; i++) {
        string_buffer contents = {0};
        string_buffer_printf(&contents, "%s", files[i].contents);
        const bool is_written =
            write_file(resolve_path(arena, directory, files[i].name), &contents, error);
        string_buffer_free(&contents);
        if (!is_written) {
            while (i-- > 0) {
                unlink(resolve_path(arena, directory, files[i].name));
            }
            rmdir(directory);
            return false;
        }
    }
    return true;
}

static bool create_plugin(const command_arguments *arguments, const plugin_catalog *catalog,
                          error_info *error) {
    const char *name = arguments->operands.items[0];
    const scaffold_request request = {name, get_option_value(arguments, "op"),
                                      get_option_value(arguments, "backend")};
    scaffold_file files[SCAFFOLD_FILE_COUNT];
    if (!request.operation_name == !get_option_value(arguments, "new-op")) {
        return FAIL(
            error, "new needs either --op with an operation ('assay list' shows them) or --new-op");
    }
    if (!generate_plugin_scaffold(arguments->arena, catalog, &request, files, error) ||
        !write_scaffold(arguments->arena, name, files, error)) {
        return false;
    }
    printf("Wrote %s/%s, its Makefile and %s. Next:\n\n"
           "  cd %s\n"
           "  make check    # verify it on the edge cases\n"
           "  make run      # benchmark every implementation of the operation\n",
           name, files[SCAFFOLD_SOURCE].name, files[SCAFFOLD_CONFIG].name, name);
    return true;
}

static enum exit_code create_in_session(session *self, const command_arguments *arguments,
                                        error_info *error) {
    return load_session_plugins(self, arguments, error) &&
                   create_plugin(arguments, &self->catalog, error)
               ? EXIT_OK
               : EXIT_BAD_INPUT;
}

static enum exit_code execute_new(const command_arguments *arguments, error_info *error) {
    return run_with_session(arguments, create_in_session, error);
}

const command new_command = {
    .name = "new",
    .operands = "NAME (--op OP | --new-op)",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a working plugin, its Makefile and a config into the new directory ./NAME.",
    .options =
        (const command_option[]){
            {"op", 0, "OP", "the operation to implement"},
            {"new-op", 0, NULL, "write a whole operation called NAME, with a first implementation"},
            {"backend", 0, "host|cuda|mpi", "by default host, or mpi for a collective"},
            PLUGIN_OPTION,
            {0}},
    .examples = "assay new mine --op spmv --backend cuda\n"
                "assay new softmax --new-op\n"
                "assay new ring --op allgather\n"
                "assay new faster --op axpy --plugin axpy.so\n",
    .run = execute_new};
