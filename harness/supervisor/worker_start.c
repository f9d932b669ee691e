/* Starts a worker and connects its channels. worker_process.c has the rest of its life cycle. */
#include "base/string_util.h"
#include "supervisor/worker_process.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "worker/request_handler.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_OUTPUT_BYTES = 64 << 10 };

/* Holds the locations of many poll intervals, so that a worker does not block on writing one. */
enum { LOCATION_PIPE_BYTES = 256 << 10 };

/* Other launchers have no limit, since they may wait in a batch queue. */
static const double local_launch_timeout_seconds = 120;

static void relay_output(void *data, const char *bytes, size_t count) {
    static const char notice[] =
        "\nassay: a plugin keeps printing; the rest of its worker's output is dropped\n";
    worker_process *worker = data;
    const worker_options *options = &worker->options;
    if (!options->on_output || worker->output_bytes >= MAX_OUTPUT_BYTES) {
        return;
    }
    const size_t remaining = MAX_OUTPUT_BYTES - worker->output_bytes;
    options->on_output(options->data, bytes, count < remaining ? count : remaining);
    worker->output_bytes += count;
    if (count >= remaining) {
        options->on_output(options->data, notice, sizeof notice - 1);
    }
}

static void add_channel(worker_process *worker, channel_kind kind, int descriptor) {
    if (worker->channel_counts[kind] == worker->rank_count) {
        close(descriptor);
        return;
    }
    if (kind == CHANNEL_LOCATIONS) {
        fcntl(descriptor, F_SETFL, O_NONBLOCK);
    }
    worker->channels[kind][worker->channel_counts[kind]++] = (channel_reader){descriptor};
}

/* Adds the supervisor's ends to `worker`, and returns the other ends in `peer`. */
static bool open_local_channels(worker_process *worker, worker_channels *peer) {
    int sockets[2];
    int pipe_ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        return false;
    }
    add_channel(worker, CHANNEL_FRAMES, sockets[0]);
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) {
        close(sockets[1]);
        return false;
    }
    fcntl(pipe_ends[0], F_SETPIPE_SZ, LOCATION_PIPE_BYTES);
    add_channel(worker, CHANNEL_LOCATIONS, pipe_ends[0]);
    *peer = (worker_channels){sockets[1], pipe_ends[1]};
    return true;
}

static void *run_worker_thread(void *channels) {
    serve_requests(*(const worker_channels *)channels, true);
    return NULL;
}

static void append_worker_command(memory_arena *arena, string_list *arguments) {
    APPEND(arena, *arguments, get_executable_path(arena));
    APPEND(arena, *arguments, WORKER_COMMAND);
}

static bool start_single_worker(worker_process *worker, subprocess_options *options,
                                memory_arena *arena, error_info *error) {
    worker_channels peer;
    if (!open_local_channels(worker, &peer)) {
        return FAIL(error, "cannot start a worker: %s", strerror(errno));
    }
    if (worker->options.in_process) {
        worker->thread_channels = peer;
        worker->has_thread =
            pthread_create(&worker->thread, NULL, run_worker_thread, &worker->thread_channels) == 0;
        if (worker->has_thread) {
            return true;
        }
    } else {
        append_worker_command(arena, &options->arguments);
        options->inherited[CHANNEL_FRAMES] = peer.socket;
        options->inherited[CHANNEL_LOCATIONS] = peer.locations;
        options->inherited_count = CHANNEL_COUNT;
        subprocess_start(&worker->child, options, error);
    }
    close(peer.socket);
    close(peer.locations);
    return worker->child.is_running ||
           FAIL(error, "cannot start a worker: %s",
                strerror(worker->options.in_process ? EAGAIN : worker->child.start_error));
}

/* The launcher's output stays out of `error`, since it may repeat arguments and paths. */
static bool wait_for_ranks(worker_process *worker, const rendezvous *server, bool is_local,
                           memory_arena *arena, error_info *error) {
    double waited_seconds = 0;
    const size_t *counts = worker->channel_counts;
    while (counts[CHANNEL_FRAMES] + counts[CHANNEL_LOCATIONS] <
           CHANNEL_COUNT * worker->rank_count) {
        if (poll(&(struct pollfd){server->listener, POLLIN}, 1, WORKER_POLL_MILLISECONDS) == 0) {
            waited_seconds += 1e-3 * WORKER_POLL_MILLISECONDS;
        }
        channel_kind kind = CHANNEL_FRAMES;
        const int socket = rendezvous_accept(server, &kind);
        if (socket >= 0) {
            add_channel(worker, kind, socket);
            continue;
        }
        const bool has_exited = subprocess_wait(&worker->child, 0);
        if (has_exited || get_interrupt_signal() ||
            (is_local && waited_seconds > local_launch_timeout_seconds)) {
            return FAIL(error, "started %zu of %zu ranks and %s", counts[CHANNEL_LOCATIONS],
                        worker->rank_count,
                        has_exited ? describe_exit_status(arena, worker->child.status, false)
                                   : "timed out");
        }
    }
    return true;
}

static void append_strings(memory_arena *arena, string_list *list, string_list strings) {
    for (size_t i = 0; i < strings.count; i++) {
        APPEND(arena, *list, strings.items[i]);
    }
}

