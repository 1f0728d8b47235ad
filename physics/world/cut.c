/* Replaces the bodies that a plane parts by their pieces. */
#include "base/error.h"
#include "base/material.h"
#include "base/memory.h"
#include "cutting/shape_cut.h"
#include "math/float_mode.h"
#include "world/world.h"

#include <float.h>

#define ANCHOR_REACH 1e-6 /* of the body's radius: a piece that is this near to the nearest holds an anchor too */

kerf_cut_def kerf_cut_def_default(void) { return (kerf_cut_def){.normal = {0, 1, 0}, .power = 1}; }

/* One body on its way to pieces. */
typedef struct parting {
    kerf_world *world;
    kerf_body parent; /* these two are shallow copies, since new bodies move the lists */
    kerf_identity identity;
    kerf_cut_result result;
    double *masses;
    double front_share; /* of the mass */
    kerf_vec3 push;     /* the front side's velocity against the other's */
    const kerf_vec3 *anchors;
    double *anchor_reaches;
    size_t anchor_count;
} parting;

/* A mass that was given, not worked out, is shared in the same proportions. */
static void weigh_pieces(parting *p) {
    double total = 0, front = 0;
    p->masses = KERF_ARENA_NEW(&p->world->scratch, double, p->result.piece_count);
    for (size_t i = 0; i < p->result.piece_count; i++) {
        p->masses[i] = kerf_shape_mass(p->result.pieces[i].shape, p->parent.material.density).mass;
        total += p->masses[i];
        front += p->result.pieces[i].in_front ? p->masses[i] : 0;
    }
    for (size_t i = 0; i < p->result.piece_count; i++) p->masses[i] = p->parent.mass * (p->masses[i] / total);
    p->front_share = front / total;
}

static double distance_to_piece(const kerf_piece *piece, kerf_vec3 point) {
    return kerf_shape_distance(piece->shape, vec3_sub(point, piece->origin));
}

/* An anchor belongs to the piece that holds it or, lying outside them all, to the nearest. */
static void find_anchors(parting *p) {
    kerf_arena *scratch = &p->world->scratch;
    if (p->parent.motion == KERF_DYNAMIC) return;
    p->anchors = p->identity.anchors;
    p->anchor_count = p->identity.anchor_count;
    if (!p->anchor_count) {
        kerf_vec3 down = vec3_normalize(p->world->dynamics.settings.gravity),
                  *lowest = KERF_ARENA_NEW(scratch, kerf_vec3, 1);
        *lowest = kerf_shape_furthest(p->parent.shape,
                                      quat_unrotate(p->parent.rotation, vec3_is_zero(down) ? vec3(0, -1, 0) : down));
        p->anchors = lowest;
        p->anchor_count = 1;
    }
    p->anchor_reaches = KERF_ARENA_NEW(scratch, double, p->anchor_count);
    for (size_t k = 0; k < p->anchor_count; k++) {
        double nearest = HUGE_VAL;
        for (size_t i = 0; i < p->result.piece_count; i++)
            nearest = real_min(nearest, distance_to_piece(&p->result.pieces[i], p->anchors[k]));
        p->anchor_reaches[k] = nearest + ANCHOR_REACH * p->parent.radius;
    }
}

static void inherit_anchors(const parting *p, const kerf_piece *piece, kerf_identity *identity) {
    for (size_t k = 0; k < p->anchor_count; k++) {
        if (distance_to_piece(piece, p->anchors[k]) > p->anchor_reaches[k]) continue;
        if (!identity->anchors) identity->anchors = KERF_NEW(kerf_vec3, p->anchor_count);
        identity->anchors[identity->anchor_count++] = vec3_sub(p->anchors[k], piece->origin);
    }
}

/* Takes over the piece's shape. */
static uint32_t make_piece(const parting *p, size_t index, bool heir) {
    const kerf_piece *piece = &p->result.pieces[index];
    const kerf_body *parent = &p->parent;
    kerf_identity identity = {.name = heir ? kerf_duplicate_text(p->identity.name) : NULL,
                              .data = kerf_duplicate_text(p->identity.data),
                              .cuttable = true,
                              .born_tick = p->identity.born_tick};
    inherit_anchors(p, piece, &identity);
    /* What stays fixed in place is part of the level, and no debris. */
    identity.is_piece = !identity.anchor_count;
    kerf_body body = {.motion = identity.anchor_count ? parent->motion : KERF_DYNAMIC,
                      .shape = piece->shape,
                      .mass = p->masses[index],
                      .material = kerf_material_copy(&parent->material),
                      .linear_damping = parent->linear_damping,
                      .angular_damping = parent->angular_damping,
                      .layers = parent->layers,
                      .collides_with = parent->collides_with,
                      .lock = parent->lock,
                      .sensor = parent->sensor,
                      .family = parent->family,
                      .newly_cut = true};
    kerf_body_measure(&body);
    kerf_vec3 arm = quat_rotate(parent->rotation, vec3_sub(piece->origin, parent->local_center)),
              spin = vec3_widen(parent->spin);
    kerf_body_put(&body, (kerf_pose){vec3_add(parent->center, arm), parent->rotation});

    kerf_vec3 velocity = vec3_add(vec3_widen(parent->velocity), vec3_cross(spin, arm));
    if (parent->motion == KERF_DYNAMIC)
        velocity = vec3_add_scaled(velocity, p->push, (piece->in_front ? 1 : 0) - p->front_share);
    else if (body.motion == KERF_DYNAMIC)
        velocity = vec3_add_scaled(velocity, p->push, piece->in_front ? 1 : -1);
    return kerf_world_give_birth(p->world, &body, &identity, velocity, spin);
}

