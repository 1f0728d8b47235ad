#include "room/attendance.h"

#include "base/error.h"
#include "room/players.h"
#include "room/receipts.h"

#include <string.h>

static const kerf_limits *limits_of(const kerf_lobby *lobby) { return &lobby->settings.def.limits; }

/* ---- Going ---- */

static void vacate(kerf_session *session, const char *reason) {
    kerf_room *room = session->room;
    if (reason)
        kerf_session_send(session, NULL, &kerf_goodbye_schema, &(kerf_goodbye){.tick = room->tick, .reason = reason});
    session->state = KERF_SESSION_OVER;
    session->mailbox->closed = true;
    session->seat->session = NULL;
    session->seat->away_since = room->lobby->now;
    room->lobby->absent++;
    room->lobby->counters.clients--;
    room->counters.clients--;
    if (reason) kerf_lobby_stir_session(session);
}

static void remove_seat(kerf_room *room, kerf_seat *seat, const char *reason) {
    if (seat->session) vacate(seat->session, reason);
    size_t at = room->seats.count - 1;
    while (room->seats.items[at] != seat) at--;
    room->seats.items[at] = room->seats.items[--room->seats.count];
    room->lobby->absent--;
    seat->gone = true;
    kerf_seat_release(seat);
}

void kerf_unseat(kerf_room *room, kerf_seat *seat, const char *reason) {
    if (seat->session || seat->expected) kerf_player_halt(room, seat);
    kerf_player_leave(room, seat);
    remove_seat(room, seat, reason);
}

void kerf_dismiss(kerf_session *session, const char *reason) {
    kerf_seat *seat = session->seat;
    if (!seat || seat->session != session) return;
    vacate(session, reason);
    kerf_player_halt(session->room, seat);
    /* A room has only so many players, but others could come and go without end. */
    if (!seat->player[0] && session->lobby->absent > limits_of(session->lobby)->connections)
        kerf_unseat(session->room, seat, NULL);
}

void kerf_send_on(kerf_room *room, const kerf_address *address) {
    kerf_goodbye goodbye = {.tick = room->tick, .reason = "moved", .address = address};
    for (size_t i = 0; i < room->seats.count; i++) {
        kerf_session *session = room->seats.items[i]->session;
        if (!session) continue;
        kerf_session_send(session, NULL, &kerf_goodbye_schema, &goodbye);
        vacate(session, NULL);
        kerf_lobby_stir_session(session);
    }
}

/* ---- Coming ---- */

static kerf_status find_grant(const kerf_lobby *lobby, const kerf_hello *hello, const char *room, kerf_claims *grant,
                              kerf_error *error) {
    if (kerf_admit(&lobby->settings.admission, hello->token, room, lobby->date, grant, error) != KERF_OK)
        return error->status = KERF_UNAUTHORIZED;
    if (hello->role && *hello->role > (uint32_t)grant->role)
        return kerf_fail(error, KERF_UNAUTHORIZED, "role", "the token is only a %s's", kerf_role_name(grant->role));
    if (hello->role) grant->role = (kerf_role)*hello->role;
    return KERF_OK;
}

static kerf_seat *find_by_key(const kerf_lobby *lobby, const kerf_hello *hello, kerf_room **room) {
    kerf_key_digest digest = kerf_key_digest_of(hello->resume);
    for (size_t i = 0; i < lobby->rooms.count; i++) {
        *room = lobby->rooms.items[i];
        if (hello->room && strcmp(hello->room, (*room)->name) != 0) continue;
        for (size_t k = 0; k < (*room)->seats.count; k++)
            if (kerf_seat_has_key((*room)->seats.items[k], &digest)) return (*room)->seats.items[k];
    }
    return NULL;
}

kerf_status kerf_find_wanted_room(const kerf_lobby *lobby, const kerf_hello *hello, const char **name,
                                  kerf_error *error) {
    kerf_room *room;
    *name = hello->room ? hello->room : KERF_DEFAULT_ROOM;
    if (!hello->room && hello->resume && find_by_key(lobby, hello, &room)) *name = room->name;
    kerf_claims grant;
    return find_grant(lobby, hello, *name, &grant, error);
}

