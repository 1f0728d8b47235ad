/* Grabs of soft bodies. They have ids, and the calls of kerf/joint.h show them among the joints. */
#ifndef KERF_SOFT_KEEPING_GRABS_H
#define KERF_SOFT_KEEPING_GRABS_H

#include "soft/soft_body.h"
#include "world/world.h"

#define KERF_USUAL_PULL 98.1 /* N for each kilogram, of any grab with no `max_force` */

/* ---- grabs.c ---- */

/* As kerf_body_grab, for a soft body that exists, and once the holder and the numbers have been checked. */
kerf_status kerf_soft_grab_take(kerf_world *world, const kerf_grab_def *def, kerf_error *error);
/* These two give NULL if there is none. */
kerf_soft_grab *kerf_soft_grab_with(const kerf_world *world, kerf_id id);
kerf_soft_grab *kerf_soft_grab_by(const kerf_world *world, kerf_id body, kerf_id holder);
/* Raises KERF_EVENT_REMOVED. */
void kerf_soft_grab_drop(kerf_world *world, kerf_soft_grab *grab, const char *reason);
kerf_joint_state kerf_soft_grab_state(const kerf_world *world, const kerf_soft_grab *grab);
/* Fills in the rest of its particles, around the first. */
void kerf_soft_grab_close(kerf_soft_grab *grab, const kerf_soft_body *body);

/* After a cut or a tear of a body that had the particles `before`. It may be its own one piece. */
void kerf_soft_grabs_follow_cut(kerf_world *world, kerf_id body, const kerf_particle *before, const kerf_id *pieces,
                                size_t piece_count);
/* For a holder that is cut or reshaped. */
void kerf_soft_grabs_follow_holder(kerf_world *world, const kerf_succession *succession);
/* For a soft body or a holder that goes. */
void kerf_soft_grabs_forget(kerf_world *world, kerf_id id);

/* ---- grab_store.c ---- */

void kerf_soft_grabs_write(const kerf_world *world, kerf_bytes *out);
/* After the soft bodies. */
void kerf_soft_grabs_read(kerf_world *world, kerf_reader *in);
uint64_t kerf_soft_grabs_hash(const kerf_world *world);

#endif
