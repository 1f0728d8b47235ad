/* A room between its turns, on the I/O thread. */
#include "log.h"
#include "room/attendance.h"
#include "room/receipts.h"

#include <stdio.h>

#define WARNING_PAUSE (10 * KERF_SECOND)

enum { MOST_UNREAD = 256, MOST_UNREAD_BYTES = 1024 }; /* letters that wait for a tick's turn, and the size of each */

void kerf_room_start(kerf_room *room, kerf_lobby *lobby, const char *name, kerf_simulation *simulation, bool paused) {
    *room = (kerf_room){.lobby = lobby,
                        .tick_rate = kerf_world_settings(simulation->world).tick_rate,
                        .threads = kerf_world_execution(simulation->world).threads,
                        .scene = simulation->scene.spec.name,
                        .loader = simulation->scene.loader,
                        .tick = kerf_world_tick(simulation->world),
                        .body_count = kerf_body_count(simulation->world),
                        .paused = paused,
                        .speed = 1,
                        .references = 1,
                        .turn = {.simulation = simulation, .paused = paused, .speed = 1}};
    snprintf(room->name, sizeof room->name, "%s", name);
    room->loader.meshes = lobby->settings.assets;
    kerf_array_push(lobby->rooms, room);
    kerf_lobby_stir_room(room);
}

static size_t body_count_of(const struct kerf_turn *turn) {
    return turn->screening ? turn->screening->reader.picture.by_id[KERF_ENTITY_BODY].count
                           : kerf_body_count(turn->simulation->world);
}

void kerf_room_screen(kerf_room *room, kerf_screening *screening) {
    room->turn.screening = screening;
    room->recording = &screening->facts;
    room->scene = screening->scene;
    room->tick = kerf_turn_tick(&room->turn);
    room->body_count = body_count_of(&room->turn);
}

kerf_room *kerf_room_retain(kerf_room *room) {
    room->references++;
    return room;
}

void kerf_room_release(kerf_room *room) {
    if (!room || --room->references) return;
    struct kerf_turn *turn = &room->turn;
    kerf_letters *lists[] = {&room->inbox, &turn->arrived, &turn->commands, &turn->steps, &turn->questions};
    for (size_t i = 0; i < KERF_COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i]->count; k++) kerf_letter_free(lists[i]->items[k]);
        kerf_array_free(*lists[i]);
    }
    kerf_audience_free(&turn->audience);
    for (size_t i = 0; i < room->withheld.count; i++) kerf_delivery_complete(room->withheld.items[i], false);
    kerf_array_free(room->withheld);
    kerf_array_free(turn->outbox);
    kerf_memoir_free(&turn->memoir);
    kerf_array_free(turn->cooldowns);
    kerf_grips_free(&turn->grips);
    kerf_census_free(&turn->census);
    kerf_array_free(room->seats);
    if (!room->stage) return;
    kerf_array_push(room->lobby->spent, room->stage);
    free(room);
}

kerf_listed_room kerf_room_describe(const kerf_room *room) {
    const kerf_agency *agency = room->lobby->agency;
    return (kerf_listed_room){.room = room->name,
                              .tick = room->tick,
                              .tick_rate = room->tick_rate,
                              .clients = room->counters.clients,
                              .bodies = room->body_count,
                              .paused = room->paused,
                              .overloaded = room->pacer.overloaded,
                              .address = agency ? &agency->address : NULL};
}

/* Players steer in every tick, and a turn to read each of those letters early would only wake a thread. */
static bool can_wait(const kerf_room *room, const kerf_letter *letter) {
    const kerf_request_spec *spec = &letter->order.request.spec;
    return letter->from && letter->order.error.status == KERF_OK && spec->type == KERF_REQUEST_COMMAND &&
           (spec->command.type == KERF_COMMAND_MOVE || spec->command.type == KERF_COMMAND_DRIVE) &&
           !spec->command.tick && letter->size <= MOST_UNREAD_BYTES && room->inbox.count < MOST_UNREAD;
}

void kerf_room_post(kerf_room *room, kerf_letter *letter) {
    kerf_mailbox *from = letter->from;
    if (from) {
        kerf_request_type type = letter->order.request.spec.type;
        bool waits_for_tick = type == KERF_REQUEST_COMMAND && letter->order.error.status == KERF_OK;
        bool read_ahead = type == KERF_REQUEST_QUERY || type == KERF_REQUEST_COMMAND;
        from->unanswered++;
        letter->holds = !waits_for_tick && (!read_ahead || from->unanswered >= KERF_MAX_UNANSWERED_QUERIES);
        if (letter->holds) from->held = true;
    }
    room->pressing |= !can_wait(room, letter);
    kerf_array_push(room->inbox, letter);
    kerf_lobby_stir_room(room);
}

