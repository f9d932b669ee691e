/* The supervisor's end of one worker: a process, the ranks under a launcher, or a thread. */
#ifndef SUPERVISOR_WORKER_PROCESS_H
#define SUPERVISOR_WORKER_PROCESS_H

#include "base/subprocess.h"
#include "config/launcher.h"
#include "ipc/codec.h"
#include "ipc/rendezvous.h"
#include "model/metadata_notes.h"
#include "supervisor/failure_attribution.h"

#include <poll.h>
#include <pthread.h>

/* What all workers of a command share. */
typedef struct worker_options {
    bool in_process; /* The worker is a thread of this process. */
    bool untimed;    /* Nothing is timed, so workers need not have the machine to themselves. */
    /* Receives what plugins and launchers print, up to 64 KiB for each worker. May be NULL. */
    output_callback *on_output;
    void *data;
} worker_options;

/* How one worker is started. A zeroed request is for a plain single process. */
typedef struct launch_request {
    const assay_group *group; /* NULL for a single process, which needs no launcher. */
    const launcher *launcher;
    int32_t rank_count;
    int32_t threads_per_rank;
    int32_t gpu;
    const char *environment; /* An implementation's, or NULL. */
    bool is_for_profiling;   /* It takes no samples, so a profiler may stay attached to it. */
    bool is_simulation;      /* It gets a new worker, which may run beside others. */
} launch_request;

/* The receiving end of one rank's channel. */
typedef struct channel_reader {
    int descriptor;
    bool is_closed;
    frame_reader buffer;
} channel_reader;

typedef struct worker_process {
    worker_options options;
    metadata_notes *notes;
    bool has_launcher;
    bool is_nonblocking; /* worker_process_receive does not wait, since its caller does. */
    subprocess child;
    size_t output_bytes;
    pthread_t thread;
    bool has_thread;
    worker_channels thread_channels;
    /* By kind, in the order of connection. ranks[i] belongs to channels[CHANNEL_LOCATIONS][i]. */
    channel_reader *channels[CHANNEL_COUNT];
    size_t channel_counts[CHANNEL_COUNT];
    rank_state *ranks;
    size_t rank_count;
    struct pollfd *poll_set;
    double last_poll_time;
    worker_location failed_location; /* Valid after WORKER_DIED or WORKER_TIMED_OUT. */
} worker_process;

typedef enum worker_event {
    WORKER_MESSAGE,
    WORKER_IDLE, /* Nothing has arrived yet; call again. */
    WORKER_DIED,
    WORKER_TIMED_OUT,
    WORKER_INTERRUPTED
} worker_event;

enum { WORKER_POLL_MILLISECONDS = 100 };

/* `worker` must be zeroed except for `options` and `notes`, and must not move until it is stopped.
 * If a launcher fails, `error` continues the sentence "launcher 'NAME' ". */
bool worker_process_start(worker_process *worker, const launch_request *request, error_info *error);

/* Sends `message` to every rank, and frees it. */
void worker_process_send(worker_process *worker, frame *message);

/* Waits up to WORKER_POLL_MILLISECONDS for a message. Notes are added to `notes`, not returned. */
worker_event worker_process_receive(worker_process *worker, time_limits limits, memory_arena *arena,
                                    frame *message);

/* Asks a healthy worker to quit, and terminates any other. `child.status` is then valid. */
void worker_process_stop(worker_process *worker, bool is_healthy);

#endif
