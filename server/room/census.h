/* Holds a room to the limits on what is in it. A refused command is never recorded, so a replay needs no limits. */
#ifndef KERF_ROOM_CENSUS_H
#define KERF_ROOM_CENSUS_H

#include "kerf/server.h"
#include "scene/command.h"
#include "scene/lookup.h"

typedef struct kerf_amounts {
    uint64_t bodies, triangles, particles, projectiles;
} kerf_amounts;

/* A zeroed one is empty. */
typedef struct kerf_census {
    kerf_amounts amounts;       /* in the world, with what the commands admitted in this tick will add */
    uint64_t new_triangles;     /* of those commands alone */
    kerf_lookup shapes;         /* whose triangles are counted */
    uint64_t tick, shapes_tick; /* the ticks after those at which each was last taken, or 0 */
} kerf_census;

/* Fails with KERF_TOO_LARGE if a world is past a limit as it stands. */
kerf_status kerf_census_check(const kerf_world *world, const kerf_limits *limits, kerf_error *error);
/* Counts what a prepared command will add in this tick, or fails with KERF_TOO_LARGE. */
kerf_status kerf_census_admit(kerf_census *census, const kerf_command *command, const kerf_world *world,
                              const kerf_limits *limits, kerf_error *error);
void kerf_census_free(kerf_census *census);

#endif
