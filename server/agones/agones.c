#include "agones/agones.h"

#include "base/error.h"
#include "log.h"

#include <inttypes.h>
#include <string.h>

enum { REPORT_MS = 100, ROUND_MS = 1000, RETRY_MS = 250, SHUTDOWN_TRIES = 3, WARNING_PAUSE_MS = 30000 };
enum { MILLISECOND = 1000000 };

typedef struct report {
    kerf_occupancy occupancy;
    bool healthy;
} report;

struct kerf_agones {
    uint16_t port;
    uv_thread_t thread;

    /* The loop's. */
    const kerf_server *server;
    uv_timer_t timer;
    uint64_t next_round;

    uv_mutex_t mutex;
    uv_cond_t changed;
    report report;
    bool round_due, finished;

    /* The thread's. */
    kerf_standing standing;
    bool served, failing, knows_of_no_counter;
    uint64_t quiet_until;
};

static const kerf_log_topic topic = {.event = "agones"};

static uint64_t milliseconds(void) { return uv_hrtime() / MILLISECOND; }

/* ---- On the loop ---- */

static report take_report(const kerf_server *server) {
    const kerf_lobby *lobby = server->lobby;
    const kerf_room *default_room = kerf_lobby_find(lobby, KERF_DEFAULT_ROOM);
    kerf_condition condition = kerf_server_examine(server);
    int64_t uncounted = default_room != NULL;
    return (report){.occupancy = {.rooms = (int64_t)condition.rooms - uncounted,
                                  .capacity = (int64_t)lobby->settings.def.limits.rooms - uncounted,
                                  .default_in_use = default_room && default_room->seats.count,
                                  .joining = condition.in_fleet && !condition.fleet.member,
                                  .draining = condition.stopping},
                    .healthy = !condition.stalled};
}

static bool are_alike(const kerf_occupancy *a, const kerf_occupancy *b) {
    return a->rooms == b->rooms && a->capacity == b->capacity && a->default_in_use == b->default_in_use &&
           a->joining == b->joining && a->draining == b->draining;
}

/* Only this begins a round, so the pings end if the loop hangs. */
static void on_timer(uv_timer_t *timer) {
    kerf_agones *self = timer->data;
    report fresh = take_report(self->server);
    if (uv_now(timer->loop) < self->next_round && are_alike(&fresh.occupancy, &self->report.occupancy)) return;
    self->next_round = uv_now(timer->loop) + ROUND_MS - REPORT_MS / 2;
    uv_mutex_lock(&self->mutex);
    self->report = fresh;
    self->round_due = true;
    uv_cond_signal(&self->changed);
    uv_mutex_unlock(&self->mutex);
}

/* ---- On the thread ---- */

static kerf_status mend_counter(kerf_agones *self, const kerf_occupancy *occupancy, kerf_error *error) {
    kerf_room_counter found;
    KERF_TRY(kerf_sidecar_read_counter(self->port, &found, error));
    kerf_standing next = self->standing;
    kerf_room_counter wanted = kerf_standing_count(&next, occupancy, found.count, milliseconds());
    if (wanted.count != found.count || wanted.capacity != found.capacity)
        KERF_TRY(kerf_sidecar_change_counter(self->port, found, wanted, error));
    self->standing = next;
    return KERF_OK;
}

static kerf_status mend_state(kerf_agones *self, const kerf_occupancy *occupancy, const kerf_game_server *game_server,
                              kerf_error *error) {
    kerf_agones_step step =
        kerf_standing_step(&self->standing, occupancy, game_server->state, game_server->allocation, milliseconds());
    if (step == KERF_AGONES_STAY) return KERF_OK;
    bool ready = step == KERF_AGONES_ASK_READY;
    KERF_TRY(kerf_sidecar_tell(self->port, ready ? "/ready" : "/allocate", error));
    self->standing.announced = true;
    kerf_log_about(KERF_LOG_NOTE, topic, "asked Agones for the state %s", ready ? "Ready" : "Allocated");
    return KERF_OK;
}

/* A call that is refused must not keep the others back: above all, a node with rooms has to be Allocated. One that
 * gets no answer ends the round, so that the next ping is not late. */
static kerf_status go_round(kerf_agones *self, const report *latest, kerf_error *error) {
    kerf_status status = latest->healthy ? kerf_sidecar_tell(self->port, "/health", error) : KERF_OK;
    if (status == KERF_REFUSED) return status;
    kerf_game_server game_server;
    KERF_TRY(kerf_sidecar_describe(self->port, &game_server, error));
    if (game_server.has_counter) {
        kerf_status counted = mend_counter(self, &latest->occupancy, error);
        if (counted != KERF_OK) status = counted;
    } else if (!self->knows_of_no_counter) {
        self->knows_of_no_counter = true;
        kerf_log_about(KERF_LOG_NOTE, topic, "the GameServer has no counter named \"" KERF_ROOM_COUNTER "\"");
    }
    KERF_TRY(mend_state(self, &latest->occupancy, &game_server, error));
    return status;
}

