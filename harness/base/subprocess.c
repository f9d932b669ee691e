#include "base/subprocess.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Bounds one subprocess_read_output, so that a child that prints forever cannot hold it. */
enum { MAX_READS_PER_CALL = 16 };

/* A process that is blocked in a driver can take long to die, even after SIGKILL. */
static const double kill_timeout_seconds = 60;

static void set_variables(const string_list *assignments, bool overwrite) {
    for (size_t i = 0; i < assignments->count; i++) {
        const char *assignment = assignments->items[i];
        const char *equals = strchr(assignment, '=');
        if (equals) {
            char *name = strndup(assignment, (size_t)(equals - assignment));
            setenv(name, equals + 1, overwrite);
            free(name);
        }
    }
}

/* Duplicates `descriptor` above every number that redirect_descriptors assigns. */
static int duplicate_descriptor(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC,
                 FIRST_INHERITED_DESCRIPTOR + MAX_INHERITED_DESCRIPTORS);
}

static bool redirect_descriptors(const subprocess_options *options, int output) {
    int sources[FIRST_INHERITED_DESCRIPTOR + MAX_INHERITED_DESCRIPTORS] = {
        open("/dev/null", O_RDONLY | O_CLOEXEC), output, output};
    memcpy(sources + FIRST_INHERITED_DESCRIPTOR, options->inherited, sizeof options->inherited);
    const int count = FIRST_INHERITED_DESCRIPTOR + (int)options->inherited_count;
    for (int i = 0; i < count; i++) {
        sources[i] = duplicate_descriptor(sources[i]);
    }
    for (int i = 0; i < count; i++) {
        if (sources[i] < 0 || dup2(sources[i], i) < 0) {
            return false;
        }
    }
    return true;
}

/* Runs in the child. If the exec fails, errno is written to `error_pipe`. */
static _Noreturn void execute_child(const subprocess_options *options, int output, int error_pipe) {
    char **argv = allocate_zeroed(options->arguments.count + 1, sizeof *argv);
    memcpy(argv, options->arguments.items, options->arguments.count * sizeof *argv);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    restore_startup_affinity();
    set_variables(&options->environment, true);
    set_variables(&options->default_environment, false);
    error_pipe = duplicate_descriptor(error_pipe);
    if (redirect_descriptors(options, output) &&
        (!options->directory || chdir(options->directory) == 0) && argv[0]) {
        execvp(argv[0], argv);
    }
    write_all(error_pipe, &(int){errno}, sizeof(int));
    _exit(EXIT_FAILURE);
}

/* Returns 0 once the exec has succeeded, or an errno. */
static int fork_child(subprocess *child, const subprocess_options *options, int output) {
    int error_pipe[2];
    if (pipe2(error_pipe, O_CLOEXEC) != 0) {
        return errno;
    }
    child->id = fork();
    if (child->id == 0) {
        execute_child(options, output, error_pipe[1]);
    }
    child->is_running = child->id > 0;
    int error_number = child->is_running ? 0 : errno;
    close(error_pipe[1]);
    while (read(error_pipe[0], &error_number, sizeof error_number) < 0 && errno == EINTR) {
    }
    close(error_pipe[0]);
    return error_number;
}

bool subprocess_start(subprocess *child, const subprocess_options *options, error_info *error) {
    *child = (subprocess){.on_output = options->on_output, .data = options->data};
    int output[2];
    if (pipe2(output, O_CLOEXEC) != 0) {
        child->start_error = errno;
    } else {
        child->output = output[0];
        child->is_output_open = true;
        fcntl(output[0], F_SETFL, O_NONBLOCK);
        child->start_error = fork_child(child, options, output[1]);
        close(output[1]);
    }
    if (child->start_error != 0) {
        subprocess_stop(child, 0);
        return FAIL(error, "cannot start '%s': %s", options->arguments.items[0],
                    strerror(child->start_error));
    }
    return true;
}

static void close_output(subprocess *child) {
    if (child->is_output_open) {
        close(child->output);
        child->is_output_open = false;
    }
}

void subprocess_read_output(subprocess *child) {
    char chunk[1 << 16];
    for (int reads = 0; child->is_output_open && reads < MAX_READS_PER_CALL; reads++) {
        const ssize_t count = read(child->output, chunk, sizeof chunk);
        if (count < 0) {
            return;
        }
        if (count == 0) {
            close_output(child);
        } else if (child->on_output) {
            child->on_output(child->data, chunk, (size_t)count);
        }
    }
}

bool subprocess_wait(subprocess *child, double timeout_seconds) {
    const double deadline = get_monotonic_time() + timeout_seconds;
    for (;;) {
        siginfo_t state = {0};
        /* The group is killed before its leader is reaped, while its id cannot be reused. */
        if (child->is_running &&
            (waitid(P_PID, child->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
             state.si_pid == child->id)) {
            kill(-child->id, SIGKILL);
            waitpid(child->id, &child->status, 0);
            child->is_running = false;
        }
        subprocess_read_output(child);
        if (!child->is_running || get_monotonic_time() >= deadline) {
            return !child->is_running;
        }
        poll(&(struct pollfd){child->is_output_open ? child->output : -1, POLLIN}, 1, 1);
    }
}

void subprocess_stop(subprocess *child, double grace_seconds) {
    if (child->is_running && grace_seconds > 0) {
        kill(child->id, SIGTERM);
    }
    if (!subprocess_wait(child, grace_seconds)) {
        kill(-child->id, SIGKILL);
        subprocess_wait(child, kill_timeout_seconds);
    }
    close_output(child);
}

static void append_output(void *output, const char *bytes, size_t count) {
    string_buffer_append(output, bytes, count);
}

bool subprocess_run(subprocess *child, subprocess_options options, string_buffer *output,
                    error_info *error) {
    options.on_output = append_output;
    options.data = output;
    if (!subprocess_start(child, &options, error)) {
        return false;
    }
    while (!subprocess_wait(child, 0.1) && !get_interrupt_signal()) {
    }
    subprocess_stop(child, 0);
    return true;
}

const char *describe_exit_status(memory_arena *arena, int status, bool is_wrapper) {
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (is_wrapper && code > 128 && code < 128 + SIGRTMIN) {
        signal_number = code - 128;
    }
    if (signal_number == 0) {
        return arena_format(arena, "exited with status %d", code);
    }
    return arena_format(arena, "was killed by signal %d (%s)", signal_number,
                        strsignal(signal_number));
}
