/* What a turn does in a room that plays a recording: it moves the playhead, and has the subscribers follow. */
#ifndef KERF_ROOM_PLAYHEAD_H
#define KERF_ROOM_PLAYHEAD_H

#include "room/room.h"

/* Ends any `step` that is under way. */
kerf_status kerf_playhead_seek(struct kerf_turn *turn, uint64_t tick, kerf_error *error);
/* Goes back to the start, if it is at the end. */
kerf_status kerf_playhead_rewind(struct kerf_turn *turn, kerf_error *error);
/* Takes one tick. At the end, or at damage, it pauses the room. */
void kerf_playhead_step(struct kerf_turn *turn);
/* Fills in the reply's marks, which lie in the arena. */
kerf_status kerf_playhead_marks(struct kerf_turn *turn, kerf_marks_spec spec, kerf_arena *arena, kerf_ok *ok,
                                kerf_error *error);

#endif
