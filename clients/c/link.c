/* The link over POSIX sockets. */
#include "link.h"

#include "base/error.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define READ_BYTES 16384
#define LONGEST_WAIT 3600.0
#define RESOLVER_WAIT 0.002 /* seconds between looks at a search for a name */

double kerf_link_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool wait_for(int socket, short events, double deadline) {
    struct pollfd watched = {.fd = socket, .events = events};
    return poll(&watched, 1, (int)ceil(1000 * real_clamp(deadline - kerf_link_now(), 0, LONGEST_WAIT))) > 0;
}

void kerf_link_open(kerf_link *link, const char *host, uint16_t port) {
    *link = (kerf_link){.socket = -1,
                        .incoming.format = KERF_FORMAT_MSGPACK,
                        .host = host,
                        .port = port,
                        .resolver = kerf_resolver_start(host, port)};
}

static void close_socket(kerf_link *link) {
    if (link->socket >= 0) close(link->socket);
    link->socket = -1;
}

/* Gives 0 once it is connected, EINPROGRESS until then, or the errno of the failure. */
static int try_address(kerf_link *link, double deadline) {
    const struct addrinfo *address = link->address;
    if (link->socket < 0) {
        /* An address that swallows packets, as IPv6 may, must leave time for the next. */
        link->address_deadline = address->ai_next ? (kerf_link_now() + deadline) / 2 : deadline;
        link->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (link->socket < 0) return errno;
        if (connect(link->socket, address->ai_addr, address->ai_addrlen) == 0) return 0;
        if (errno != EINPROGRESS && errno != EINTR) return errno;
    }
    if (!wait_for(link->socket, POLLOUT, 0)) return kerf_link_now() < link->address_deadline ? EINPROGRESS : ETIMEDOUT;
    int cause = 0;
    socklen_t size = sizeof cause;
    return getsockopt(link->socket, SOL_SOCKET, SO_ERROR, &cause, &size) == 0 ? cause : errno;
}

kerf_status kerf_link_dial(kerf_link *link, double deadline, kerf_error *error) {
    int cause = 0;
    if (!link->address && !kerf_resolver_done(link->resolver, &link->address, &cause))
        return kerf_link_now() < deadline
                   ? KERF_OK
                   : kerf_fail(error, KERF_TIMED_OUT, "host", "can't find \"%s\" in time", link->host);
    if (cause)
        return kerf_fail(error, KERF_DISCONNECTED, "host", "can't find \"%s\": %s", link->host, gai_strerror(cause));
    for (; link->address; link->address = link->address->ai_next) {
        cause = try_address(link, deadline);
        if (cause == EINPROGRESS) return KERF_OK;
        if (cause == 0) {
            setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
            link->connected = true;
            return KERF_OK;
        }
        close_socket(link);
    }
    return kerf_fail(error, cause == ETIMEDOUT ? KERF_TIMED_OUT : KERF_DISCONNECTED, "",
                     "can't connect to %s, port %u: %s", link->host, link->port, strerror(cause));
}

void kerf_link_close(kerf_link *link) {
    close_socket(link);
    kerf_resolver_release(link->resolver);
    kerf_frames_free(&link->incoming);
    kerf_array_free(link->outgoing);
    *link = (kerf_link){.socket = -1};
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
    if (link->resolver && !link->connected)
        deadline = real_min(deadline, link->address ? link->address_deadline : kerf_link_now() + RESOLVER_WAIT);
    wait_for(link->socket, !link->connected || link->sent < link->outgoing.count ? POLLIN | POLLOUT : POLLIN, deadline);
}
