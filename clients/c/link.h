/* A TCP connection that never blocks unless asked to: the library's only use of sockets and clocks. */
#ifndef KERF_CLIENT_LINK_H
#define KERF_CLIENT_LINK_H

#include "resolver.h"
#include "wire/frames.h"

typedef struct kerf_link {
    int socket; /* or -1 */
    bool connected;
    kerf_frames incoming;
    kerf_bytes outgoing;
    size_t sent; /* of `outgoing` */

    /* Until it is connected. */
    const char *host;
    uint16_t port;
    kerf_resolver *resolver;
    const struct addrinfo *address; /* that is being tried */
    double address_deadline;
} kerf_link;

/* Seconds on a clock that never steps. Deadlines are on it. */
double kerf_link_now(void);

/* Starts to connect. The host's text must outlast that. */
void kerf_link_open(kerf_link *link, const char *host, uint16_t port);
/* Goes on with it, as far as it can without waiting. */
kerf_status kerf_link_dial(kerf_link *link, double deadline, kerf_error *error);
void kerf_link_close(kerf_link *link);

/* Sends what the socket will take. A failure shows in kerf_link_receive, after the server's last words. */
void kerf_link_flush(kerf_link *link);
/* Adds one read's worth of bytes to `incoming`, if any have come. */
kerf_status kerf_link_receive(kerf_link *link, size_t *size, kerf_error *error);
/* Returns by the deadline, or as soon as a dial, a flush or a receive has something to do. */
void kerf_link_wait(const kerf_link *link, double deadline);

#endif