static void complain(uint16_t port, const kerf_error *error, const char *sequel) {
    kerf_log_about(KERF_LOG_WARNING, topic, "Agones's sidecar at port %u: %s: %s; %s", port, error->place,
                   error->message, sequel);
}

static void take_note(kerf_agones *self, kerf_status status, const kerf_error *error) {
    if (status == KERF_OK) {
        if (self->failing) kerf_log_about(KERF_LOG_NOTE, topic, "Agones's sidecar answers");
        self->failing = false;
    } else if (milliseconds() >= self->quiet_until) {
        complain(self->port, error, "trying again");
        self->failing = true;
        self->quiet_until = milliseconds() + WARNING_PAUSE_MS;
    }
}

static bool await_round(kerf_agones *self, report *latest) {
    uv_mutex_lock(&self->mutex);
    while (!self->round_due && !self->finished) uv_cond_wait(&self->changed, &self->mutex);
    self->served |= self->round_due;
    self->round_due = false;
    *latest = self->report;
    bool goes_on = !self->finished;
    uv_mutex_unlock(&self->mutex);
    return goes_on;
}

static void converse(void *context) {
    kerf_agones *self = context;
    kerf_error error;
    for (report latest; await_round(self, &latest);) take_note(self, go_round(self, &latest, &error), &error);
}

/* ---- Before and after ---- */

kerf_status kerf_agones_await_address(uint16_t port, char address[KERF_PUBLIC_ADDRESS_BYTES], kerf_error *error) {
    kerf_web_take_over_log();
    kerf_agones notes = {.port = port};
    for (uint64_t until = milliseconds() + KERF_ADDRESS_PATIENCE_MS; milliseconds() < until; uv_sleep(RETRY_MS)) {
        kerf_game_server game_server;
        kerf_status status = kerf_sidecar_describe(port, &game_server, error);
        if (status == KERF_OK && !game_server.address[0])
            status = kerf_fail(error, KERF_NOT_FOUND, "GET /gameserver", "it has no address and port yet");
        take_note(&notes, status, error);
        if (status != KERF_OK) continue;
        memcpy(address, game_server.address, sizeof game_server.address);
        kerf_log_about(KERF_LOG_NOTE, topic, "Agones gives this node the address %s", address);
        return KERF_OK;
    }
    return kerf_fail(error, KERF_NOT_FOUND, "--advertise", "is required, since Agones gave no address in %d s",
                     KERF_ADDRESS_PATIENCE_MS / 1000);
}

static void destroy(kerf_agones *self) {
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->mutex);
    free(self);
}

kerf_status kerf_agones_start(kerf_server *server, uint16_t port, kerf_agones **agones, kerf_error *error) {
    kerf_agones *self = KERF_NEW(kerf_agones, 1);
    self->port = port;
    self->server = server;
    uv_mutex_init(&self->mutex);
    uv_cond_init(&self->changed);
    int problem = uv_thread_create(&self->thread, converse, self);
    if (problem) {
        destroy(self);
        return kerf_fail(error, KERF_UNSUPPORTED, "", "can't start a thread: %s", uv_strerror(problem));
    }
    if (server->listener.loopback)
        kerf_log_about(KERF_LOG_WARNING, topic, "bound to loopback, where no client from Agones can reach it (--host)");
    uv_timer_init(&server->loop, &self->timer); /* the server closes it with the rest of its handles */
    self->timer.data = self;
    uv_timer_start(&self->timer, on_timer, 0, REPORT_MS);
    *agones = self;
    return KERF_OK;
}

static void say_shutdown(uint16_t port) {
    kerf_error error;
    for (int try = 0; try < SHUTDOWN_TRIES; try++) {
        if (try) uv_sleep(RETRY_MS);
        if (kerf_sidecar_tell(port, "/shutdown", &error) == KERF_OK) return;
    }
    complain(port, &error, "stopping all the same");
}

void kerf_agones_finish(kerf_agones *self) {
    if (!self) return;
    uv_mutex_lock(&self->mutex);
    self->finished = true;
    uv_cond_signal(&self->changed);
    uv_mutex_unlock(&self->mutex);
    uv_thread_join(&self->thread);
    if (self->served) say_shutdown(self->port);
    destroy(self);
}
