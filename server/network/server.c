#include "network/server.h"

#include "base/error.h"
#include "log.h"
#include "metrics/metrics.h"
#include "room/attendance.h"
#include "room/receipts.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

/* Threads in all, for so many long turns or heavy requests at once. */
enum { MAX_TURN_THREADS = 256, CHORE_THREADS = 2, MAX_CHORE_THREADS = 16, WRITER_THREADS = 2, MAX_WRITER_THREADS = 64 };
enum { MILLISECOND = 1000000, SWEEP_MS = 1000, WARNING_PAUSE_MS = 10000, GOODBYE_MS = 1000 };

/* What schedules one room. */
typedef struct host {
    kerf_server *server;
    kerf_room *room;
    uv_timer_t tick_timer;
    kerf_job turn;
    uint64_t turn_since;
} host;

static bool may_warn(kerf_server *server) {
    if (uv_now(&server->loop) < server->quiet_until) return false;
    server->quiet_until = uv_now(&server->loop) + WARNING_PAUSE_MS;
    return true;
}

static void read_clocks(kerf_server *server) {
    server->lobby->now = uv_hrtime();
    server->lobby->date = (double)time(NULL);
}

/* ---- Recordings ---- */

static void write_recording(kerf_job *job) { kerf_simulation_write(((kerf_room *)job->data)->turn.simulation); }

static void end_writing(kerf_job *job) {
    kerf_room_end_writing(job->data);
    kerf_room_release(job->data);
    free(job);
}

static void begin_writing(kerf_server *server, kerf_room *room) {
    if (!kerf_room_begin_writing(room)) return;
    kerf_job job = {.work = write_recording, .finish = end_writing, .data = kerf_room_retain(room)};
    kerf_crew_submit(server->writers, kerf_duplicate(&job, 1, sizeof job));
}

/* ---- Turns ---- */

static void run_turn(kerf_job *job) { kerf_room_run_turn(((host *)job->data)->room); }

static void end_turn(kerf_job *job) {
    host *self = job->data;
    kerf_room_end_turn(self->room, job->began, job->ended);
}

static void on_tick_timer(uv_timer_t *timer) { kerf_lobby_stir_room(((host *)timer->data)->room); }

static host *take_on(kerf_server *server, kerf_room *room) {
    host *self = room->host = KERF_NEW(host, 1);
    *self = (host){.server = server, .room = room, .turn = {.work = run_turn, .finish = end_turn, .data = self}};
    uv_timer_init(&server->loop, &self->tick_timer);
    self->tick_timer.data = self;
    return self;
}

static void free_host(uv_handle_t *timer) { free(timer->data); }

static void let_go(kerf_room *room) {
    if (room->host) uv_close((uv_handle_t *)&((host *)room->host)->tick_timer, free_host);
    room->host = NULL;
}

/* Starts the room's next turn, or sets the timer for it. */
static void schedule(void *context, kerf_room *room) {
    kerf_server *server = context;
    if (server->fleet && (room->closed || room->leaving)) kerf_fleet_notice(server->fleet, room);
    if (room->closed)
        let_go(room);
    else if (server->writers)
        begin_writing(server, room);
    if (room->closed || server->stopping) return;
    host *self = room->host ? room->host : take_on(server, room);
    if (room->in_turn || room->held) return;
    bool tick_due = kerf_room_take_tick(room);
    if (tick_due || kerf_room_has_work(room)) {
        self->turn_since = server->lobby->now;
        kerf_room_begin_turn(room, tick_due);
        kerf_crew_submit(server->turns, &self->turn);
    } else if (!room->paused) {
        uint64_t wait = kerf_pacer_deadline(&room->pacer) - server->lobby->now;
        uv_timer_start(&self->tick_timer, on_tick_timer, (wait + MILLISECOND - 1) / MILLISECOND, 0);
    }
}

static void destroy_stage(kerf_job *job) { kerf_stage_destroy(job->data); }
static void free_job(kerf_job *job) { free(job); }

static void clear_spent_stages(kerf_server *server) {
    for (kerf_lobby *lobby = server->lobby; lobby->spent.count;) {
        kerf_job job = {.work = destroy_stage, .finish = free_job, .data = lobby->spent.items[--lobby->spent.count]};
        kerf_crew_submit(server->chores, kerf_duplicate(&job, 1, sizeof job));
    }
}

/* ---- Connections ---- */

static void on_connection_news(void *context, kerf_connection *connection, kerf_connection_news news) {
    kerf_server *server = context;
    if (news == KERF_CONNECTION_GONE) {
        size_t at = 0;
        while (server->connections.items[at] != connection) at++;
        server->connections.items[at] = server->connections.items[--server->connections.count];
    } else if (kerf_connection_has_slow_work(connection) && !server->stopping) {
        kerf_connection_start_slow_work(connection, server->chores);
    }
}

