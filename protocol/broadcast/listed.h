/* An entity or a joint as a catalog keeps it. */
#ifndef KERF_BROADCAST_LISTED_H
#define KERF_BROADCAST_LISTED_H

#include "broadcast/assets.h"
#include "packed/entity.h"

/* One map, in MessagePack, and in JSON once that has been asked for. */
typedef struct kerf_description {
    uint64_t serial; /* at which it last changed */
    kerf_bytes encoded[KERF_FORMAT_COUNT];
} kerf_description;

typedef struct kerf_listed {
    kerf_entity entity; /* it owns what this points to; the revision is the serial of its last change */
    uint64_t seen;      /* the last update that had it */
    bool gone;

    struct kerf_tile *tile;
    uint64_t placed; /* the serial at which it came there */

    const kerf_shape *world_shape; /* these two are a catalog's copies from `shape`, which a move then needn't read */
    kerf_bounds bounds;
    kerf_motion motion;

    kerf_description description; /* a projectile's has only the serial */
    kerf_asset *shape, *material; /* or NULL */
    uint32_t soft_revision;
    uint64_t moved_tick; /* of a soft body */
    uint64_t equipment;  /* a digest of its character and wheels */
    const char *weapon;  /* the catalog's own copy */
    kerf_id shooter;
    uint64_t copied_description, copied_revision; /* of the one that it was last copied from, if any */
} kerf_listed;

typedef struct kerf_listed_joint {
    kerf_id id, a, b;
    uint64_t seen;
    kerf_description description;
} kerf_listed_joint;

/* Gives it an entity's pose, and copies of its equipment and particles. */
void kerf_listed_move(kerf_listed *listed, const kerf_entity *to);
/* Frees those, and its description. */
void kerf_listed_clear(kerf_listed *listed);
void kerf_description_free(kerf_description *description);

#endif
