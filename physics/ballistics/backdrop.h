/* The bodies as projectiles meet them: where each is at any instant of a tick, now or in the past, and the first that
 * a path runs into. Any number of threads may share a backdrop of the present. */
#ifndef KERF_BALLISTICS_BACKDROP_H
#define KERF_BALLISTICS_BACKDROP_H

#include "ballistics/airflow.h"
#include "world/world.h"

/* How one body gets from its pose at the start of a tick to that at the end. */
typedef struct kerf_passage {
    const kerf_body *body;
    uint32_t slot;
    double rate;           /* 1 over the tick's seconds; 0 for a body that stands still */
    kerf_vec3 first, last; /* its centre of mass */
    kerf_vec3 bow;         /* a share s of the way, the centre is s (1 - s) times this off a steady course */
    kerf_quat first_rotation, last_rotation;
    kerf_vec3 turn; /* an axis times the angle, which may be many times round */
} kerf_passage;

kerf_vec3 kerf_passage_center(const kerf_passage *passage, double time);
kerf_quat kerf_passage_rotation(const kerf_passage *passage, double time);
/* From the world into the body's frame, and back. */
kerf_vec3 kerf_passage_local(const kerf_passage *passage, double time, kerf_vec3 point);
kerf_vec3 kerf_passage_point(const kerf_passage *passage, double time, kerf_vec3 local);
/* Of the matter at a point of the world. */
kerf_vec3 kerf_passage_velocity(const kerf_passage *passage, double time, kerf_vec3 point);

typedef struct kerf_mover {
    kerf_passage passage;
    kerf_bounds reach; /* around all that it covers in the tick or, in the past, has covered since */
    bool settled;      /* in the present: it has not left its box */
    uint64_t tick;     /* in the past: that the passage was worked out for */
} kerf_mover;

typedef struct kerf_soft_mover {
    kerf_id id;
    uint32_t revision;
    size_t first;     /* of its particles' shifts */
    kerf_vec3 origin; /* as the tick starts */
    double longest;   /* of its shifts, along any axis; 0 if they don't count */
} kerf_soft_mover;

/* Storage for the bodies that move, or have moved. It is empty between steps and commands. */
typedef struct kerf_movers {
    KERF_ARRAY(kerf_mover) all;
    size_t fitted;                     /* the first so many have had their boxes fitted in this tick */
    kerf_indices by_slot;              /* as far as it goes; or KERF_NONE */
    KERF_ARRAY(kerf_soft_mover) softs; /* by rising id */
    KERF_ARRAY(vec3f) shifts;          /* over the tick; until it ends, the places at its start */
} kerf_movers;

/* NULL for a body that stands still, and if `movers` is. */
static inline kerf_mover *kerf_mover_in(const kerf_movers *movers, uint32_t slot) {
    uint32_t index = movers && slot < movers->by_slot.count ? movers->by_slot.items[slot] : KERF_NONE;
    return index == KERF_NONE ? NULL : &movers->all.items[index];
}

/* With only a world, it shows the bodies as they stand. */
typedef struct kerf_backdrop {
    const kerf_world *world;
    kerf_movers *movers;
    bool past;
    bool frozen;   /* in the past: they stand as at `tick`, and don't go on to the next */
    uint64_t tick; /* in the past. The caller may raise it */
} kerf_backdrop;

/* Before the substeps. */
void kerf_movers_depart(kerf_movers *movers, const kerf_world *world, size_t fitted);
/* After them. kerf_bodies_along then finds each body anywhere on its way. */
kerf_backdrop kerf_backdrop_of_step(kerf_movers *movers, kerf_world *world);
/* For a tick of the history's window. */
kerf_backdrop kerf_backdrop_of_past(kerf_movers *movers, const kerf_world *world, uint64_t tick);
/* Ends a backdrop. */
void kerf_movers_clear(kerf_movers *movers);

/* A body that stands still gets its passage in `storage`. */
const kerf_passage *kerf_passage_of(const kerf_backdrop *backdrop, uint32_t slot, kerf_passage *storage);
/* Visits slots, each once, in an order that no result may depend on. */
void kerf_backdrop_along(const kerf_backdrop *backdrop, const kerf_beam *beam, kerf_beam_visit *visit, void *context);

/* ---- strike.c ---- */

/* What a path is swept as, and what it passes through. */
typedef struct kerf_probe {
    double radius;
    uint32_t layers;
    const kerf_id *spared; /* families, rising */
    size_t spared_count;
    kerf_id skipped; /* one more body, or 0 */
    bool entering;   /* it passes out of what it starts in */
    bool instant;    /* the bodies stand as at the start of the path */
    bool rigid_only;
    const struct kerf_suspects *suspects; /* the only slots that the path can meet, or NULL */
} kerf_probe;

typedef struct kerf_strike {
    double time;   /* into the tick */
    double flight; /* seconds along the path */
    kerf_id body;
    uint32_t slot, part;     /* the slot is KERF_NONE for a soft body */
    kerf_vec3 point, normal; /* in the world */
    kerf_vec3 velocity;      /* of the point */
    kerf_vec3 local;         /* the point, in the body's frame; or on a soft body, the weights of its particles */
    uint32_t particles[3];
} kerf_strike;

bool kerf_probe_meets(const kerf_probe *probe, const kerf_body *body);

/* The path starts `time` seconds into the tick. Of two bodies that are struck at once, the lower id counts. */
bool kerf_first_strike(const kerf_backdrop *backdrop, const kerf_probe *probe, const kerf_path *path, double time,
                       kerf_strike *strike);

#endif
