/* A blow between two bodies, resolved on its own. It keeps momentum, and never adds energy. */
#ifndef KERF_DYNAMICS_SOLVER_IMPACT_H
#define KERF_DYNAMICS_SOLVER_IMPACT_H

#include "dynamics/solver/batch.h"

/* Seconds. A blow without restitution is no instant: things crush. So a point that has a gap takes its share if it
 * would land within this time, and a crate that is slammed down thuds flat instead of cartwheeling off its first
 * corner. */
#define KERF_CRUSH_TIME KERF_HIT_FORESIGHT

typedef struct kerf_impact {
    kerf_id ids[2];
    uint32_t members[2];    /* a's and b's; KERF_NONE for one that nothing moves */
    kerf_course courses[2]; /* for such a one, only the velocities count */
    double time;            /* into the substep */
    kerf_vec3 offset;       /* from a's centre to b's */
    kerf_patch patch;       /* with points from b's centre */
    double friction, restitution;
} kerf_impact;

/* Redirects the members. False if the two are not closing at any point. */
bool kerf_impact_resolve(kerf_batch *batch, const kerf_impact *impact);

#endif
