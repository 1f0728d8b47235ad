/* The client's copy of the bodies. It takes what the server sends as structs, and so knows nothing of encodings. */
#ifndef KERF_CLIENT_MIRROR_H
#define KERF_CLIENT_MIRROR_H

#include "base/arena.h"
#include "base/array.h"
#include "kerf/client.h"

/* Of each kind: a whole world may be replaced between two snapshots. */
#define KERF_MAX_MIRROR_ENTRIES (2 * (size_t)KERF_MAX_BODIES)

typedef struct kerf_mirror_pose {
    kerf_id id;
    kerf_vec3 position;
    kerf_quat rotation;
    const kerf_character_state *character; /* or NULL */
    const kerf_client_vehicle *vehicle;    /* or NULL */
} kerf_mirror_pose;

typedef struct kerf_mirror_soft_pose {
    kerf_id id;
    const kerf_vec3 *positions; /* as many as its description has particles */
} kerf_mirror_soft_pose;

typedef struct kerf_mirror_snapshot {
    uint64_t tick;
    bool full; /* the bodies that it leaves out are gone */
    const kerf_mirror_pose *poses;
    size_t pose_count;
    const kerf_id *removed;
    size_t removed_count;
    const kerf_mirror_soft_pose *soft_poses;
    size_t soft_pose_count;
    const kerf_projectile *const *projectiles; /* all that there are */
    size_t projectile_count;
} kerf_mirror_snapshot;

typedef struct kerf_mirror_description {
    kerf_id id;
    const char *name, *data; /* or NULL */
    kerf_motion motion;
    bool sensor;
    uint64_t shape, material;
} kerf_mirror_description;

/* A body, a shape or a material. */
typedef struct kerf_mirror_entry {
    uint64_t id;
    bool gone;     /* only while a snapshot is applied */
    void *content; /* which it owns */
} kerf_mirror_entry;

/* In order of id. */
typedef KERF_ARRAY(kerf_mirror_entry) kerf_mirror_table;

/* A zeroed one is empty. */
typedef struct kerf_mirror {
    kerf_mirror_table bodies, shapes, materials;
    KERF_ARRAY(kerf_mirror_description) described; /* since the last snapshot */
    kerf_mirror_table soft_bodies, described_soft_bodies;
    KERF_ARRAY(kerf_projectile) projectiles;
    kerf_arena weapon_names; /* of those */
} kerf_mirror;

/* These copy what they are given, and change no body until the next snapshot. */
void kerf_mirror_add_shape(kerf_mirror *mirror, uint64_t id, const kerf_client_mesh *mesh);
void kerf_mirror_add_material(kerf_mirror *mirror, uint64_t id, const char *json);
void kerf_mirror_describe(kerf_mirror *mirror, kerf_mirror_description description);
void kerf_mirror_describe_soft_body(kerf_mirror *mirror, const kerf_client_soft_body *body);
/* As the next snapshot will find it; or NULL. */
const kerf_client_soft_body *kerf_mirror_soft_description(const kerf_mirror *mirror, kerf_id id);

void kerf_mirror_apply(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot);
bool kerf_mirror_overflows(const kerf_mirror *mirror);
const kerf_client_body *kerf_mirror_find(const kerf_mirror *mirror, kerf_client_target target);
const kerf_client_soft_body *kerf_mirror_find_soft_body(const kerf_mirror *mirror, kerf_client_target target);
void kerf_mirror_free(kerf_mirror *mirror);

#endif
