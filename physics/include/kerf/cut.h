/* Cutting and carving bodies, and what that sets off. */
#ifndef KERF_CUT_H
#define KERF_CUT_H

#include "kerf/ballistics.h"
#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_HAZARDS 64   /* of one body */
#define KERF_MAX_CUT_TICKS 10 /* that a very large cut takes to show */

/* ---- Cuts ---- */

typedef struct kerf_cut_def {
    kerf_vec3 point, normal; /* an endless plane, in the world; the normal need not have unit length */
    kerf_id target;          /* 0 cuts every cuttable body that it meets */
    double power;            /* against the hardness of materials and joints */
    double push;             /* m/s at which the two sides part; momentum and angular momentum are kept */
    const kerf_vec3 *blade;  /* in place of the plane: the corners of the area swept, in the world; or NULL */
    size_t corner_count;     /* 3 or 4 */
    double extend;           /* metres by which the blade grows on every side, in its plane */
    double width;            /* metres of the slot that it burns wherever it reaches; or 0 */
    /* It lands as the bodies stood at this tick, and a target that has been cut since names its pieces. A tick from
     * before the world's `history` counts as the first within it, and one still to come is refused. NULL is now. */
    const uint64_t *seen_tick;
    kerf_id cutter; /* a body that the cut's events name as their `other`, to tell who made it; or 0 */
} kerf_cut_def;

kerf_cut_def kerf_cut_def_default(void);

/* Replaces each body that it parts by its pieces, one for each connected part. The largest inherits the name. A body
 * that is left in one part keeps its id and frame. Raises KERF_EVENT_CUT or KERF_EVENT_CUT_BLOCKED for each: at once
 * or, where the work is very large, within KERF_MAX_CUT_TICKS steps. A miss is no error. */
kerf_status kerf_world_cut(kerf_world *world, const kerf_cut_def *cut, kerf_error *error);

/* ---- Carving ---- */

typedef struct kerf_carve_def {
    const kerf_shape *shape; /* any but level geometry */
    kerf_csg_op op;
    kerf_vec3 position; /* of the shape, in the world */
    kerf_quat rotation;
    kerf_id target; /* for a subtraction, 0 carves every cuttable body that it meets */
    double power;
    const uint64_t *seen_tick; /* as a cut's */
    kerf_id cutter;            /* the same */
} kerf_carve_def;

kerf_carve_def kerf_carve_def_default(void);

/* As kerf_world_cut, but it raises KERF_EVENT_CARVED. What is left, or added, moves on as that place of the body did.
 */
kerf_status kerf_world_carve(kerf_world *world, const kerf_carve_def *carve, kerf_error *error);

/* ---- Lineage ---- */

/* The body that this one was a part of at a recent tick; itself, if it has not been cut out of another since. */
kerf_id kerf_body_ancestor(const kerf_world *world, kerf_id id, uint64_t seen_tick);

/* ---- Hazards ---- */

/* A body, or a part of one, that raises KERF_EVENT_HAZARD when it is damaged. Until then it passes to pieces. */
typedef struct kerf_hazard_def {
    const char *part;     /* the name of some of a compound's parts; NULL for the whole body */
    const char *kind;     /* the game's own word for it, such as "fuel"; or NULL */
    bool repeats;         /* if false, it goes off once */
    kerf_blast explosion; /* in its middle or, if it repeats, where it is damaged */
    double delay;         /* seconds until that */
} kerf_hazard_def;

/* One of those that a body still has, or NULL past the last. It holds until the world next changes. */
const kerf_hazard_def *kerf_body_hazard(const kerf_world *world, kerf_id id, size_t index);

#ifdef __cplusplus
}
#endif

#endif