static void replace_by_pieces(parting *p, uint32_t slot) {
    kerf_world *world = p->world;
    const kerf_piece *pieces = p->result.pieces;
    weigh_pieces(p);
    find_anchors(p);
    size_t largest = 0;
    for (size_t i = 1; i < p->result.piece_count; i++)
        if (pieces[i].shape->volume > pieces[largest].shape->volume) largest = i;

    kerf_directory_unname(&world->directory, p->identity.name);
    world->identities.items[slot].name = NULL;

    kerf_id *ids = KERF_ARENA_NEW(&world->scratch, kerf_id, p->result.piece_count);
    uint32_t *slots = KERF_ARENA_NEW(&world->scratch, uint32_t, p->result.piece_count);
    size_t count = 0;
    for (size_t i = 0; i < p->result.piece_count; i++) {
        if (pieces[i].shape->volume < world->dynamics.settings.debris.min_volume) {
            kerf_shape_release(pieces[i].shape);
            continue;
        }
        slots[count] = make_piece(p, i, i == largest);
        ids[count++] = world->last_id;
    }
    free(p->identity.name);
    kerf_world_raise(world,
                     (kerf_event){.type = KERF_EVENT_CUT, .body = p->parent.id, .pieces = ids, .piece_count = count});
    KERF_EACH_EXTENSION (each, inherit)
        (*each)->inherit(world, &(kerf_succession){slot, slots, count, p->parent.shape, p->parent.center});
    kerf_world_drop(world, slot, NULL);
}

static void block(kerf_world *world, kerf_id id, const char *reason) {
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_CUT_BLOCKED, .body = id, .reason = reason});
}

static void cut_body(kerf_world *world, uint32_t slot, const kerf_cut_def *cut) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_plane plane = {.normal = quat_unrotate(body->rotation, cut->normal)};
    plane.offset =
        vec3_dot(cut->normal, vec3_sub(cut->point, body->center)) + vec3_dot(plane.normal, body->local_center);
    kerf_blade blade = kerf_blade_endless(plane);
    parting p = {.world = world,
                 .parent = *body,
                 .identity = world->identities.items[slot],
                 .result = kerf_shape_cut(body->shape, &blade, &body->material, cut->power, &world->scratch),
                 .push = vec3_scale(cut->normal, cut->push)};
    if (p.result.outcome == KERF_CUT_PARTED && world->directory.count + p.result.piece_count - 1 > KERF_MAX_BODIES) {
        for (size_t i = 0; i < p.result.piece_count; i++) kerf_shape_release(p.result.pieces[i].shape);
        p.result.outcome = KERF_CUT_TOO_LARGE;
    }
    switch (p.result.outcome) {
    case KERF_CUT_MISSED:
    case KERF_CUT_CHANGED: break;
    case KERF_CUT_PARTED: replace_by_pieces(&p, slot); break;
    case KERF_CUT_TOO_HARD: block(world, body->id, "too_hard"); break;
    case KERF_CUT_TOO_LARGE: block(world, body->id, "too_large"); break;
    }
    kerf_arena_reset(&world->scratch);
}

static bool may_meet(const kerf_body *body, const kerf_cut_def *cut) {
    kerf_vec3 spread = vec3_abs(quat_unrotate(body->rotation, cut->normal));
    kerf_vec3 middle = pose_apply(kerf_body_pose(body), bounds_center(body->shape->bounds));
    return fabs(vec3_dot(cut->normal, vec3_sub(cut->point, middle))) <
           vec3_dot(spread, bounds_half(body->shape->bounds));
}

/* The bodies are listed first, so that the cut doesn't go on to its own pieces. */
static void cut_all(kerf_world *world, const kerf_cut_def *cut) {
    kerf_indices met = {0};
    size_t cursor = 0;
    for (uint32_t slot; (slot = kerf_directory_next(&world->directory, &cursor)) != KERF_NONE;)
        if (world->identities.items[slot].cuttable && may_meet(&world->dynamics.bodies.items[slot], cut))
            kerf_array_push(met, slot);
    for (size_t i = 0; i < met.count; i++) cut_body(world, met.items[i], cut);
    kerf_array_free(met);
}

KERF_IN_FLOAT_MODE static kerf_status cut_world(kerf_world *world, kerf_cut_def cut, kerf_error *error) {
    KERF_TRY(kerf_check_vector(cut.point, KERF_MAX_COORDINATE, "point", error));
    KERF_TRY(kerf_check_direction(&cut.normal, "normal", error));
    KERF_TRY(kerf_check_range(cut.power, 0, DBL_MAX, "power", error));
    KERF_TRY(kerf_check_range(cut.push, 0, KERF_MAX_SPEED, "push", error));
    if (!cut.target) {
        cut_all(world, &cut);
        return KERF_OK;
    }
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, cut.target, &slot, error));
    if (!may_meet(&world->dynamics.bodies.items[slot], &cut)) return KERF_OK;
    if (world->identities.items[slot].cuttable)
        cut_body(world, slot, &cut);
    else
        block(world, cut.target, "not_cuttable");
    return KERF_OK;
}

kerf_status kerf_world_cut(kerf_world *world, const kerf_cut_def *cut, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, cut_world(world, *cut, error));
}
