/* Ties a session to whatever carries its bytes, with the same limits and back-pressure for each. */
#ifndef KERF_NETWORK_CONNECTION_H
#define KERF_NETWORK_CONNECTION_H

#include "metrics/traffic.h"
#include "network/crew.h"
#include "network/listener.h"
#include "network/web.h"
#include "room/session.h"

/* How long a client may take to say hello, or to collect its last replies once either side is done. */
#define KERF_PATIENCE_MS 60000
/* Past the limit of connections, this many are kept for this long: to be told why, or to ask for /healthz. */
#define KERF_SURPLUS_CONNECTIONS 64
#define KERF_SURPLUS_PATIENCE_MS 1000

typedef struct kerf_connection kerf_connection;
typedef struct kerf_transport kerf_transport;

typedef enum kerf_connection_news {
    KERF_CONNECTION_ADVANCED, /* it may have posted letters, or have slow work */
    KERF_CONNECTION_GONE      /* it is about to be freed */
} kerf_connection_news;

/* What a server's connections share. Zero it, set the first three and `web.site`, then open it. */
typedef struct kerf_connection_owner {
    void (*tell)(void *context, kerf_connection *connection, kerf_connection_news news);
    void *context;
    uv_loop_t *loop;
    kerf_web web;
    kerf_traffic traffic;
    size_t regular, surplus;     /* connections within the limit, and past it */
    KERF_ARRAY(uv_buf_t) slices; /* of the write in hand */
    char buffer[65536];          /* every TCP connection reads into this */
} kerf_connection_owner;

struct kerf_connection {
    kerf_connection_owner *owner;
    const kerf_transport *transport;
    int descriptor;
    kerf_packets writing; /* those that the transport has */
    uint64_t deadline;    /* on the loop's clock, or 0 */
    bool surplus, reading, working, announced;
    bool finishing, closing, closed; /* it sends no more; it is hanging up; its transport has let go */
    kerf_session session;
    kerf_job slow_work;
    char peer[KERF_ADDRESS_BYTES];
    struct {
        uv_tcp_t socket;
        uv_write_t write;
    } tcp;
    struct {
        struct lws *socket;
        size_t packet, at, left; /* in `writing`: how far it has come, and the bytes left of that message */
        kerf_served_bytes file;  /* what an HTTP response has yet to send */
    } web;
};

kerf_status kerf_connection_owner_open(kerf_connection_owner *owner, const kerf_limits *limits, kerf_error *error);
/* Every connection must have been closed. It turns the loop a few times. */
void kerf_connection_owner_close(kerf_connection_owner *owner);

/* One past the limit of connections is `surplus`, and is never admitted. */
kerf_connection *kerf_connection_accept(uv_stream_t *listener, kerf_connection_owner *owner, kerf_lobby *lobby);
/* Lets the session advance, and sends what it has queued. The owner is not told. */
void kerf_connection_pump(kerf_connection *connection);
/* The owner hears that it is gone later, from the loop. */
void kerf_connection_close(kerf_connection *connection);
void kerf_connection_check_deadline(kerf_connection *connection);

/* Whether it has some that has not been started. */
bool kerf_connection_has_slow_work(const kerf_connection *connection);
void kerf_connection_start_slow_work(kerf_connection *connection, kerf_crew *crew);

#endif
