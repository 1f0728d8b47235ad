#include "network/server.h"

#include "base/error.h"
#include "log.h"

#include <signal.h>

/* libuv's pool has four threads, so that slow requests never leave a turn waiting for one. */
enum { MAX_SLOW_JOBS = 2 };
enum { MILLISECOND = 1000000, SWEEP_MS = 1000, WARNING_PAUSE_MS = 10000 };

static void schedule(kerf_server *server);
static void pump_all(kerf_server *server);

static bool may_warn(kerf_server *server) {
    if (uv_now(&server->loop) < server->quiet_until) return false;
    server->quiet_until = uv_now(&server->loop) + WARNING_PAUSE_MS;
    return true;
}

/* ---- Turns ---- */

static void run_turn(uv_work_t *work) { kerf_room_run_turn(((kerf_server *)work->data)->room); }

static void end_turn(uv_work_t *work, int status) {
    (void)status;
    kerf_server *server = work->data;
    kerf_room_end_turn(server->room);
    server->in_turn = false;
    pump_all(server);
}

static void on_tick_timer(uv_timer_t *timer) { schedule(timer->data); }

static bool take_tick(kerf_server *server, uint64_t now) {
    const kerf_room *room = server->room;
    if (!room->paused && !server->pacing) server->pacer = kerf_pacer_start(room->tick_rate, now);
    server->pacing = !room->paused;
    if (room->paused || now < kerf_pacer_deadline(&server->pacer)) return false;
    uint64_t lost = kerf_pacer_take(&server->pacer, now);
    if (lost && may_warn(server))
        kerf_log(KERF_LOG_WARNING, "room %s can't keep its tick rate, and has given up %.1f s", room->name,
                 (double)lost / 1e9);
    return true;
}

/* Starts the room's next turn, or sets the timer for it. */
static void schedule(kerf_server *server) {
    if (server->in_turn) return;
    if (server->stopping) {
        uv_stop(&server->loop);
        return;
    }
    uint64_t now = uv_hrtime();
    bool tick_due = take_tick(server, now);
    if (tick_due || kerf_room_has_work(server->room)) {
        server->in_turn = true;
        kerf_room_begin_turn(server->room, tick_due);
        uv_queue_work(&server->loop, &server->turn, run_turn, end_turn);
    } else if (server->pacing) {
        uint64_t wait = kerf_pacer_deadline(&server->pacer) - now;
        uv_update_time(&server->loop);
        uv_timer_start(&server->tick_timer, on_tick_timer, (wait + MILLISECOND - 1) / MILLISECOND, 0);
    }
}

/* ---- Connections ---- */

/* The client that has waited longest goes first. */
static void start_slow_jobs(kerf_server *server) {
    while (server->slow_jobs < MAX_SLOW_JOBS && !server->stopping) {
        kerf_connection *first = NULL;
        for (size_t i = 0; i < server->connections.count; i++) {
            kerf_connection *connection = server->connections.items[i];
            if (kerf_connection_has_slow_work(connection) && (!first || connection->slow_since < first->slow_since))
                first = connection;
        }
        if (!first) return;
        server->slow_jobs++;
        kerf_connection_start_slow_work(first);
    }
}

static void on_backlog(uv_idle_t *idle) { pump_all(idle->data); }

static void note_backlog(kerf_server *server, const kerf_connection *connection) {
    if (!connection->closing && kerf_session_has_more(&connection->session))
        uv_idle_start(&server->backlog, on_backlog);
}

static void pump_all(kerf_server *server) {
    uv_idle_stop(&server->backlog);
    for (size_t i = 0; i < server->connections.count; i++) {
        kerf_connection_pump(server->connections.items[i]);
        note_backlog(server, server->connections.items[i]);
    }
    start_slow_jobs(server);
    schedule(server);
}

static void on_connection_news(void *context, kerf_connection *connection, kerf_connection_news news) {
    kerf_server *server = context;
    if (news == KERF_CONNECTION_GONE) {
        size_t at = 0;
        while (server->connections.items[at] != connection) at++;
        server->connections.items[at] = server->connections.items[--server->connections.count];
        return;
    }
    if (news == KERF_CONNECTION_SLOW_WORK_DONE) server->slow_jobs--;
    if (news == KERF_CONNECTION_SLOW_WORK_DONE || kerf_connection_has_slow_work(connection)) start_slow_jobs(server);
    note_backlog(server, connection);
    if (!server->stopping) schedule(server);
}

static void on_arrival(uv_stream_t *listener, int status) {
    kerf_server *server = listener->data;
    if (status < 0) {
        if (may_warn(server)) kerf_log(KERF_LOG_WARNING, "can't accept a connection: %s", uv_strerror(status));
        return;
    }
    kerf_connection *connection = kerf_connection_accept(listener, &server->owner, server->room, ++server->last_client);
    kerf_array_push(server->connections, connection);
    if (server->connections.count <= KERF_MAX_CONNECTIONS) return;
    kerf_connection_close(connection);
    if (may_warn(server)) kerf_log(KERF_LOG_WARNING, "turning clients away at the limit of %d", KERF_MAX_CONNECTIONS);
}

static void on_sweep_timer(uv_timer_t *timer) {
    kerf_server *server = timer->data;
    for (size_t i = 0; i < server->connections.count; i++) kerf_connection_check_deadline(server->connections.items[i]);
}

/* ---- Starting and stopping ---- */

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    kerf_server *server = handle->data;
    server->stopping = true;
    schedule(server);
}

kerf_status kerf_server_open(kerf_server *server, kerf_room *room, const char *host, uint16_t port, kerf_error *error) {
    int problem = uv_loop_init(&server->loop);
    if (problem) return kerf_fail(error, KERF_UNSUPPORTED, "", "can't start an event loop: %s", uv_strerror(problem));
    server->room = room;
    server->owner.tell = on_connection_news;
    server->owner.context = server->turn.data = server->tick_timer.data = server->sweep_timer.data = server;
    server->listener.socket.data = server->backlog.data = server;
    uv_idle_init(&server->loop, &server->backlog);
    uv_timer_init(&server->loop, &server->tick_timer);
    uv_timer_init(&server->loop, &server->sweep_timer);
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < KERF_COUNT_OF(server->signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    return kerf_listener_open(&server->listener, &server->loop, host, port, on_arrival, error);
}

void kerf_server_run(kerf_server *server) {
    uv_timer_start(&server->sweep_timer, on_sweep_timer, SWEEP_MS, SWEEP_MS);
    schedule(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

void kerf_server_close(kerf_server *server) {
    if (!server->room) return;
    server->stopping = true;
    for (size_t i = 0; i < server->connections.count; i++) kerf_connection_close(server->connections.items[i]);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    kerf_array_free(server->connections);
}
