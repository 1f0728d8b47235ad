/* The link over POSIX sockets. */
#include "link.h"

#include "base/error.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define READ_BYTES 16384
#define LONGEST_WAIT 3600.0

double kerf_link_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool wait_for(int socket, short events, double deadline) {
    struct pollfd watched = {.fd = socket, .events = events};
    return poll(&watched, 1, (int)ceil(1000 * real_clamp(deadline - kerf_link_now(), 0, LONGEST_WAIT))) > 0;
}

/* Gives 0, or the errno of the failure. */
static int connect_by(int socket, const struct addrinfo *address, double deadline) {
    if (connect(socket, address->ai_addr, address->ai_addrlen) == 0) return 0;
    if (errno != EINPROGRESS && errno != EINTR) return errno;
    while (!wait_for(socket, POLLOUT, deadline))
        if (kerf_link_now() >= deadline) return ETIMEDOUT;
    int cause = 0;
    socklen_t size = sizeof cause;
    return getsockopt(socket, SOL_SOCKET, SO_ERROR, &cause, &size) == 0 ? cause : errno;
}

static int connect_to_any(kerf_link *link, const struct addrinfo *address, double deadline) {
    int cause = EADDRNOTAVAIL;
    for (; address; address = address->ai_next) {
        /* An address that swallows packets, as IPv6 may, must leave time for the next. */
        double own_deadline = address->ai_next ? (kerf_link_now() + deadline) / 2 : deadline;
        link->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        cause = link->socket < 0 ? errno : connect_by(link->socket, address, own_deadline);
        if (cause == 0) break;
        kerf_link_close(link);
    }
    return cause;
}

kerf_status kerf_link_open(kerf_link *link, const char *host, uint16_t port, double deadline, kerf_error *error) {
    *link = (kerf_link){.socket = -1, .incoming.format = KERF_FORMAT_MSGPACK};
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *addresses = NULL;
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    int cause = getaddrinfo(host, service, &hints, &addresses);
    if (cause) return kerf_fail(error, KERF_DISCONNECTED, "host", "can't find \"%s\": %s", host, gai_strerror(cause));
    cause = connect_to_any(link, addresses, deadline);
    freeaddrinfo(addresses);
    if (cause)
        return kerf_fail(error, cause == ETIMEDOUT ? KERF_TIMED_OUT : KERF_DISCONNECTED, "",
                         "can't connect to %s, port %u: %s", host, port, strerror(cause));
    setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return KERF_OK;
}

void kerf_link_close(kerf_link *link) {
    if (link->socket >= 0) close(link->socket);
    link->socket = -1;
    kerf_frames_free(&link->incoming);
    kerf_array_free(link->outgoing);
    link->sent = 0;
}

static bool would_block(void) { return errno == EAGAIN || errno == EINTR; }

void kerf_link_flush(kerf_link *link) {
    kerf_bytes *queue = &link->outgoing;
    while (link->sent < queue->count) {
        ssize_t size = send(link->socket, queue->items + link->sent, queue->count - link->sent, MSG_NOSIGNAL);
        if (size < 0 && would_block()) break;
        if (size < 0) shutdown(link->socket, SHUT_RDWR); /* with bytes lost, nothing after them may arrive */
        link->sent = size < 0 ? queue->count : link->sent + (size_t)size;
    }
    if (link->sent == 0 || link->sent < queue->count / 2) return;
    queue->count -= link->sent;
    memmove(queue->items, queue->items + link->sent, queue->count);
    link->sent = 0;
}

kerf_status kerf_link_receive(kerf_link *link, size_t *size, kerf_error *error) {
    uint8_t bytes[READ_BYTES];
    ssize_t got = recv(link->socket, bytes, sizeof bytes, 0);
    *size = got > 0 ? (size_t)got : 0;
    if (got < 0 && !would_block())
        return kerf_fail(error, KERF_DISCONNECTED, "", "the connection to the server was lost: %s", strerror(errno));
    if (got == 0) return kerf_fail(error, KERF_DISCONNECTED, "", "the server closed the connection");
    if (got > 0) kerf_frames_feed(&link->incoming, bytes, *size);
    return KERF_OK;
}

void kerf_link_wait(const kerf_link *link, double deadline) {
    wait_for(link->socket, link->sent < link->outgoing.count ? POLLIN | POLLOUT : POLLIN, deadline);
}
