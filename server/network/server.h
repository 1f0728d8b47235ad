/* Serves a room over TCP. The libuv loop owns time and sockets; turns and slow requests run on its pool. */
#ifndef KERF_NETWORK_SERVER_H
#define KERF_NETWORK_SERVER_H

#include "network/connection.h"
#include "network/listener.h"
#include "room/pacer.h"

#define KERF_MAX_CONNECTIONS 4096

typedef struct kerf_server {
    uv_loop_t loop;
    kerf_listener listener;
    uv_signal_t signals[2];
    bool stopping;

    kerf_room *room;
    uv_timer_t tick_timer;
    kerf_pacer pacer;
    uv_work_t turn;
    bool in_turn, pacing;
    uint64_t quiet_until; /* no further warning about overload or connections until then */

    kerf_connection_owner owner;
    KERF_ARRAY(kerf_connection *) connections;
    uv_timer_t sweep_timer;
    uv_idle_t backlog; /* runs while a session has requests left over */
    uint64_t last_client;
    size_t slow_jobs;
} kerf_server;

/* Listens, and from then on catches SIGTERM and SIGINT. A zeroed server must not move after this. Call
 * kerf_server_close after a failure too. */
kerf_status kerf_server_open(kerf_server *server, kerf_room *room, const char *host, uint16_t port, kerf_error *error);
/* Returns after a signal, with the room between turns. */
void kerf_server_run(kerf_server *server);
/* Closes every connection, and waits for slow requests that have begun. */
void kerf_server_close(kerf_server *server);

#endif
