/* Answers the supervisor's requests, and sends it what the measuring layer reports. */
#ifndef WORKER_REQUEST_HANDLER_H
#define WORKER_REQUEST_HANDLER_H

#include "ipc/rendezvous.h"

/* Returns after MESSAGE_QUIT, or when the socket closes. It leaves the descriptors open. */
void serve_requests(worker_channels channels, bool is_in_process);

#endif
