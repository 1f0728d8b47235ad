/* What carries a connection's bytes: TCP at first, then for some HTTP, and for some of those a WebSocket. */
#ifndef KERF_NETWORK_TRANSPORT_H
#define KERF_NETWORK_TRANSPORT_H

#include "network/connection.h"

/* One that carries no messages has no `send` or `set_reading`. */
struct kerf_transport {
    kerf_carrier carrier;
    /* Sends the packets in `writing`. Returns true if they have all gone; if not, calls kerf_connection_sent later. */
    bool (*send)(kerf_connection *connection);
    void (*set_reading)(kerf_connection *connection, bool wanted);
    /* Takes leave in good order. All has been sent. */
    void (*finish)(kerf_connection *connection);
    /* Hangs up, and calls kerf_connection_released later, from the loop. */
    void (*close)(kerf_connection *connection);
};

void kerf_connection_use(kerf_connection *connection, const kerf_transport *transport);
/* Gives the client this long from now to be admitted, or to finish. */
void kerf_connection_wait(kerf_connection *connection, uint64_t milliseconds);
/* A transport calls these from the loop. The first follows anything that it has given the session. */
void kerf_connection_advance(kerf_connection *connection);
void kerf_connection_sent(kerf_connection *connection);
void kerf_connection_released(kerf_connection *connection);

/* Each takes a connection over, and closes or releases it on a failure. */
void kerf_tcp_accept(kerf_connection *connection, uv_stream_t *listener);
void kerf_http_adopt(kerf_connection *connection);
/* Takes over one whose socket is gone. If its client took leave in good order, its last requests are still served. */
void kerf_void_adopt(kerf_connection *connection);

#endif
