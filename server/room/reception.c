#include "room/reception.h"

#include "base/error.h"
#include "log.h"
#include "math/vector.h"
#include "room/attendance.h"
#include "room/opening.h"
#include "room/permits.h"
#include "room/players.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- Vetting ---- */

/* For all but admins, a request whose work grows with the world counts as this many. */
enum { COST_OF_A_WHOLE_WORLD = 50 };

static double cost_of(const kerf_request_spec *spec, bool admin) {
    if (spec->type == KERF_REQUEST_COMMAND && spec->command.type == KERF_COMMAND_BATCH)
        return (double)spec->command.batch.count + 1;
    return !admin && (spec->type == KERF_REQUEST_GET_STATE || spec->type == KERF_REQUEST_SUBSCRIBE ||
                      spec->type == KERF_REQUEST_GET_MARKS || spec->type == KERF_REQUEST_GET_CLOUDS ||
                      spec->type == KERF_REQUEST_INSPECT)
               ? COST_OF_A_WHOLE_WORLD
               : 1;
}

static kerf_status check_rate(kerf_session *session, const kerf_request_spec *spec, kerf_error *error) {
    const kerf_limits *limits = &session->lobby->settings.def.limits;
    bool admin = session->seat->grant.role == KERF_ROLE_ADMIN;
    uint64_t rate = admin ? limits->admin_commands_per_second : limits->commands_per_second;
    if (kerf_seat_spend(session->seat, real_min(cost_of(spec, admin), (double)rate), (double)rate, session->lobby->now))
        return KERF_OK;
    return kerf_fail(error, KERF_RATE_LIMITED, "",
                     "past the limit of %" PRIu64 " requests a second (--max-%scommands-per-second)", rate,
                     admin ? "admin-" : "");
}

/* A request that is not named here is for admins alone. */
static bool only_reads(kerf_request_type type) {
    return type == KERF_REQUEST_HELLO || type == KERF_REQUEST_PING || type == KERF_REQUEST_GOODBYE ||
           type == KERF_REQUEST_SUBSCRIBE || type == KERF_REQUEST_SET_INTEREST || type == KERF_REQUEST_GET_STATE ||
           type == KERF_REQUEST_GET_MARKS || type == KERF_REQUEST_GET_CLOUDS || type == KERF_REQUEST_LIST_SCENES ||
           type == KERF_REQUEST_INSPECT;
}

static kerf_status check_role(kerf_session *session, kerf_request *request, kerf_error *error) {
    const kerf_claims *grant = &session->seat->grant;
    kerf_request_type type = request->spec.type;
    const kerf_value *value = &request->document.value;
    if (grant->role != KERF_ROLE_ADMIN && type == KERF_REQUEST_QUERY)
        return kerf_permit_query(&request->spec.query, value, error);
    if (grant->role == KERF_ROLE_PLAYER && type == KERF_REQUEST_COMMAND)
        return kerf_permit_command(session->room->loader.players, &request->spec.command, value, error);
    if (grant->role != KERF_ROLE_ADMIN && !only_reads(type))
        return kerf_fail(error, KERF_FORBIDDEN, "type", "a %s may not send %s", kerf_role_name(grant->role),
                         kerf_value_text(kerf_value_get(value, "type")));
    bool names_room = (type == KERF_REQUEST_CREATE_ROOM || type == KERF_REQUEST_CLOSE_ROOM) && request->spec.room.name;
    if (names_room && grant->room[0] && strcmp(grant->room, request->spec.room.name) != 0)
        return kerf_fail(error, KERF_FORBIDDEN, "room", "the token is only for the room \"%s\"", grant->room);
    return KERF_OK;
}

static kerf_status check_room(const kerf_room *room, const kerf_request *request, kerf_error *error) {
    kerf_request_type type = request->spec.type;
    bool needs_world = type == KERF_REQUEST_COMMAND || type == KERF_REQUEST_QUERY || type == KERF_REQUEST_LOAD_SCENE;
    if (room->recording ? !needs_world : type != KERF_REQUEST_SEEK && type != KERF_REQUEST_GET_MARKS) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "type", "this room %s, so it takes no %s",
                     room->recording ? "plays a recording" : "is live and plays no recording",
                     kerf_value_text(kerf_value_get(&request->document.value, "type")));
}

static kerf_status reserve_room(kerf_session *session, const kerf_request_spec *spec, kerf_error *error) {
    bool again = spec->type == KERF_REQUEST_LOAD_SCENE;
    snprintf(session->new_room, sizeof session->new_room, "%s", again ? session->room->name : spec->room.name);
    session->new_room_paused = spec->room.paused ? *spec->room.paused : session->lobby->settings.def.paused;
    kerf_status status = again ? kerf_lobby_reserve_again(session->room, session->new_room, error)
                               : kerf_lobby_reserve(session->lobby, session->new_room, error);
    if (status != KERF_OK) session->new_room[0] = '\0';
    return status;
}