static void pump(void *server, kerf_session *session) {
    kerf_connection *connection = (kerf_connection *)((char *)session - offsetof(kerf_connection, session));
    kerf_connection_pump(connection);
    on_connection_news(server, connection, KERF_CONNECTION_ADVANCED);
}

static void on_arrival(uv_stream_t *listener, int status) {
    kerf_server *server = listener->data;
    if (status < 0) {
        if (may_warn(server)) kerf_log(KERF_LOG_WARNING, "can't accept a connection: %s", uv_strerror(status));
        return;
    }
    kerf_connection *connection = kerf_connection_accept(listener, &server->owner, server->lobby);
    kerf_array_push(server->connections, connection);
    uint64_t limit = server->lobby->settings.def.limits.connections;
    if (connection->surplus && may_warn(server))
        kerf_log(KERF_LOG_WARNING, "turning clients away at the limit of %" PRIu64 " (--max-connections)", limit);
}

/* ---- Health ---- */

kerf_condition kerf_server_examine(const kerf_server *server) {
    const kerf_lobby *lobby = server->lobby;
    kerf_condition condition = {.rooms = lobby->rooms.count,
                                .clients = lobby->counters.clients,
                                .full = server->owner.surplus > 0,
                                .stopping = server->stopping || server->drain_until};
    for (size_t i = 0; i < lobby->rooms.count; i++) {
        const kerf_room *room = lobby->rooms.items[i];
        const host *self = room->host;
        condition.bodies += room->body_count;
        condition.paused += room->paused;
        condition.overloaded += room->pacer.overloaded;
        condition.unrecorded += room->turn.simulation->recording_failed;
        condition.stalled += self && room->in_turn && lobby->now - self->turn_since > KERF_STALL_SECONDS * KERF_SECOND;
    }
    condition.in_fleet = server->fleet != NULL;
    if (server->fleet) condition.fleet = kerf_fleet_examine(server->fleet);
    return condition;
}

static bool write_health(void *server, kerf_bytes *out) {
    kerf_condition condition = kerf_server_examine(server);
    return kerf_write_health(out, &condition);
}

static void write_metrics(void *context, kerf_bytes *out) {
    const kerf_server *server = context;
    kerf_condition condition = kerf_server_examine(server);
    kerf_write_metrics(out, &condition, &server->lobby->counters, &server->owner.traffic);
}

/* ---- The loop ---- */

static void on_backlog(uv_idle_t *idle) { uv_idle_stop(idle); }

static bool owes_goodbyes(const kerf_server *server) {
    for (size_t i = 0; i < server->connections.count; i++)
        if (server->connections.items[i]->session.state == KERF_SESSION_OVER) return true;
    return false;
}

/* A node of a fleet hands its rooms on first, and gives their clients a moment to read where to. */
static bool has_drained(kerf_server *server) {
    uint64_t now = uv_now(&server->loop);
    bool due = !server->lobby->counters.clients || now >= server->drain_until;
    if (!server->fleet) return due;
    if (due && !server->leave_by) server->leave_by = now + UINT64_C(1000) * KERF_MAX_HANDOVER_SECONDS;
    if (kerf_fleet_drain(server->fleet, server->leave_by != 0) && server->leave_by) {
        if (!owes_goodbyes(server)) return true;
        if (server->leave_by > now + GOODBYE_MS) server->leave_by = now + GOODBYE_MS;
    }
    return server->leave_by && now >= server->leave_by;
}

static void attend(uv_prepare_t *attendant) {
    kerf_server *server = attendant->data;
    kerf_lobby *lobby = server->lobby;
    read_clocks(server);
    kerf_lobby_visit_sessions(lobby, pump, server);
    uv_update_time(&server->loop);
    read_clocks(server);
    kerf_lobby_visit_rooms(lobby, schedule, server);
    clear_spent_stages(server);
    if (server->drain_until && !server->stopping) server->stopping = has_drained(server);
    if (server->fleet) kerf_fleet_attend(server->fleet);
    if (lobby->stirred_sessions.count || lobby->stirred_rooms.count) uv_idle_start(&server->backlog, on_backlog);
    if (server->stopping && kerf_crew_is_idle(server->turns) && kerf_crew_is_idle(server->writers))
        uv_stop(&server->loop);
}

static void on_sweep_timer(uv_timer_t *timer) {
    kerf_server *server = timer->data;
    read_clocks(server);
    kerf_lobby_sweep(server->lobby);
    for (size_t i = 0; i < server->connections.count; i++) kerf_connection_check_deadline(server->connections.items[i]);
}

/* ---- Starting and stopping ---- */

static void on_stop_request(uv_async_t *request) { ((kerf_server *)request->data)->stopping = true; }

