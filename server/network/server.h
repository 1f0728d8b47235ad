/* Serves a lobby's rooms on one port. The libuv loop owns time and sockets; turns, slow requests and recordings
 * each have a crew. */
#ifndef KERF_NETWORK_SERVER_H
#define KERF_NETWORK_SERVER_H

#include "fleet/fleet.h"
#include "metrics/health.h"
#include "network/connection.h"
#include "network/listener.h"

/* That a node goes on handing its rooms over, once its time to drain has run out. */
#define KERF_MAX_HANDOVER_SECONDS 20

typedef struct kerf_server {
    uv_loop_t loop;
    kerf_listener listener;
    uv_signal_t signals[2];
    uv_async_t stop_request, drain_request;
    bool stopping, signalled;
    uint64_t drain_until; /* on the loop's clock, after a signal; else 0 */
    uint64_t leave_by;    /* likewise, once a node of a fleet lets go of all its rooms */

    kerf_lobby *lobby;
    kerf_fleet *fleet; /* or NULL; the server's owner destroys it */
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
/* Makes it a node of the fleet that the settings name, as kerf_fleet_open does. */
kerf_status kerf_server_join(kerf_server *server, kerf_stage *stage, kerf_error *error);
/* Returns after kerf_server_stop or a signal, with every room between turns. */
void kerf_server_run(kerf_server *server);
/* Any thread may call these. The second does what a first signal does. */
void kerf_server_stop(kerf_server *server);
void kerf_server_drain(kerf_server *server);
/* On the loop's thread. */
kerf_condition kerf_server_examine(const kerf_server *server);
/* Closes every connection, and waits for slow requests that have begun. */
void kerf_server_close(kerf_server *server);

#endif
