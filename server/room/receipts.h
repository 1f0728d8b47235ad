/* A room's side of its recording, on the I/O thread: the writing, and the replies that wait for it. */
#ifndef KERF_ROOM_RECEIPTS_H
#define KERF_ROOM_RECEIPTS_H

#include "room/room.h"

/* A recording is given up when one round of writing takes longer. */
#define KERF_MAX_WRITING_SECONDS 20

/* Whether there is anything to write, with no round under way. If so, one is now: call kerf_simulation_write on any
 * thread, during turns too, and then kerf_room_end_writing. The room must be kept until then. */
bool kerf_room_begin_writing(kerf_room *room);
void kerf_room_end_writing(kerf_room *room);
/* Each second. */
void kerf_room_watch_writing(kerf_room *room);

/* Between turns: takes over the outbox, and delivers what need not wait. */
void kerf_room_deliver(kerf_room *room);
/* Whether a paused room should wait for the disk before its next step. */
bool kerf_room_awaits_disk(const kerf_room *room);

#endif