static kerf_status find_old_seat(const kerf_lobby *lobby, const kerf_hello *hello, kerf_room **room, kerf_seat **seat,
                                 kerf_error *error) {
    *seat = find_by_key(lobby, hello, room);
    if (!*seat)
        return kerf_fail(error, KERF_NOT_FOUND, "resume", "no client has this key; it may have been away too long");
    kerf_claims grant;
    KERF_TRY(find_grant(lobby, hello, (*room)->name, &grant, error));
    const kerf_claims *seated = &(*seat)->grant;
    bool role_fits = hello->role ? seated->role == grant.role : seated->role <= grant.role;
    if (role_fits && strcmp(seated->room, grant.room) == 0 && strcmp(seated->subject, grant.subject) == 0)
        return kerf_player_check_backlog(*room, *seat, error);
    return kerf_fail(error, KERF_UNAUTHORIZED, "token", "is not that of the client to be resumed");
}

static kerf_status find_new_seat(kerf_lobby *lobby, const kerf_hello *hello, kerf_room **room, kerf_seat **seat,
                                 kerf_error *error) {
    const char *name = hello->room ? hello->room : KERF_DEFAULT_ROOM;
    kerf_claims grant;
    KERF_TRY(find_grant(lobby, hello, name, &grant, error));
    *room = kerf_lobby_find(lobby, name);
    if (!*room) return kerf_fail(error, KERF_NOT_FOUND, "room", "no room is named \"%s\"", name);
    *seat = kerf_seat_create(++lobby->last_client, &grant);
    kerf_seat *former;
    if (kerf_player_enrol(*room, *seat, &former, error) != KERF_OK) {
        kerf_seat_release(*seat);
        return error->status;
    }
    /* A player who has lost its key, as in a crash, gets its character back by its token alone. */
    if (former) {
        kerf_player_halt(*room, *seat);
        remove_seat(*room, former, "replaced");
    } else {
        kerf_player_join(*room, *seat);
    }
    kerf_array_push((*room)->seats, *seat);
    lobby->absent++;
    return KERF_OK;
}

static void take_seat(kerf_session *session, kerf_room *room, kerf_seat *seat) {
    kerf_lobby *lobby = session->lobby;
    if (seat->session) vacate(seat->session, "replaced");
    seat->session = session;
    seat->expected = false;
    lobby->absent--;
    KERF_COUNT(lobby, room, clients, 1);
    session->state = KERF_SESSION_ADMITTED;
    session->room = kerf_room_retain(room);
    session->seat = kerf_seat_retain(seat);
    session->client = seat->client;
    session->heard_time = session->told_time = lobby->now;
    const kerf_limits *limits = limits_of(lobby);
    bool trusted = seat->grant.role == KERF_ROLE_ADMIN || limits->message_bytes < limits->player_message_bytes;
    session->frames.max_bytes = trusted ? limits->message_bytes : limits->player_message_bytes;
}

static void welcome(kerf_session *session, const kerf_request *request) {
    const kerf_room *room = session->room;
    const kerf_seat *seat = session->seat;
    kerf_welcome welcome = {.protocol = KERF_PROTOCOL_VERSION,
                            .simulation = KERF_SIMULATION_VERSION,
                            .client = seat->client,
                            .room = room->name,
                            .scene = room->scene,
                            .max_message_bytes = session->frames.max_bytes,
                            .role = kerf_role_name(seat->grant.role),
                            .tick = room->tick,
                            .tick_rate = room->tick_rate,
                            .paused = room->paused,
                            .speed = room->speed,
                            .recording = room->recording,
                            .resume = request->spec.hello.resume ? request->spec.hello.resume : seat->key,
                            .resumed = request->spec.hello.resume != NULL,
                            .heartbeat = KERF_HEARTBEAT_SECONDS,
                            .idle_timeout = limits_of(room->lobby)->idle_seconds,
                            .resume_timeout = limits_of(room->lobby)->resume_seconds};
    const kerf_agency *agency = room->lobby->agency;
    if (agency && agency->node_count) {
        welcome.nodes = agency->nodes;
        welcome.node_count = agency->node_count;
        session->nodes_digest = agency->nodes_digest;
    }
    kerf_arena arena = {0};
    kerf_player_describe(room, seat, &welcome, session->mailbox, &arena);
    kerf_session_send(session, request->req, &kerf_welcome_schema, &welcome);
    kerf_arena_free(&arena);
}

/* In a fleet, an admin is noted before it changes anything, so that its first request too can be sent again to the next
 * node. A player is, by its `join`. */
static void announce(kerf_room *room, kerf_seat *seat) {
    if (!room->lobby->agency || seat->grant.role != KERF_ROLE_ADMIN) return;
    kerf_letter *letter = kerf_letter_create(NULL, seat, 0);
    letter->order.request.spec.type = KERF_REQUEST_HELLO;
    kerf_room_post(room, letter);
}