static void report_pace(kerf_room *room, bool was_overloaded) {
    kerf_announce_pace(room);
    kerf_log_topic topic = {.event = room->pacer.overloaded ? "overloaded" : "recovered", .room = room->name};
    if (!room->pacer.overloaded) {
        kerf_log_about(KERF_LOG_NOTE, topic, "the room keeps its tick rate again");
    } else if (!was_overloaded || room->lobby->now >= room->quiet_until) {
        room->quiet_until = room->lobby->now + WARNING_PAUSE;
        kerf_log_about(KERF_LOG_WARNING, topic, "the room is overloaded: it takes %.1f of its %g ticks a second",
                       room->pacer.pace * room->speed * room->tick_rate, room->speed * room->tick_rate);
    }
}

bool kerf_room_take_tick(kerf_room *room) {
    uint64_t now = room->lobby->now;
    bool was_overloaded = room->pacer.overloaded, due = false;
    if (room->paused || !room->pacing) room->pacer = kerf_pacer_start(room->tick_rate, now);
    room->pacing = !room->paused;
    if (room->pacer.speed != room->speed) kerf_pacer_set_speed(&room->pacer, room->speed, now);
    uint64_t deadline = kerf_pacer_deadline(&room->pacer), lost = 0;
    if (now >= deadline) {
        due = true;
        room->deadline = deadline;
        lost = kerf_pacer_take(&room->pacer, now);
        KERF_COUNT(room->lobby, room, lost_time, lost);
    }
    if (lost || was_overloaded != room->pacer.overloaded) report_pace(room, was_overloaded);
    return due;
}

bool kerf_room_has_work(const kerf_room *room) {
    if (room->inbox.count && (room->pressing || room->paused || room->leaving)) return true;
    if (room->turn.audience.behind) return true;
    return room->paused && !kerf_room_awaits_disk(room) &&
           (room->tick < room->turn.goal || kerf_audience_has_recovered(&room->turn.audience, KERF_CLOGGED_BYTES));
}

static void take_inbox(kerf_room *room) {
    kerf_letters empty = room->turn.arrived;
    room->turn.arrived = room->inbox;
    room->inbox = empty;
    room->pressing = false;
}

void kerf_room_begin_turn(kerf_room *room, bool tick_due) {
    room->in_turn = true;
    take_inbox(room);
    room->turn.tick_due = tick_due;
    kerf_grips_review(&room->turn.grips);
    kerf_audience_review(&room->turn.audience, room->paused ? KERF_CLOGGED_BYTES : KERF_LAGGING_BYTES);
}

static void count_phases(kerf_room *room, uint64_t left) {
    for (int phase = 0; phase < KERF_TICK_PHASES; phase++) {
        uint64_t time = phase < KERF_TICK_CLIENTS ? room->turn.simulation->phases[phase].last : left;
        KERF_COUNT(room->lobby, room, phase_times[phase], time);
        left -= time < left ? time : left;
    }
}

static void count_turn(kerf_room *room, bool stepped, uint64_t began, uint64_t ended) {
    kerf_counters *both[] = {&room->counters, &room->lobby->counters};
    for (size_t i = 0; i < KERF_COUNT_OF(both); i++) {
        if (stepped) kerf_histogram_add(&both[i]->tick_time, ended - began);
        if (stepped && room->deadline) kerf_histogram_add(&both[i]->tick_lateness, began - room->deadline);
        for (int status = KERF_OK + 1; status < KERF_STATUS_COUNT; status++)
            both[i]->refusals[status] += room->turn.refusals[status];
    }
    if (stepped) count_phases(room, ended - began);
    if (stepped) room->turn.tick_times[room->turn.timed++ % KERF_TIMED_TICKS] = ended - began;
    for (int status = 0; status < KERF_STATUS_COUNT; status++) room->turn.refusals[status] = 0;
    room->deadline = 0;
}

void kerf_room_end_turn(kerf_room *room, uint64_t began, uint64_t ended) {
    struct kerf_turn *turn = &room->turn;
    room->in_turn = false;
    if (turn->closed) { /* what came meanwhile needs only refusing */
        take_inbox(room);
        kerf_room_run_turn(room);
    }
    count_turn(room, kerf_turn_tick(turn) == room->tick + 1, began, ended);
    room->tick = kerf_turn_tick(turn);
    room->body_count = body_count_of(turn);
    room->waiting_count = turn->commands.count;
    room->paused = turn->paused;
    room->speed = turn->speed;
    kerf_room_deliver(room);
    kerf_lobby_stir_room(room);
    if (!turn->closed) return;
    kerf_log_topic topic = {.event = room->successor ? "room_restarted" : "room_closed", .room = room->name};
    kerf_log_about(KERF_LOG_NOTE, topic, "%s a room", room->successor ? "restarted" : "closed");
    kerf_lobby_remove(room->lobby, room);
}
