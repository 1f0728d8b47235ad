/* What the steps of a cut ask of each other. A command (commands.c) becomes a stroke, which severs the joints and finds
 * the bodies that it meets. Each of those is cut at once or after a wait, and the figures that came apart are reported.
 */
#ifndef KERF_CUTS_CUTS_H
#define KERF_CUTS_CUTS_H

#include "cuts/stroke.h"
#include "kerf/cut.h"
#include "world/world.h"

typedef KERF_ARRAY(kerf_id) kerf_ids;

/* A stroke in the world, and what it is meant for. */
typedef struct kerf_aim {
    kerf_stroke stroke;
    double extend;
    uint64_t tick;               /* at which it was seen */
    const kerf_indices *targets; /* slots by rising id; NULL for all that it meets */
} kerf_aim;

/* ---- search.c ---- */

typedef struct kerf_meeting {
    uint32_t slot;
    kerf_stroke stroke; /* in the body's frame, with its margin */
} kerf_meeting;

typedef KERF_ARRAY(kerf_meeting) kerf_meetings;

/* Appends the bodies that it may change, by rising id. Targets are listed even if they can't be cut. */
void kerf_find_meetings(kerf_world *world, const kerf_aim *aim, kerf_meetings *meetings);

/* ---- sections.c ---- */

/* Lists of bodies that were of one figure, and may now be apart. Each ends with 0. Some may have been cut since. */
typedef kerf_ids kerf_rifts;

/* Whether a body has joints or named parts. */
bool kerf_is_of_a_figure(const kerf_world *world, uint32_t slot);
/* Raises KERF_EVENT_SEVERED for each figure that is in several sections, and frees the list. */
void kerf_report_sections(kerf_world *world, kerf_rifts *rifts);

/* ---- severing.c ---- */

/* Breaks the joints that it passes through. Returns whether it met any. */
bool kerf_sever_joints(kerf_world *world, const kerf_aim *aim, kerf_rifts *rifts);

/* ---- anchors.c ---- */

typedef struct kerf_mooring {
    bool held;          /* it keeps the motion of its static or kinematic parent */
    kerf_vec3 *anchors; /* in the piece's frame, as a shared block; or NULL */
    size_t anchor_count;
} kerf_mooring;

/* One for each piece, in the world's scratch. */
kerf_mooring *kerf_moor_pieces(kerf_world *world, uint32_t slot, const kerf_piece *pieces, size_t count, bool lives_on);

/* ---- pieces.c ---- */

/* Changes a body as a stroke's result says, and raises the events. It takes over the pieces' shapes. */
void kerf_apply_cut(kerf_world *world, uint32_t slot, const kerf_stroke *stroke, kerf_cut_result result,
                    kerf_rifts *rifts);

static inline void kerf_block_cut(kerf_world *world, kerf_id id, kerf_id cutter, const char *reason) {
    kerf_world_raise(world,
                     (kerf_event){.type = KERF_EVENT_CUT_BLOCKED, .body = id, .other = cutter, .reason = reason});
}

/* ---- waiting.c ---- */

extern const kerf_extension kerf_waiting_extension;

/* Cuts the bodies that one tick's budget allows, and has the others wait. */
void kerf_schedule_cuts(kerf_world *world, const kerf_meetings *meetings, kerf_rifts *rifts);
/* Finishes every waiting cut, if there is no room for more. */
void kerf_make_room_for_cuts(kerf_world *world);
/* Finishes those that are due, at the start of a step. */
void kerf_advance_cuts(kerf_world *world);

#endif
