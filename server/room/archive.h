/* The folder of a server's recordings, where each life of a room is ROOM.kerf, ROOM.2.kerf and so on. */
#ifndef KERF_ROOM_ARCHIVE_H
#define KERF_ROOM_ARCHIVE_H

#include "room/lobby.h"

typedef struct kerf_archived {
    char room[KERF_MAX_ROOM_NAME_BYTES + 1];
    uint32_t number; /* from 1 */
} kerf_archived;

typedef KERF_ARRAY(kerf_archived) kerf_archive_listing;

/* ---- On any thread ---- */

/* Fills an empty listing, by room and then newest first. With a name, only that room's. A missing folder is empty. */
kerf_status kerf_archive_list(const char *folder, const char *room, kerf_archive_listing *listing, kerf_error *error);
/* If the settings ask for recordings, starts the room's next, with the stage's notes. */
kerf_status kerf_archive_record(const kerf_lobby_settings *settings, const char *room, kerf_stage *stage,
                                kerf_error *error);
/* Keeps a resume from a recording that could not be ended, by an empty file beside it. */
void kerf_archive_mark_closed(const char *path);
/* Does so to the room's newest file, unread. `folder` may be NULL. */
kerf_status kerf_archive_give_up(const char *folder, const char *room, kerf_error *error);
bool kerf_archive_is_closed(const char *folder, const kerf_archived *file);
/* With its parents. A failure shows when a file is made in it. */
void kerf_make_folders(const char *folder, bool sync);
/* Fills an empty stage from a crate and, if the settings ask for recordings, starts the room's next. */
kerf_status kerf_archive_unpack(const kerf_lobby_settings *settings, const char *room, const void *crate, size_t size,
                                kerf_stage *stage, kerf_error *error);
/* Logs a warning if another server records into the folder. Call it before this one does. */
void kerf_archive_warn_of_rivals(const char *folder);
/* Brings a room back from the newest of its listed files that is a recording, for kerf_lobby_open. `*stage` is NULL if
 * the room was closed, or is lost to damage, which is logged. It fails for what an operator can mend, such as a file
 * that another process is writing; the failure's place then names the file. */
kerf_status kerf_archive_resume(const kerf_lobby_settings *settings, const kerf_archived *files, size_t count,
                                kerf_stage **stage, kerf_error *error);

/* ---- On the I/O thread, while it has nothing else to do. These use all the server's threads. ---- */

/* Opens each room that can be brought back, and is not open. After a failure, none has been opened. */
kerf_status kerf_archive_resume_all(kerf_lobby *lobby, kerf_error *error);
/* Ends each room's recording. No room may be in a turn. */
void kerf_archive_stop_all(kerf_lobby *lobby);

#endif
