/* How much of an explosion reaches a body, past all cover. Any thread may ask. */
#ifndef KERF_BALLISTICS_EXPOSURE_H
#define KERF_BALLISTICS_EXPOSURE_H

#include "ballistics/ballistics.h"

typedef struct kerf_exposure {
    kerf_vec3 impulse, moment; /* the moment is about the centre of mass */
    double share;              /* of what it would take at the explosion's centre, with no cover */
    kerf_vec3 point;           /* the nearest that is reached */
    uint64_t hazards;          /* a bit for each of the body's that is reached */
} kerf_exposure;

/* Looks at about so many points of the side that the body shows. */
kerf_exposure kerf_expose(const kerf_world *world, const kerf_charge *charge, uint32_t slot, uint32_t samples);

/* The share of the impulse that reaches a point of a body, or of something else if the slot is KERF_NONE. */
double kerf_blast_share(const kerf_world *world, const kerf_charge *charge, kerf_vec3 point, uint32_t slot);

#endif
