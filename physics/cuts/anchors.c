/* Decides which pieces of a static or kinematic body stay as it was, and which fall. */
#include "base/memory.h"
#include "base/shared.h"
#include "character/characters.h"
#include "cuts/cuts.h"
#include "cuts/limbs.h"

#define LEVEL 1e-6 /* of the body's radius: pieces that are this nearly as near, or as low, count alike */
#define NICK 0.02  /* of its height: a static body stands on when no more than this is lost from its foot */

typedef struct parting {
    const kerf_body *body;
    const kerf_piece *pieces;
    size_t count;
    kerf_mooring *moorings;
    double *distances; /* for each piece */
} parting;

/* Those that hold a point of the body or, if it lies outside them all, the nearest. With `keep`, they get it as an
 * anchor. */
static void hold_at(const parting *p, kerf_vec3 point, bool keep) {
    size_t nearest = 0;
    for (size_t i = 0; i < p->count; i++) {
        p->distances[i] = kerf_shape_distance(p->pieces[i].shape, vec3_sub(point, p->pieces[i].origin));
        nearest = p->distances[i] < p->distances[nearest] ? i : nearest;
    }
    if (p->distances[nearest] > kerf_holding_distance(p->body->shape, point, p->pieces[nearest].shape)) return;
    for (size_t i = 0; i < p->count; i++) {
        kerf_mooring *mooring = &p->moorings[i];
        if (p->distances[i] > p->distances[nearest] + LEVEL * p->body->radius) continue;
        mooring->held = true;
        if (!keep) continue;
        mooring->anchors = kerf_shared_resize(mooring->anchors, (mooring->anchor_count + 1) * sizeof point);
        mooring->anchors[mooring->anchor_count++] = vec3_sub(point, p->pieces[i].origin);
    }
}

static double depth_of(const kerf_shape *shape, kerf_vec3 down) {
    return vec3_dot(kerf_shape_furthest(shape, down), down);
}

/* Of the pieces that reach the lowest, the largest: a wall, and not the door that was cut from its foot. */
static void hold_lowest(const parting *p, kerf_vec3 gravity) {
    kerf_vec3 down = quat_unrotate(p->body->rotation, vec3_is_zero(gravity) ? vec3(0, -1, 0) : vec3_normalize(gravity));
    double deepest = -HUGE_VAL;
    for (size_t i = 0; i < p->count; i++) {
        p->distances[i] = depth_of(p->pieces[i].shape, down) + vec3_dot(p->pieces[i].origin, down);
        deepest = real_max(deepest, p->distances[i]);
    }
    double foot = depth_of(p->body->shape, down), height = foot + depth_of(p->body->shape, vec3_negate(down));
    if (p->body->motion == KERF_STATIC && deepest < foot - NICK * height) return;
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < p->count; i++)
        if (p->distances[i] >= deepest - LEVEL * p->body->radius &&
            (best == SIZE_MAX || p->pieces[i].shape->volume > p->pieces[best].shape->volume))
            best = i;
    if (best != SIZE_MAX) p->moorings[best].held = true;
}

static void hold_by_joints(const parting *p, const kerf_world *world, uint32_t slot) {
    for (size_t i = 0; i < p->body->joints.count; i++) {
        const kerf_joint *joint = &world->dynamics.joints.items[p->body->joints.items[i]];
        if (joint->b.slot == slot && kerf_joint_carries(world, joint))
            hold_at(p, vec3_add(p->body->local_center, joint->b.anchor), false);
    }
}

kerf_mooring *kerf_moor_pieces(kerf_world *world, uint32_t slot, const kerf_piece *pieces, size_t count,
                               bool lives_on) {
    const kerf_identity *identity = &world->identities.items[slot];
    parting p = {&world->dynamics.bodies.items[slot], pieces, count,
                 KERF_ARENA_ZEROED(&world->scratch, kerf_mooring, count),
                 KERF_ARENA_NEW(&world->scratch, double, count)};
    if (!count || p.body->motion == KERF_DYNAMIC) return p.moorings;
    if (kerf_character_find(world, p.body->id))
        p.moorings[0].held = lives_on;
    else if (identity->anchor_count)
        for (size_t i = 0; i < identity->anchor_count; i++) hold_at(&p, identity->anchors[i], true);
    else if (!kerf_is_carried(world, slot))
        hold_lowest(&p, world->dynamics.settings.gravity);
    else if (lives_on)
        p.moorings[0].held = true; /* until its joints have been seen to */
    else
        hold_by_joints(&p, world, slot);
    return p.moorings;
}
