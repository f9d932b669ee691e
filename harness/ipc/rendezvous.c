#include "ipc/rendezvous.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/subprocess.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

/* The rank presents the first half of the token and the supervisor the second, so that each
 * authenticates the other. */
enum { HALF_TOKEN_LENGTH = 16, TOKEN_LENGTH = 2 * HALF_TOKEN_LENGTH };
enum { HANDSHAKE_TIMEOUT_SECONDS = 5 };

static void set_socket_timeout(int socket, time_t seconds) {
    const struct timeval timeout = {.tv_sec = seconds};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
}

/* Returns the socket, ready for use, or closes it and returns -1. */
static int finish_handshake(int socket, bool is_authenticated) {
    if (!is_authenticated) {
        close(socket);
        return -1;
    }
    set_socket_timeout(socket, 0);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return socket;
}

static bool send_half_token(int socket, const char *half) {
    return send(socket, half, HALF_TOKEN_LENGTH, MSG_NOSIGNAL) == HALF_TOKEN_LENGTH;
}

static bool expect_half_token(int socket, const char *expected) {
    char received[HALF_TOKEN_LENGTH];
    return recv(socket, received, sizeof received, MSG_WAITALL) == HALF_TOKEN_LENGTH &&
           memcmp(received, expected, sizeof received) == 0;
}

static void append_interface_addresses(memory_arena *arena, string_list *arguments) {
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) {
        return;
    }
    for (const struct ifaddrs *entry = interfaces; entry; entry = entry->ifa_next) {
        if (entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET && entry->ifa_flags & IFF_UP &&
            !(entry->ifa_flags & IFF_LOOPBACK)) {
            const struct sockaddr_in *address = (const struct sockaddr_in *)entry->ifa_addr;
            APPEND(arena, *arguments, arena_copy_string(arena, inet_ntoa(address->sin_addr)));
        }
    }
    freeifaddrs(interfaces);
}

bool rendezvous_open(rendezvous *server, memory_arena *arena, bool is_remote,
                     string_list *arguments) {
    unsigned long long secret[2];
    if (getentropy(secret, sizeof secret) != 0) {
        return false;
    }
    snprintf(server->token, sizeof server->token, "%016llx%016llx", secret[0], secret[1]);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_addr.s_addr = htonl(is_remote ? INADDR_ANY : INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (server->listener < 0) {
        return false;
    }
    if (bind(server->listener, (struct sockaddr *)&address, length) != 0 ||
        listen(server->listener, SOMAXCONN) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&address, &length) != 0) {
        close(server->listener);
        return false;
    }
    APPEND(arena, *arguments, arena_format(arena, "%d", ntohs(address.sin_port)));
    APPEND(arena, *arguments, "127.0.0.1");
    if (is_remote) {
        append_interface_addresses(arena, arguments);
    }
    return true;
}

int rendezvous_accept(const rendezvous *server, channel_kind *kind) {
    const int peer = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    if (peer < 0) {
        return -1;
    }
    set_socket_timeout(peer, HANDSHAKE_TIMEOUT_SECONDS);
    uint8_t requested = CHANNEL_COUNT;
    const bool is_authenticated = expect_half_token(peer, server->token) &&
                                  send_half_token(peer, server->token + HALF_TOKEN_LENGTH) &&
                                  recv(peer, &requested, 1, 0) == 1 && requested < CHANNEL_COUNT;
    *kind = (channel_kind)requested;
    return finish_handshake(peer, is_authenticated);
}

static int connect_channel(const char *port, const char *host, const char *token, uint8_t kind) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(port, NULL, 10))};
    const int peer = socket(AF_INET, SOCK_STREAM, 0);
    if (peer < 0) {
        return -1;
    }
    set_socket_timeout(peer, HANDSHAKE_TIMEOUT_SECONDS);
    return finish_handshake(peer,
                            inet_pton(AF_INET, host, &address.sin_addr) == 1 &&
                                connect(peer, (struct sockaddr *)&address, sizeof address) == 0 &&
                                send_half_token(peer, token) &&
                                expect_half_token(peer, token + HALF_TOKEN_LENGTH) &&
                                send(peer, &kind, 1, MSG_NOSIGNAL) == 1);
}

static worker_channels connect_rank(const char *port, char *const *hosts) {
    const char *token = getenv(TOKEN_VARIABLE);
    for (; token && strlen(token) == TOKEN_LENGTH && *hosts; hosts++) {
        const int socket = connect_channel(port, *hosts, token, CHANNEL_FRAMES);
        if (socket >= 0) {
            const int locations = connect_channel(port, *hosts, token, CHANNEL_LOCATIONS);
            /* Nagle's algorithm sends many locations in one packet, and closing flushes the last.
             */
            setsockopt(locations, IPPROTO_TCP, TCP_NODELAY, &(int){0}, sizeof(int));
            return (worker_channels){socket, locations};
        }
    }
    return (worker_channels){-1, -1};
}

bool connect_to_supervisor(char *const *arguments, worker_channels *channels) {
    *channels = (worker_channels){FIRST_INHERITED_DESCRIPTOR + CHANNEL_FRAMES,
                                  FIRST_INHERITED_DESCRIPTOR + CHANNEL_LOCATIONS};
    if (arguments[0]) {
        /* The group binds ranks, within the mask that the launcher gave them. */
        restore_startup_affinity();
        *channels = connect_rank(arguments[0], arguments + 1);
    }
    return channels->socket >= 0 && fcntl(channels->socket, F_SETFD, FD_CLOEXEC) == 0 &&
           channels->locations >= 0 && fcntl(channels->locations, F_SETFD, FD_CLOEXEC) == 0;
}

void send_location(const worker_channels *channels, worker_location location) {
    write_all(channels->locations, &location, sizeof location);
}
