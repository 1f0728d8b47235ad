/* Cutting and carving bodies, and what that sets off. */
#ifndef KERF_CUT_H
#define KERF_CUT_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_HAZARDS 64 /* of one body */

/* ---- Hazards ---- */

/* A body, or a part of one, that raises KERF_EVENT_HAZARD when it is damaged. Until then it passes to pieces. */
typedef struct kerf_hazard_def {
    const char *part; /* the name of some of a compound's parts; NULL for the whole body */
    const char *kind; /* the game's own word for it, such as "fuel"; or NULL */
    bool repeats;     /* if false, it goes off once */
} kerf_hazard_def;

/* One of those that a body still has, or NULL past the last. It holds until the world next changes. */
const kerf_hazard_def *kerf_body_hazard(const kerf_world *world, kerf_id id, size_t index);

#ifdef __cplusplus
}
#endif

#endif