kerf_status kerf_greet(kerf_session *session, const kerf_request *request, kerf_error *error) {
    if (request->spec.type != KERF_REQUEST_HELLO)
        return kerf_fail(error, KERF_INVALID, "type", "the first message must be {\"type\":\"hello\",\"protocol\":1}");
    kerf_lobby *lobby = session->lobby;
    const kerf_hello *hello = &request->spec.hello;
    kerf_room *room = NULL;
    kerf_seat *seat = NULL;
    KERF_TRY(hello->resume ? find_old_seat(lobby, hello, &room, &seat, error)
                           : find_new_seat(lobby, hello, &room, &seat, error));
    take_seat(session, room, seat);
    if (!hello->resume) announce(room, seat);
    KERF_COUNT(lobby, room, admissions, 1);
    KERF_COUNT(lobby, room, resumptions, hello->resume != NULL);
    welcome(session, request);
    return KERF_OK;
}

/* ---- Staying ---- */

static bool knows_the_nodes(const kerf_session *session) {
    const kerf_agency *agency = session->lobby->agency;
    return !agency || !agency->node_count || session->nodes_digest == agency->nodes_digest;
}

static void send_heartbeat(kerf_session *session) {
    const kerf_room *room = session->room;
    if (session->mailbox->unsent > KERF_LAGGING_BYTES) return;
    kerf_heartbeat heartbeat = {.tick = room->tick,
                                .paused = room->paused,
                                .overloaded = room->pacer.overloaded,
                                .pace = room->pacer.overloaded ? room->pacer.pace : 1,
                                .speed = room->speed};
    if (!knows_the_nodes(session)) {
        const kerf_agency *agency = room->lobby->agency;
        heartbeat.nodes = agency->nodes;
        heartbeat.node_count = agency->node_count;
        session->nodes_digest = agency->nodes_digest;
    }
    kerf_session_send(session, NULL, &kerf_heartbeat_schema, &heartbeat);
    session->told_time = room->lobby->now;
    kerf_lobby_stir_session(session);
}

void kerf_announce_pace(kerf_room *room) {
    for (size_t i = 0; i < room->seats.count; i++)
        if (room->seats.items[i]->session) send_heartbeat(room->seats.items[i]->session);
}

/* One that the server keeps waiting is not silent, and nor is a watcher that takes its stream. A player must speak,
 * since a dead link can swallow snapshots for minutes while its character runs on. */
static void sweep_session(kerf_session *session) {
    kerf_lobby *lobby = session->lobby;
    kerf_mailbox *mailbox = session->mailbox;
    bool watching = mailbox->delivered && mailbox->drained && !session->seat->player[0];
    if (watching || mailbox->held || session->slow || session->errand) session->heard_time = lobby->now;
    if (mailbox->delivered) session->told_time = lobby->now;
    mailbox->delivered = mailbox->drained = false;
    if (lobby->now - session->heard_time > limits_of(lobby)->idle_seconds * KERF_SECOND) {
        KERF_COUNT(lobby, session->room, timeouts, 1);
        kerf_dismiss(session, "timed_out");
    } else if (lobby->now - session->told_time >= KERF_HEARTBEAT_SECONDS * KERF_SECOND || !knows_the_nodes(session)) {
        send_heartbeat(session);
    }
}

void kerf_lobby_restart_absences(kerf_lobby *lobby) {
    for (size_t i = 0; i < lobby->rooms.count; i++)
        for (size_t k = 0; k < lobby->rooms.items[i]->seats.count; k++)
            lobby->rooms.items[i]->seats.items[k]->away_since = lobby->now;
}

void kerf_lobby_sweep(kerf_lobby *lobby) {
    for (size_t i = 0; i < lobby->rooms.count; i++) {
        kerf_room *room = lobby->rooms.items[i];
        kerf_room_watch_writing(room);
        for (size_t k = room->seats.count; k-- > 0;) {
            kerf_seat *seat = room->seats.items[k];
            if (seat->session && seat->intake > KERF_MAX_INTAKE_BYTES) kerf_lobby_stir_session(seat->session);
            seat->intake = 0;
            if (seat->expected && lobby->now - seat->away_since >= KERF_EXPECTED_SECONDS * KERF_SECOND) {
                seat->expected = false;
                kerf_player_halt(room, seat);
            }
            if (seat->session)
                sweep_session(seat->session);
            else if (lobby->now - seat->away_since >= limits_of(lobby)->resume_seconds * KERF_SECOND)
                kerf_unseat(room, seat, NULL);
        }
    }
}