/* Adds a group's "NAME=value NAME=value", and notes each one that the user has not overridden. */
static void add_default_environment(worker_process *worker, subprocess_options *options,
                                    memory_arena *arena, const char *assignments) {
    const string_list defaults = split_string(arena, assignments, " ");
    append_strings(arena, &options->default_environment, defaults);
    for (size_t i = 0; i < defaults.count; i++) {
        const char *assignment = defaults.items[i];
        const size_t length = strcspn(assignment, "=");
        const char *name = arena_copy_substring(arena, assignment, length);
        if (assignment[length] && !getenv(name)) {
            metadata_notes_add(worker->notes,
                               (metadata_note){"machine", arena_format(arena, "imposed.%s", name),
                                               assignment + length + 1});
        }
    }
}

/* Whether a worker of `group` has noted a key that starts with the group's name and a dot. */
static bool has_noted_settings(const metadata_notes *set, const assay_group *group) {
    const size_t length = strlen(group->name);
    for (size_t i = 0; i < set->notes.count; i++) {
        const char *key = set->notes.items[i].key;
        if (strncmp(key, group->name, length) == 0 && key[length] == '.') {
            return true;
        }
    }
    return false;
}

static void set_rank_environment(worker_process *worker, const launch_request *request,
                                 subprocess_options *options, memory_arena *arena) {
    const assay_group *group = request->group;
    const bool is_local = request->launcher->is_local;
    const int64_t thread_count = (int64_t)request->rank_count * request->threads_per_rank;
    const int64_t slurm_cpu_count = request->launcher->slurm_cpu_count;
    const int64_t cpu_count = is_local ? count_usable_cores() : slurm_cpu_count;
    if (cpu_count > 0 && thread_count > cpu_count) {
        add_default_environment(worker, options, arena, group->crowded_environment);
    }
    if (slurm_cpu_count > 0) {
        add_default_environment(worker, options, arena, group->slurm_environment);
    }
    if (slurm_cpu_count > 0 && request->rank_count > slurm_cpu_count) {
        add_default_environment(worker, options, arena, "SLURM_OVERCOMMIT=1");
    }
    if (is_local) {
        add_default_environment(worker, options, arena, group->local_environment);
    }
    add_default_environment(worker, options, arena, group->environment);
    /* Reading the library's settings doubles the time of a launch, so a timed run does it once. The
     * value lists the variables that only this worker has. */
    if (!worker->options.untimed && !has_noted_settings(worker->notes, group)) {
        APPEND(arena, options->environment,
               arena_format(arena, "OMPI_ASSAY_NOTE_SETTINGS=except %s",
                            request->environment ? request->environment : ""));
    }
    /* The launcher's own binding ignores `threads` and this process's affinity mask, and libgomp
     * would put the threads of all ranks on the same cores. The group binds the ranks instead. */
    if (!request->launcher->sets_placement) {
        add_default_environment(worker, options, arena, group->unbound_environment);
        APPEND(arena, options->environment, "OMP_PROC_BIND=false");
        metadata_notes_add(worker->notes,
                           (metadata_note){"machine", "imposed.OMP_PROC_BIND", "false"});
        APPEND(arena, options->environment,
               arena_format(arena, "OMPI_ASSAY_THREADS=%d", request->threads_per_rank));
    }
}

static bool start_ranks(worker_process *worker, const launch_request *request,
                        subprocess_options *options, memory_arena *arena, error_info *error) {
    const bool is_local = request->launcher->is_local;
    set_rank_environment(worker, request, options, arena);
    options->directory = request->launcher->directory;
    append_strings(arena, &options->arguments, request->launcher->arguments);
    APPEND(arena, options->arguments, "-n");
    APPEND(arena, options->arguments, arena_format(arena, "%d", request->rank_count));
    append_worker_command(arena, &options->arguments);

    rendezvous server;
    if (!rendezvous_open(&server, arena, !is_local, &options->arguments)) {
        return FAIL(error, "was not started (cannot listen for ranks: %s)", strerror(errno));
    }
    APPEND(arena, options->environment, arena_format(arena, TOKEN_VARIABLE "=%s", server.token));
    const bool started =
        subprocess_start(&worker->child, options, error)
            ? wait_for_ranks(worker, &server, is_local, arena, error)
            : FAIL(error, "cannot be started (%s)", strerror(worker->child.start_error));
    close(server.listener);
    return started;
}

bool worker_process_start(worker_process *worker, const launch_request *request,
                          error_info *error) {
    /* If libgomp has bound this thread, it shares a core with the worker's main thread. */
    restore_startup_affinity();
    worker->has_launcher = request->group != NULL;
    worker->rank_count = worker->has_launcher ? (size_t)request->rank_count : 1;
    worker->ranks = allocate_zeroed(worker->rank_count, sizeof *worker->ranks);
    worker->poll_set =
        allocate_zeroed(CHANNEL_COUNT * worker->rank_count + 1, sizeof *worker->poll_set);
    for (size_t kind = 0; kind < CHANNEL_COUNT; kind++) {
        worker->channels[kind] = allocate_zeroed(worker->rank_count, sizeof(channel_reader));
    }

    memory_arena arena = {0};
    subprocess_options options = {.on_output = relay_output, .data = worker};
    if (worker->options.untimed) {
        /* OpenMP threads spin for milliseconds by default, which is slow on a busy machine. */
        APPEND(&arena, options.default_environment, "GOMP_SPINCOUNT=10000");
    }
    options.environment = split_string(&arena, request->environment, " ");
    const bool started = worker->has_launcher
                             ? start_ranks(worker, request, &options, &arena, error)
                             : start_single_worker(worker, &options, &arena, error);
    arena_free(&arena);
    if (!started) {
        worker_process_stop(worker, false);
    }
    return started;
}