kerf_status kerf_reception_vet(kerf_session *session, kerf_request *request, kerf_error *error) {
    KERF_TRY(check_rate(session, &request->spec, error));
    KERF_TRY(error->status);
    KERF_TRY(check_room(session->room, request, error));
    KERF_TRY(check_role(session, request, error));
    kerf_request_type type = request->spec.type;
    if (type == KERF_REQUEST_COMMAND)
        kerf_player_find_stand_in(session->seat, &request->spec.command, &session->seat->stand_in);
    if (type == KERF_REQUEST_CREATE_ROOM && session->lobby->agency) {
        snprintf(session->errand_room, sizeof session->errand_room, "%s", request->spec.room.name);
        const kerf_address *node = request->spec.room.node;
        snprintf(session->chosen_host, sizeof session->chosen_host, "%s", node ? node->host : "");
        session->chosen_port = node ? (uint16_t)node->port : 0;
        return KERF_OK;
    }
    bool opens = type == KERF_REQUEST_CREATE_ROOM || type == KERF_REQUEST_LOAD_SCENE;
    return opens ? reserve_room(session, &request->spec, error) : KERF_OK;
}

/* ---- Serving ---- */

/* A room that has the name still is the client's own, which must close first. */
static void open_room(kerf_session *session) {
    kerf_lobby_unreserve(session->lobby, session->new_room);
    kerf_room *former = kerf_lobby_find(session->lobby, session->new_room);
    if (former) {
        former->successor = session->new_stage;
        former->successor_paused = session->new_room_paused;
    } else if (session->new_stage) {
        kerf_lobby_open(session->lobby, session->new_room, session->new_stage, session->new_room_paused);
        kerf_log_about(KERF_LOG_NOTE,
                       (kerf_log_topic){.event = "room_opened", .room = session->new_room, .client = session->client},
                       "opened a room");
    }
    session->new_room[0] = '\0';
    session->new_stage = NULL;
}

static kerf_status find_room_to_close(const kerf_session *session, const char *name, kerf_room **room,
                                      kerf_error *error) {
    if (!name) name = session->room->name;
    if (strcmp(name, KERF_DEFAULT_ROOM) == 0)
        return kerf_fail(error, KERF_CONFLICT, "room", "\"%s\" stays open, so that a back end can always connect",
                         name);
    *room = kerf_lobby_find(session->lobby, name);
    if (*room && ((*room)->leaving || (*room)->held))
        return kerf_fail(error, KERF_UNAVAILABLE, "room", "\"%s\" is between nodes; try again", name);
    return *room ? KERF_OK : kerf_fail(error, KERF_NOT_FOUND, "room", "no room is named \"%s\"", name);
}

static void list_rooms(kerf_session *session, const kerf_value *req) {
    const kerf_rooms *rooms = &session->lobby->rooms;
    kerf_listed_room *listed = KERF_NEW(kerf_listed_room, rooms->count);
    kerf_ok ok = {.tick = session->room->tick, .rooms = listed};
    for (size_t i = 0; i < rooms->count; i++) {
        const kerf_room *room = rooms->items[i];
        if (session->seat->grant.room[0] && room != session->room) continue;
        listed[ok.room_count++] = kerf_room_describe(room);
    }
    kerf_session_send(session, req, &kerf_ok_schema, &ok);
    free(listed);
}

static void list_scenes(kerf_session *session, const kerf_value *req) {
    kerf_ok ok = {.tick = session->room->tick};
    kerf_listed_scene *scenes = kerf_opening_list_scenes(&session->lobby->settings, &ok.scene_count);
    ok.scenes = scenes;
    kerf_session_send(session, req, &kerf_ok_schema, &ok);
    free(scenes);
}

bool kerf_reception_is_unrecorded(const kerf_session *session) {
    return session->new_stage && session->new_stage->simulation.recording_failed;
}

kerf_status kerf_reception_serve(kerf_session *session, const kerf_request *request, kerf_room **addressee,
                                 kerf_error *error) {
    *addressee = NULL;
    bool unrecorded = kerf_reception_is_unrecorded(session);
    if (session->new_room[0]) open_room(session);
    KERF_TRY(error->status);
    kerf_ok ok = {.tick = request->spec.type == KERF_REQUEST_CREATE_ROOM ? 0 : session->room->tick,
                  .unrecorded = unrecorded};
    switch (request->spec.type) {
    case KERF_REQUEST_HELLO: return kerf_fail(error, KERF_CONFLICT, "type", "this connection has said hello already");
    case KERF_REQUEST_CLOSE_ROOM: return find_room_to_close(session, request->spec.room.name, addressee, error);
    case KERF_REQUEST_LIST_ROOMS: list_rooms(session, request->req); break;
    case KERF_REQUEST_LIST_SCENES: list_scenes(session, request->req); break;
    case KERF_REQUEST_LOAD_SCENE: *addressee = session->room->closed ? NULL : session->room; break;
    case KERF_REQUEST_PING:
    case KERF_REQUEST_CREATE_ROOM: kerf_session_send(session, request->req, &kerf_ok_schema, &ok); break;
    case KERF_REQUEST_GOODBYE:
        kerf_session_send(session, request->req, &kerf_ok_schema, &ok);
        kerf_unseat(session->room, session->seat, NULL);
        break;
    default: *addressee = session->room;
    }
    return KERF_OK;
}
