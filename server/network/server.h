/* Serves a lobby's rooms on one port. The libuv loop owns time and sockets; turns, slow requests and recordings
 * each have a crew. */
#ifndef KERF_NETWORK_SERVER_H
#define KERF_NETWORK_SERVER_H

#include "network/connection.h"
#include "network/listener.h"

typedef struct kerf_server {
    uv_loop_t loop;
    kerf_listener listener;
    uv_signal_t signals[2];
    uv_async_t stop_request;
    bool stopping;
    uint64_t drain_until; /* on the loop's clock, after a signal; else 0 */

    kerf_lobby *lobby;
    kerf_crew *turns, *chores, *writers;
    uv_prepare_t attendant; /* deals with what has been stirred, each time before the loop waits */
    uv_idle_t backlog;      /* keeps the loop from waiting while some of that is left over */
    uv_timer_t sweep_timer;
    uint64_t quiet_until; /* no further warning about connections until then */

    kerf_connection_owner owner;
    KERF_ARRAY(kerf_connection *) connections;
} kerf_server;

/* Listens where the lobby's settings say. A zeroed server must not move after this. Call kerf_server_close after a
 * failure too. */
kerf_status kerf_server_open(kerf_server *server, kerf_lobby *lobby, kerf_error *error);
/* Returns after kerf_server_stop or a signal, with every room between turns. */
void kerf_server_run(kerf_server *server);
/* Any thread may call it. */
void kerf_server_stop(kerf_server *server);
/* Closes every connection, and waits for slow requests that have begun. */
void kerf_server_close(kerf_server *server);

#endif
