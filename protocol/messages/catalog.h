/* What subscribers must be told of a world: its shapes, materials, bodies, joints and poses, each with the tick at
 * which it appeared. All that a client has been told then follows from one number: the tick of its last snapshot. */
#ifndef KERF_MESSAGES_CATALOG_H
#define KERF_MESSAGES_CATALOG_H

#include "base/bytes.h"
#include "kerf/world.h"
#include "scene/lookup.h"

/* A shape or a material. It lasts as long as a body uses it. */
typedef struct kerf_asset {
    uint64_t id, tick;
    size_t users;
    kerf_digest key;
    kerf_shape *shape;
    kerf_material material; /* a shape's caps are drawn by it */
} kerf_asset;

typedef struct kerf_assets {
    KERF_ARRAY(kerf_asset *) list; /* oldest first */
    kerf_lookup by_key;
    uint64_t last_id;
} kerf_assets;

typedef struct kerf_listed_body {
    kerf_id id;
    uint64_t first_tick, tick; /* when it appeared; when its description last changed, or it went */
    kerf_asset *shape, *material;
    kerf_motion motion;
    kerf_pose pose;
    bool equipped;      /* as a character or with wheels */
    uint64_t equipment; /* a hash of what snapshots show of that */
    uint64_t pose_tick; /* when the pose or the equipment last changed */
} kerf_listed_body;

typedef KERF_ARRAY(kerf_listed_body) kerf_listed_bodies;

typedef struct kerf_listed_joint {
    kerf_id id, a, b;
    uint64_t tick; /* when it appeared, or last passed to a piece */
} kerf_listed_joint;

typedef KERF_ARRAY(kerf_listed_joint) kerf_listed_joints;

typedef struct kerf_listed_soft_body {
    kerf_id id;
    uint64_t first_tick, tick, pose_tick; /* when it appeared; when its elements last changed; when its positions did */
    kerf_asset *material;
    uint32_t revision;
    uint64_t moved_tick; /* the world's own count */
} kerf_listed_soft_body;

/* A zeroed one is empty. */
typedef struct kerf_catalog {
    kerf_assets shapes, materials;
    kerf_listed_bodies bodies; /* in order of id, as the world walks them */
    kerf_listed_bodies gone;   /* oldest first */
    kerf_listed_bodies spare;
    kerf_listed_joints joints;                     /* in order of id */
    KERF_ARRAY(kerf_listed_soft_body) soft_bodies; /* in order of id */
    kerf_bytes scratch;
} kerf_catalog;

/* Brings it up to the world's tick. It need not be called at every tick. */
void kerf_catalog_update(kerf_catalog *catalog, const kerf_world *world);
/* Forgets the bodies that went before this tick. */
void kerf_catalog_trim(kerf_catalog *catalog, uint64_t tick);
void kerf_catalog_free(kerf_catalog *catalog);

#endif
