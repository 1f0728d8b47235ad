/* The listening socket. */
#ifndef KERF_NETWORK_LISTENER_H
#define KERF_NETWORK_LISTENER_H

#include "kerf/types.h"

#include <uv.h>

#define KERF_ADDRESS_BYTES (INET6_ADDRSTRLEN + 8) /* of HOST:PORT */

typedef struct kerf_listener {
    uv_tcp_t socket;
    char address[KERF_ADDRESS_BYTES]; /* as bound */
    bool loopback;
} kerf_listener;

/* `host` is an IPv4 or IPv6 address, or "localhost". Port 0 picks a free one. */
kerf_status kerf_listener_open(kerf_listener *listener, uv_loop_t *loop, const char *host, uint16_t port,
                               uv_connection_cb on_arrival, kerf_error *error);

/* Raises the process's limit on open files as far as it may: the usual 1,024 is below the limit on connections. */
void kerf_allow_more_sockets(void);
/* The other end of a connected socket. */
void kerf_peer_describe(const uv_tcp_t *socket, char text[KERF_ADDRESS_BYTES]);

#endif
