/* All that subscribers may be told of a world, with the serial at which each part last changed. It is fed plain
 * entities, from a world (roll_call.h) or from anywhere else, and need not be fed at every tick.
 *
 * One round is: begin, put, end; then any viewers plan and write their snapshots (viewer.h); then rest. */
#ifndef KERF_BROADCAST_CATALOG_H
#define KERF_BROADCAST_CATALOG_H

#include "broadcast/descriptions.h"
#include "broadcast/tiles.h"
#include "kerf/ballistics.h"

typedef struct kerf_moment {
    uint64_t tick;
    uint32_t tick_rate;
    double time, time_scale; /* as a world has them */
} kerf_moment;

/* A zeroed one is empty. Once it has been fed, it must not move. */
typedef struct kerf_catalog {
    kerf_moment now;

    kerf_journal journal;
    kerf_assets assets;
    kerf_tiles tiles;
    kerf_id_map entities, joints;
    size_t counts[KERF_ENTITY_KIND_COUNT], put[KERF_ENTITY_KIND_COUNT]; /* in all, and in this update */
    uint64_t joints_changed;                                            /* the last such serial */
    KERF_ARRAY(char *) weapons;                                         /* their names, each once */
    KERF_ARRAY(kerf_listed *) gone;
    kerf_slab slab; /* of the entities */

    kerf_id_map lane_users; /* the number of packed viewers with each interval */
    uint64_t last_version;
    KERF_ARRAY(kerf_tile *) excerpted;
} kerf_catalog;

/* Ticks may go back. */
void kerf_catalog_begin(kerf_catalog *catalog, kerf_moment now);
/* In any order, and each at most once in an update. They copy what they keep. An id keeps its kind. */
void kerf_catalog_put_body(kerf_catalog *catalog, const kerf_shown_body *body);
/* The same, for one of its `entities` that has no equipment, and keeps its shape and motion. */
void kerf_catalog_move_body(kerf_catalog *catalog, kerf_listed *listed, kerf_pose pose, kerf_vec3 velocity);
/* Returns room for its particles, which the caller fills in and hands to kerf_catalog_move_soft_body; or NULL if its
 * `revision` and `moved_tick` are as before. */
kerf_vec3 *kerf_catalog_put_soft_body(kerf_catalog *catalog, const kerf_soft_body_state *body);
void kerf_catalog_move_soft_body(kerf_catalog *catalog, kerf_id id);
void kerf_catalog_put_projectile(kerf_catalog *catalog, const kerf_projectile *projectile);
/* One from a recording: its assets are stored ones, its description names none, and a projectile's has a `weapon`.
 * Its serials tell what has changed. */
void kerf_catalog_put_copy(kerf_catalog *catalog, const kerf_listed *model);
/* For an update that does not put all bodies. It need not be listed. */
void kerf_catalog_drop_body(kerf_catalog *catalog, kerf_id id);
/* Its anchors are in the frames of its bodies. */
void kerf_catalog_put_joint(kerf_catalog *catalog, const kerf_joint_state *joint);
/* Soft bodies and projectiles that were not put are gone. So are bodies and joints, if all of them were put. */
void kerf_catalog_end(kerf_catalog *catalog, bool all_bodies, bool all_joints);

/* Frees what was encoded for this round, and forgets what went up to `serial`: the oldest that a viewer is at. One that
 * is at an older still is right, but slower. */
void kerf_catalog_rest(kerf_catalog *catalog, uint64_t serial);
/* Free its viewers first. It is then empty, but its shapes' and materials' ids go on. */
void kerf_catalog_free(kerf_catalog *catalog);

#endif
