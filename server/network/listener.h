/* The listening socket. */
#ifndef KERF_NETWORK_LISTENER_H
#define KERF_NETWORK_LISTENER_H

#include "kerf/types.h"

#include <uv.h>

typedef struct kerf_listener {
    uv_tcp_t socket;
    char address[INET6_ADDRSTRLEN + 8]; /* HOST:PORT, as bound */
    bool loopback;
} kerf_listener;

/* `host` is an IPv4 or IPv6 address, or "localhost". Port 0 picks a free one. */
kerf_status kerf_listener_open(kerf_listener *listener, uv_loop_t *loop, const char *host, uint16_t port,
                               uv_connection_cb on_arrival, kerf_error *error);

#endif
