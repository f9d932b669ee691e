#include "cli/session_command.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/log.h"

#include <fcntl.h>
#include <unistd.h>

bool read_session_configs(session *self, const command_arguments *arguments,
                          const string_list *paths, error_info *error) {
    return session_read_configs(arguments->arena, self, get_option_values(arguments, "set"), paths,
                                error);
}

bool load_session_plugins(session *self, const command_arguments *arguments, error_info *error) {
    const bool is_loaded =
        session_load_catalog(arguments->arena, self, get_option_values(arguments, "plugin"), error);
    if (is_loaded) {
        log_messages(&self->catalog.warnings);
    }
    return is_loaded;
}

bool build_session_plan(session *self, const command_arguments *arguments, plan_options options,
                        error_info *error) {
    const bool is_built = session_build_plan(arguments->arena, self,
                                             get_option_values(arguments, "only"), options, error);
    log_messages(&self->plan.warnings);
    return is_built;
}

static void print_worker_output(void *data, const char *bytes, size_t count) {
    (void)data;
    write_all(STDERR_FILENO, bytes, count);
}

/* A closed standard descriptor would be reused for the results file or a worker's socket. */
static void open_standard_descriptors(void) {
    int descriptor = 0;
    do {
        descriptor = open("/dev/null", O_RDWR);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

enum exit_code run_with_session(const command_arguments *arguments, session_function *function,
                                error_info *error) {
    int32_t rank = 0;
    if (is_launched_rank(&rank)) {
        /* The other ranks succeed, or the launcher might kill rank 0 before it prints. */
        if (rank != 0) {
            return EXIT_OK;
        }
        error_set(error,
                  "do not start assay under mpirun or srun: it launches the ranks itself. Set "
                  "'ranks' and 'launcher' in the config, and run assay once");
        return EXIT_BAD_INPUT;
    }
    open_standard_descriptors();
    session self = {.workers.options = {.in_process = get_option_value(arguments, "in-process"),
                                        .on_output = print_worker_output},
                    .compiler.on_output = print_worker_output};
    if (!self.workers.options.in_process) {
        install_interrupt_handlers();
    }
    const enum exit_code code = function(&self, arguments, error);
    session_free(&self);
    return code;
}
