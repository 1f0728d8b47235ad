/* What a room notes in its recording besides its world, so that a resume brings that back too: its clock, the clients
 * that have changed anything, and what came of their numbered requests. It belongs to the turn. */
#ifndef KERF_ROOM_MEMOIR_H
#define KERF_ROOM_MEMOIR_H

#include "room/grips.h"
#include "simulation/stage.h"

struct kerf_room;

typedef struct kerf_room_clock {
    bool paused;
    double speed;
    uint32_t threads;
} kerf_room_clock;

/* A zeroed one is empty. */
typedef struct kerf_memoir {
    kerf_room_clock clock; /* as last noted */
    KERF_ARRAY(kerf_seat *) seats;
    size_t summed_seats; /* how many there were at the last summing up */
    uint64_t last_client;
    KERF_ARRAY(kerf_id) grips; /* as last noted */
} kerf_memoir;

/* The notes that a new room's recording starts with. */
void kerf_memoir_begin(kerf_bytes *notes, kerf_room_clock clock);
/* Adds that no key so far may be used. Where notes may be missing, a request sent again could be applied twice. */
void kerf_memoir_revoke_keys(kerf_bytes *notes);
/* The clock that notes leave. */
kerf_room_clock kerf_memoir_clock(const kerf_bytes *notes);
/* On any thread: prepares the commands that a stage's notes say are waiting. */
void kerf_memoir_prepare(kerf_stage *stage, kerf_mesh_source assets);
/* On the I/O thread, before a room's first turn: gives it seats, all away, its clock, and what waits. A paused room
 * stays so. It empties the stage's notes. */
void kerf_memoir_recall(struct kerf_room *room, kerf_stage *stage);
/* All that another node needs to go on with a room that has been sealed. */
void kerf_memoir_write_farewell(const struct kerf_room *room, kerf_bytes *notes);
void kerf_memoir_free(kerf_memoir *memoir);

/* ---- In a turn. None does anything unless the simulation is recording. ---- */

/* A client that has yet to change anything. It goes to the disk at once. */
void kerf_memoir_note_seat(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_seat *seat);
/* A command whose tick has come, applied or not. */
void kerf_memoir_note_command(kerf_memoir *memoir, const kerf_simulation *simulation, const kerf_letter *letter);
/* A numbered request that has had its effect or, while it is pending, may have had some. */
void kerf_memoir_note_outcome(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_seat *seat,
                              const kerf_outcome *outcome);
void kerf_memoir_note_clock(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_room_clock clock);
void kerf_memoir_note_grips(kerf_memoir *memoir, const kerf_simulation *simulation, const kerf_grips *grips);
/* After all that a turn has recorded. */
void kerf_memoir_sum_up_if_due(kerf_memoir *memoir, const kerf_simulation *simulation, bool stepped);

#endif
