#include "worker/worker_main.h"

#include "base/log.h"
#include "worker/request_handler.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Kills the process when the supervisor disconnects or dies, wherever the main thread is blocked.
 * This also reaches ranks on other nodes, which no signal from the supervisor could. */
static void *watch_supervisor(void *socket) {
    struct pollfd connection = {.fd = *(const int *)socket, .events = POLLRDHUP};
    while (poll(&connection, 1, -1) <= 0) {
    }
    kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL);
    return NULL;
}

int run_worker(char **arguments) {
    static worker_channels channels;
    pthread_t watcher;
    if (!connect_to_supervisor(arguments, &channels) ||
        pthread_create(&watcher, NULL, watch_supervisor, &channels.socket) != 0) {
        log_message("a worker cannot connect to the supervisor: its node must reach the "
                    "supervisor's by TCP, and the launcher must forward " TOKEN_VARIABLE);
        return EXIT_FAILURE;
    }
    pthread_detach(watcher);
    setvbuf(stdout, NULL, _IOLBF, 0);
    serve_requests(channels, false);
    return EXIT_SUCCESS;
}
