#include "room/lobby.h"

#include "base/error.h"
#include "room/attendance.h"

#include <inttypes.h>
#include <string.h>

kerf_room *kerf_lobby_find(const kerf_lobby *lobby, const char *name) {
    for (size_t i = 0; i < lobby->rooms.count; i++)
        if (strcmp(lobby->rooms.items[i]->name, name) == 0) return lobby->rooms.items[i];
    return NULL;
}

kerf_room *kerf_lobby_open(kerf_lobby *lobby, const char *name, kerf_stage *stage, bool paused) {
    kerf_room *room = KERF_NEW(kerf_room, 1);
    kerf_room_start(room, lobby, name, &stage->simulation, paused);
    room->stage = stage;
    kerf_memoir_recall(room, stage);
    if (stage->screening) kerf_room_screen(room, stage->screening);
    return room;
}

void kerf_lobby_remove(kerf_lobby *lobby, kerf_room *room) {
    kerf_rooms *rooms = &lobby->rooms;
    size_t at = 0;
    while (rooms->items[at] != room) at++;
    memmove(rooms->items + at, rooms->items + at + 1, (--rooms->count - at) * sizeof(kerf_room *));
    room->closed = true;
    const kerf_service_def *def = &lobby->settings.def;
    if (room->moved && def->on_move)
        def->on_move(def->context, room->name, room->turn.game_data);
    else if (def->on_close)
        def->on_close(def->context, room->name, room->turn.game_data);
    const char *reason = room->successor ? "restarted" : "room_closed";
    while (room->seats.count) kerf_unseat(room, room->seats.items[room->seats.count - 1], reason);
    if (room->successor) kerf_lobby_open(lobby, room->name, room->successor, room->successor_paused);
    room->successor = NULL;
    kerf_lobby_stir_room(room);
    kerf_room_release(room);
}

bool kerf_lobby_is_reserved(const kerf_lobby *lobby, const char *name) {
    for (size_t i = 0; i < lobby->reserved.count; i++)
        if (strcmp(lobby->reserved.items[i], name) == 0) return true;
    return false;
}

kerf_status kerf_lobby_reserve_again(kerf_room *room, const char *name, kerf_error *error) {
    if (room->leaving) return kerf_fail(error, KERF_UNAVAILABLE, "", "the room is moving to another node");
    if (room->successor || kerf_lobby_is_reserved(room->lobby, name))
        return kerf_fail(error, KERF_CONFLICT, "", "the room is being given a scene already");
    kerf_array_push(room->lobby->reserved, name);
    return KERF_OK;
}

kerf_status kerf_lobby_reserve(kerf_lobby *lobby, const char *name, kerf_error *error) {
    if (kerf_lobby_find(lobby, name) || kerf_lobby_is_reserved(lobby, name))
        return kerf_fail(error, KERF_CONFLICT, "room", "a room is named \"%s\" already", name);
    uint64_t limit = lobby->settings.def.limits.rooms;
    if (lobby->rooms.count + lobby->reserved.count >= limit)
        return kerf_fail(error, KERF_TOO_LARGE, "", "the server is at its limit of %" PRIu64 " rooms (--max-rooms)",
                         limit);
    kerf_array_push(lobby->reserved, name);
    return KERF_OK;
}

void kerf_lobby_unreserve(kerf_lobby *lobby, const char *name) {
    size_t at = 0;
    while (lobby->reserved.items[at] != name) at++;
    lobby->reserved.items[at] = lobby->reserved.items[--lobby->reserved.count];
}

/* ---- Stirring ---- */

void kerf_lobby_stir_session(kerf_session *session) {
    if (session->stirred) return;
    session->stirred = true;
    kerf_array_push(session->lobby->stirred_sessions, session);
}

void kerf_lobby_stir_room(kerf_room *room) {
    if (room->stirred) return;
    room->stirred = true;
    kerf_array_push(room->lobby->stirred_rooms, kerf_room_retain(room));
}

void kerf_lobby_visit_sessions(kerf_lobby *lobby, void (*visit)(void *context, kerf_session *session), void *context) {
    kerf_sessions *stirred = &lobby->stirred_sessions;
    size_t count = stirred->count;
    for (size_t i = 0; i < count; i++) {
        kerf_session *session = stirred->items[i];
        if (!session) continue;
        session->stirred = false;
        visit(context, session);
    }
    stirred->count -= count;
    if (stirred->count) memmove(stirred->items, stirred->items + count, stirred->count * sizeof(kerf_session *));
}

void kerf_lobby_visit_rooms(kerf_lobby *lobby, void (*visit)(void *context, kerf_room *room), void *context) {
    kerf_rooms *stirred = &lobby->stirred_rooms;
    size_t count = stirred->count;
    for (size_t i = 0; i < count; i++) {
        kerf_room *room = stirred->items[i];
        room->stirred = false;
        if (visit) visit(context, room);
        kerf_room_release(room);
    }
    stirred->count -= count;
    if (stirred->count) memmove(stirred->items, stirred->items + count, stirred->count * sizeof(kerf_room *));
}

void kerf_lobby_free(kerf_lobby *lobby) {
    while (lobby->rooms.count) kerf_lobby_remove(lobby, lobby->rooms.items[lobby->rooms.count - 1]);
    kerf_lobby_visit_rooms(lobby, NULL, NULL);
    for (size_t i = 0; i < lobby->spent.count; i++) kerf_stage_destroy(lobby->spent.items[i]);
    kerf_array_free(lobby->rooms);
    kerf_array_free(lobby->reserved);
    kerf_array_free(lobby->stirred_sessions);
    kerf_array_free(lobby->stirred_rooms);
    kerf_array_free(lobby->spent);
}
