/* The slow part of opening a room: its world and its recording. Any thread may do it. */
#ifndef KERF_ROOM_OPENING_H
#define KERF_ROOM_OPENING_H

#include "messages/reply.h"
#include "room/lobby.h"

/* Makes the stage that a `create_room` or `load_scene` asks for, from a client in `own`. It may shed the request. */
kerf_status kerf_opening_build(const kerf_lobby_settings *settings, const char *room, const kerf_room *own,
                               kerf_request *request, kerf_stage **stage, kerf_error *error);
/* For a `create_room` in a fleet: the room in a crate, for any node to open. One that plays the served recording
 * leaves the crate empty. */
kerf_status kerf_opening_pack(const kerf_lobby_settings *settings, const kerf_room *own, kerf_request *request,
                              kerf_bytes *crate, kerf_error *error);
/* If the settings ask for recordings, starts that of a new room. */
kerf_status kerf_opening_record(const kerf_lobby_settings *settings, const char *room, kerf_stage *stage, bool paused,
                                kerf_error *error);
/* The scenes that a client may name. The caller frees the list. */
kerf_listed_scene *kerf_opening_list_scenes(const kerf_lobby_settings *settings, size_t *count);

#endif