static void begin_draining(kerf_server *server) {
    if (server->drain_until) return;
    uint64_t seconds = server->lobby->settings.def.limits.drain_seconds;
    kerf_log_topic topic = {.event = "draining"};
    server->stopping |= !seconds && !server->fleet;
    server->drain_until = uv_now(&server->loop) + 1000 * seconds;
    if (server->fleet)
        kerf_log_about(KERF_LOG_NOTE, topic, "stopping when the rooms have been handed on");
    else if (!server->stopping)
        kerf_log_about(KERF_LOG_NOTE, topic, "stopping when the clients have left, or in %" PRIu64 " s", seconds);
}

static void on_drain_request(uv_async_t *request) { begin_draining(request->data); }

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    kerf_server *server = handle->data;
    server->stopping |= server->signalled;
    server->signalled = true;
    begin_draining(server);
}

kerf_status kerf_server_open(kerf_server *server, kerf_lobby *lobby, kerf_error *error) {
    const kerf_service_def *def = &lobby->settings.def;
    int problem = uv_loop_init(&server->loop);
    if (problem) return kerf_fail(error, KERF_UNSUPPORTED, "", "can't start an event loop: %s", uv_strerror(problem));
    server->lobby = lobby;
    read_clocks(server);
    server->owner.tell = on_connection_news;
    server->owner.context = server->sweep_timer.data = server->listener.socket.data = server;
    server->attendant.data = server->stop_request.data = server->drain_request.data = server;
    server->turns =
        kerf_crew_create(&server->loop, def->workers ? def->workers : uv_available_parallelism(), MAX_TURN_THREADS);
    server->chores = kerf_crew_create(&server->loop, CHORE_THREADS, MAX_CHORE_THREADS);
    server->writers = kerf_crew_create(&server->loop, WRITER_THREADS, MAX_WRITER_THREADS);
    uv_prepare_init(&server->loop, &server->attendant);
    uv_idle_init(&server->loop, &server->backlog);
    uv_timer_init(&server->loop, &server->sweep_timer);
    uv_async_init(&server->loop, &server->stop_request, on_stop_request);
    uv_async_init(&server->loop, &server->drain_request, on_drain_request);
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < KERF_COUNT_OF(server->signals) && def->catch_signals; i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    server->owner.loop = &server->loop;
    server->owner.web.site = (kerf_site){def->allowed_origins, false, write_health, write_metrics, server, NULL};
    KERF_TRY(kerf_connection_owner_open(&server->owner, &def->limits, error));
    return kerf_listener_open(&server->listener, &server->loop, def->host, def->port, on_arrival, error);
}

static bool knows_origin(void *server, const char *origin) {
    return kerf_fleet_knows_origin(((kerf_server *)server)->fleet, origin);
}

kerf_status kerf_server_join(kerf_server *server, kerf_stage *stage, kerf_error *error) {
    server->owner.web.site.knows_origin = knows_origin;
    return kerf_fleet_open(server->lobby, &server->loop, server->chores, server->listener.address, stage,
                           &server->fleet, error);
}

void kerf_server_run(kerf_server *server) {
    /* Bringing rooms back takes a while, and their clients could not come meanwhile. */
    read_clocks(server);
    kerf_lobby_restart_absences(server->lobby);
    uv_timer_start(&server->sweep_timer, on_sweep_timer, SWEEP_MS, SWEEP_MS);
    if (server->fleet) kerf_fleet_start(server->fleet);
    uv_prepare_start(&server->attendant, attend);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_prepare_stop(&server->attendant);
}

void kerf_server_stop(kerf_server *server) { uv_async_send(&server->stop_request); }
void kerf_server_drain(kerf_server *server) { uv_async_send(&server->drain_request); }

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

void kerf_server_close(kerf_server *server) {
    kerf_lobby *lobby = server->lobby;
    if (!lobby) return;
    server->stopping = true;
    if (server->listener.socket.loop) close_handle((uv_handle_t *)&server->listener.socket, NULL);
    for (size_t i = 0; i < server->connections.count; i++) kerf_connection_close(server->connections.items[i]);
    kerf_fleet_close(server->fleet);
    while (!kerf_crew_is_idle(server->chores)) uv_run(&server->loop, UV_RUN_ONCE);
    kerf_connection_owner_close(&server->owner);
    kerf_crew_destroy(server->writers);
    server->writers = NULL; /* what is left is written as each recording ends */
    kerf_lobby_visit_rooms(lobby, schedule, server);
    for (size_t i = 0; i < lobby->rooms.count; i++) let_go(lobby->rooms.items[i]);
    kerf_crew_destroy(server->turns);
    kerf_crew_destroy(server->chores);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    kerf_array_free(server->connections);
}
