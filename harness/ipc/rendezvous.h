/* How a worker connects to the supervisor. A single process inherits its descriptors. Ranks, which
 * a launcher starts, connect by TCP and authenticate with a secret token. */
#ifndef IPC_RENDEZVOUS_H
#define IPC_RENDEZVOUS_H

#include "base/arena.h"
#include "model/job.h"

#include <stdbool.h>

/* A worker's first argument. */
#define WORKER_COMMAND "internal-worker"

/* Holds the token. Open MPI forwards variables with this prefix to other nodes. */
#define TOKEN_VARIABLE "OMPI_ASSAY_TOKEN"

/* Every rank has two channels. Frames wake the supervisor. Locations do not: it reads them when it
 * is awake anyway, so that it takes no core from a worker that is sampling. */
typedef enum channel_kind { CHANNEL_FRAMES, CHANNEL_LOCATIONS, CHANNEL_COUNT } channel_kind;

/* One end of each channel. */
typedef struct worker_channels {
    int socket; /* For frames. */
    int locations;
} worker_channels;

/* The worker's side. `arguments` is the NULL-terminated rest of argv after WORKER_COMMAND: empty,
 * or the supervisor's port and addresses. */
bool connect_to_supervisor(char *const *arguments, worker_channels *channels);

/* One write(2) of 12 bytes. */
void send_location(const worker_channels *channels, worker_location location);

/* The supervisor's side. */
typedef struct rendezvous {
    int listener;
    char token[33];
} rendezvous;

/* Listens on loopback or, if `is_remote`, on all of this machine's addresses, and appends the port
 * and the addresses to `arguments`. Returns false with errno set. */
bool rendezvous_open(rendezvous *server, memory_arena *arena, bool is_remote,
                     string_list *arguments);

/* Returns the next pending connection and its `kind` if it presents the token; otherwise -1. */
int rendezvous_accept(const rendezvous *server, channel_kind *kind);

#endif
