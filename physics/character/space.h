/* A character's capsule and the bodies around it, in a frame with the world's axes and its origin where the capsule
 * stood at the start of the tick. */
#ifndef KERF_CHARACTER_SPACE_H
#define KERF_CHARACTER_SPACE_H

#include "kerf/character.h"
#include "queries/cast.h"

#define VEC3_UP ((kerf_vec3){0, 1, 0})
#define VEC3_DOWN ((kerf_vec3){0, -1, 0})

static inline kerf_vec3 vec3_flat(kerf_vec3 a) { return vec3(a.x, 0, a.z); }

typedef struct kerf_neighbor {
    const kerf_obstacle *obstacle;
    kerf_placed placed;
    kerf_bounds bounds;
    kerf_vec3 linear, spin; /* how it is expected to move in this tick */
    kerf_vec3 velocity;     /* of its surface near the capsule while time runs; zero before and after */
    bool passed;            /* it would crush the capsule, so it is let through */
} kerf_neighbor;

typedef struct kerf_space {
    kerf_convex capsule;
    double step_height;
    double least_rise; /* the least y of a normal that can be stood on */
    double steepness;  /* the rise over the run of such a slope */
    kerf_neighbor *neighbors;
    size_t neighbor_count;
} kerf_space;

typedef struct kerf_bump {
    kerf_neighbor *neighbor;
    double time; /* from the start of the cast */
    kerf_vec3 point, normal;
} kerf_bump;

static inline bool kerf_is_walkable(const kerf_space *space, kerf_vec3 normal) { return normal.y >= space->least_rise; }

void kerf_neighbor_place(kerf_neighbor *neighbor, kerf_pose pose);

/* The neighbour's nearest point to a capsule centred `at`, if the gap is less than `within`. */
bool kerf_space_nearest(const kerf_space *space, const kerf_neighbor *neighbor, kerf_vec3 at, double within,
                        kerf_touch *touch);

/* Where the capsule's skin first meets a neighbour, if it leaves `from` at time `now` and goes on for `duration`. */
bool kerf_space_cast(const kerf_space *space, kerf_vec3 from, kerf_vec3 velocity, double now, double duration,
                     kerf_bump *bump);

/* Drops a tiny ball, while time stands still. The bump's time is how far it fell. */
bool kerf_space_probe(const kerf_space *space, kerf_vec3 from, double depth, kerf_bump *bump);

#endif
