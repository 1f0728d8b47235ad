/* A table whose rooms record into a folder, and come back from it as those of `kerf serve --resume` do. */
#ifndef KERF_TESTS_HOUSE_H
#define KERF_TESTS_HOUSE_H

#include "room/archive.h"
#include "room/opening.h"
#include "server/recorded.h"
#include "server/room/company.h"

/* Its tokens are those of table_lock. Close the table either way. */
static inline kerf_status try_house(table *t, const char *folder, const char *scene, bool sync, kerf_error *error) {
    *t = (table){0};
    kerf_lobby_settings *settings = &t->lobby.settings;
    *settings = (kerf_lobby_settings){.def = kerf_service_def_default()};
    settings->def.record = folder;
    settings->def.sync = sync;
    table_lock(t);
    KERF_TRY(kerf_archive_resume_all(&t->lobby, error));
    if (kerf_lobby_find(&t->lobby, KERF_DEFAULT_ROOM)) return KERF_OK;
    kerf_stage *stage = KERF_NEW(kerf_stage, 1);
    open_stage(stage, scene);
    assert_ok(kerf_opening_record(settings, KERF_DEFAULT_ROOM, stage, false, error));
    kerf_lobby_open(&t->lobby, KERF_DEFAULT_ROOM, stage, false);
    return KERF_OK;
}

/* Returns the room `default`. */
static inline kerf_room *house_open(table *t, const char *folder, const char *scene, bool sync) {
    kerf_error error;
    if (try_house(t, folder, scene, sync, &error) != KERF_OK) fail_msg("%s: %s", error.place, error.message);
    return kerf_lobby_find(&t->lobby, KERF_DEFAULT_ROOM);
}

/* Ends it as a killed process ends: nothing more reaches a file. */
static inline void house_kill(table *t) {
    for (size_t i = 0; i < t->lobby.rooms.count; i++) {
        kerf_simulation *simulation = t->lobby.rooms.items[i]->turn.simulation;
        simulation->recording_failed = true;
        kerf_recorder_fail(simulation->recorder, &(kerf_error){.status = KERF_DISCONNECTED});
    }
    table_close(t);
}

static inline guest *admin_enter(table *t, const char *room) {
    return guest_enter(t, scratch_text("'room':'%s',%s", room, token_for(t, KERF_ROLE_ADMIN, "", "")));
}

/* As assert_answer, from an admin that connects for it. */
#define assert_admin_answer(t, room, request, part)                                                                    \
    do {                                                                                                               \
        guest *asker = admin_enter((t), (room));                                                                       \
        assert_answer((t), asker, (request), (part));                                                                  \
        guest_leave(asker);                                                                                            \
    } while (0)

static inline kerf_world *room_world(const kerf_room *room) { return room->turn.simulation->world; }
static inline uint64_t room_hash(const kerf_room *room) { return kerf_world_hash(room_world(room)); }

#endif
