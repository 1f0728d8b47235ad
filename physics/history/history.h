/* Where the bodies stood at recent ticks, so that a command can land where its player saw it.
 *
 * Only what has moved within the window costs anything. A piece's past is that of its part of the body that it was cut
 * from, through any number of cuts: so a caller works on the bodies and shapes of the present, and only takes each to
 * stand elsewhere. Past poses are good to 0.02 mm, and to 0.01 mm more for each metre from the uncut body's centre. */
#ifndef KERF_HISTORY_HISTORY_H
#define KERF_HISTORY_HISTORY_H

#include "geometry/beam.h"
#include "kerf/cut.h"
#include "world/world.h"

extern const kerf_extension kerf_history_extension, kerf_lineage_extension;

/* The window, in ticks. */
uint32_t kerf_history_ticks(const kerf_world *world);

/* Turns a command's `seen_tick` into a tick that the calls below take. NULL is the present, one from before the window
 * is the window's first, and one from the future fails with KERF_INVALID. */
kerf_status kerf_seen_tick(const kerf_world *world, const uint64_t *asked, uint64_t *tick, kerf_error *error);

/* False if it, or the body that it was cut from, was spawned for a later tick. */
static inline bool kerf_existed_at(const kerf_world *world, uint32_t slot, uint64_t tick) {
    return world->identities.items[slot].born_tick <= tick + 1;
}

/* The present tick gives the pose as it is now. A body that did not exist yet stands where it was spawned. */
kerf_pose kerf_pose_at(const kerf_world *world, uint32_t slot, uint64_t tick);
/* Holds the place of its centre of mass at that tick. It is loose, and much quicker. */
kerf_bounds kerf_center_bounds_at(const kerf_world *world, uint32_t slot, uint64_t tick);

/* Visits the slots of the bodies that existed at the tick and may then have met the beam: each once, in an order that
 * no result may depend on. It can be called when kerf_bodies_along can. */
void kerf_bodies_along_at(const kerf_world *world, uint64_t tick, const kerf_beam *beam, kerf_beam_visit *visit,
                          void *context);
/* Visits those that existed at the tick, and stand elsewhere now. */
void kerf_bodies_moved_since(const kerf_world *world, uint64_t tick, kerf_beam_visit *visit, void *context);

/* ---- lineage.c ---- */

/* Appends the slots of what is left of a body that existed at the tick or since: itself, or its pieces, by rising id.
 * False if there is no such body, and none was cut since then. */
bool kerf_descendants(const kerf_world *world, kerf_id id, uint64_t tick, kerf_indices *slots);
/* Forgets the cuts from before the window. */
void kerf_trim_lineage(kerf_world *world);

/* ---- For what moves bodies ---- */

/* Before a body is put anywhere by other means than the substeps. */
void kerf_history_watch(kerf_world *world, uint32_t slot);
/* Before the substeps. */
void kerf_history_watch_awake(kerf_world *world);
/* At the end of a step, before its tick is counted. */
void kerf_history_record(kerf_world *world);

#endif
