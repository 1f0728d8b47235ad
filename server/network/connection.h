/* Ties a session to a TCP socket. */
#ifndef KERF_NETWORK_CONNECTION_H
#define KERF_NETWORK_CONNECTION_H

#include "network/crew.h"
#include "room/session.h"

#include <uv.h>

/* How long a client may take to say hello, or to collect its last replies once either side is done. */
#define KERF_PATIENCE_MS 60000

typedef struct kerf_connection kerf_connection;

typedef enum kerf_connection_news {
    KERF_CONNECTION_ADVANCED, /* it may have posted letters, or have slow work */
    KERF_CONNECTION_GONE      /* it is about to be freed */
} kerf_connection_news;

typedef struct kerf_connection_owner {
    void (*tell)(void *context, kerf_connection *connection, kerf_connection_news news);
    void *context;
    char buffer[65536]; /* every connection reads into this */
} kerf_connection_owner;

struct kerf_connection {
    uv_tcp_t socket;
    kerf_connection_owner *owner;
    kerf_session session;
    uv_write_t write;
    kerf_packets writing; /* those of the one write in flight */
    uv_shutdown_t shutdown;
    kerf_job slow_work;
    uint64_t deadline; /* on the loop's clock, or 0 */
    bool reading, working, shut_down, closing, closed;
};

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
