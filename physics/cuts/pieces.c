/* Replaces a body by its pieces, or gives it a new shape. */
#include "base/material.h"
#include "base/memory.h"
#include "base/shared.h"
#include "cuts/cuts.h"
#include "cuts/hazards.h"
#include "cuts/limbs.h"

#include <string.h>

/* One body on its way to pieces. */
typedef struct parting {
    kerf_world *world;
    uint32_t slot;
    kerf_body parent; /* a shallow copy, since new bodies move the list */
    const kerf_stroke *stroke;
    kerf_cut_result result; /* without its crumbs, once they have been swept up */
    double *masses;
    kerf_mooring *moorings;
    kerf_id *ids; /* of the pieces */
    bool jointed;
} parting;

/* ---- Hazards ---- */

static kerf_vec3 place_of_wound(const kerf_stroke *stroke, kerf_bounds part) {
    kerf_vec3 point = bounds_center(kerf_stroke_carves(stroke) ? kerf_stroke_bounds(stroke) : part);
    if (!kerf_stroke_carves(stroke))
        point = vec3_add_scaled(point, stroke->blade.plane.normal, -plane_distance(stroke->blade.plane, point));
    return vec3_max(part.low, vec3_min(point, part.high));
}

static bool is_wounded(const void *context, const kerf_hazard_def *hazard, kerf_vec3 *point) {
    const parting *p = context;
    const kerf_shape *shape = p->parent.shape;
    kerf_bounds bounds = hazard->part ? BOUNDS_EMPTY : shape->bounds;
    for (size_t i = 0; hazard->part && i < shape->part_count; i++) {
        const kerf_part *part = &shape->parts[i];
        if (!p->result.wounded[i] || !part->name || strcmp(part->name, hazard->part) != 0) continue;
        for (size_t k = 0; k < part->solid_count; k++)
            bounds = bounds_union(bounds, kerf_placed_bounds(part, part->solids[k]));
    }
    if (bounds.low.x > bounds.high.x) return false;
    *point = pose_apply(kerf_body_pose(&p->parent), place_of_wound(p->stroke, bounds));
    return true;
}

/* ---- Mass and motion ---- */

static double natural_mass(const parting *p, const kerf_shape *shape) {
    return kerf_shape_mass(shape, p->parent.material.density).mass;
}

/* A mass that was given, not worked out, is shared in the same proportions. Crumbs take their share with them. */
static void weigh_and_sweep_up(parting *p) {
    kerf_piece *pieces = p->result.pieces;
    p->masses = KERF_ARENA_NEW(&p->world->scratch, double, p->result.piece_count);
    double total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < p->result.piece_count; i++) {
        total += p->masses[kept] = natural_mass(p, pieces[i].shape);
        if (pieces[i].shape->volume < p->world->dynamics.settings.debris.min_volume)
            kerf_shape_release(pieces[i].shape);
        else
            pieces[kept++] = pieces[i];
    }
    p->result.piece_count = kept;
    if (kerf_stroke_burns(p->stroke)) total = natural_mass(p, p->parent.shape);
    for (size_t i = 0; i < kept; i++) p->masses[i] = p->parent.mass * (p->masses[i] / total);
}

/* Of a point in the parent's frame. */
static kerf_vec3 velocity_at(const kerf_body *parent, kerf_vec3 point) {
    kerf_vec3 arm = quat_rotate(parent->rotation, vec3_sub(point, parent->local_center));
    return vec3_add(vec3_widen(parent->velocity), vec3_cross(vec3_widen(parent->spin), arm));
}

/* What a push adds, in the parent's axes. */
typedef struct shove {
    kerf_vec3 velocities[2]; /* of the pieces behind the blade, and in front of it */
    kerf_vec3 spin;
} shove;

/* Where the two sides' centres are not in line with the push, it has a moment. The pieces' own spin makes up for it. */
static shove shove_of(const parting *p) {
    const kerf_piece *pieces = p->result.pieces;
    kerf_vec3 push = vec3_scale(p->stroke->blade.plane.normal, p->stroke->push), moment = VEC3_ZERO;
    if (p->parent.motion != KERF_DYNAMIC || p->stroke->push == 0) return (shove){{vec3_negate(push), push}, VEC3_ZERO};
    double sides[2] = {0};
    for (size_t i = 0; i < p->result.piece_count; i++) sides[pieces[i].in_front] += p->masses[i];
    if (sides[0] == 0 || sides[1] == 0) return (shove){.spin = VEC3_ZERO};
    double total = sides[0] + sides[1];
    shove result = {{vec3_scale(push, -sides[1] / total), vec3_scale(push, sides[0] / total)}, VEC3_ZERO};
    mat3 inertia = {0};
    for (size_t i = 0; i < p->result.piece_count; i++) {
        kerf_mass solid = kerf_shape_mass(pieces[i].shape, p->parent.material.density);
        kerf_vec3 arm = vec3_sub(pieces[i].origin, p->parent.local_center);
        moment = vec3_add_scaled(moment, vec3_cross(arm, result.velocities[pieces[i].in_front]), p->masses[i]);
        inertia = mat3_add(inertia, mat3_scale(solid.inertia, p->masses[i] / solid.mass));
    }
    result.spin = mat3_solve(inertia, vec3_negate(moment));
    return result;
}

/* ---- The two outcomes ---- */

static void announce(const parting *p) {
    kerf_world_raise(p->world, (kerf_event){.type = kerf_stroke_carves(p->stroke) ? KERF_EVENT_CARVED : KERF_EVENT_CUT,
                                            .body = p->parent.id,
                                            .other = p->stroke->cutter,
                                            .pieces = p->ids,
                                            .piece_count = p->result.piece_count});
}

static kerf_succession succession_of(const parting *p, const uint32_t *slots) {
    return (kerf_succession){.parent = p->slot,
                             .pieces = slots,
                             .piece_count = p->result.piece_count,
                             .shape = p->parent.shape,
                             .center = p->parent.center,
                             .reason = kerf_stroke_reason(p->stroke),
                             .was_jointed = p->jointed};
}

/* Takes over the piece's shape and anchors, and the name. */
static uint32_t make_piece(const parting *p, size_t index, char *name, const shove *push) {
    const kerf_piece *piece = &p->result.pieces[index];
    const kerf_mooring *mooring = &p->moorings[index];
    const kerf_body *parent = &p->parent;
    kerf_identity identity = p->world->identities.items[p->slot];
    identity.name = name;
    kerf_shared_retain(identity.data);
    identity.anchors = mooring->anchors;
    identity.anchor_count = mooring->anchor_count;
    /* What stays fixed in place is part of the level, and no debris. */
    identity.is_piece = !mooring->held;
    kerf_body body = {.motion = mooring->held ? parent->motion : KERF_DYNAMIC,
                      .shape = piece->shape,
                      .mass = p->masses[index],
                      .material = parent->material,
                      .linear_damping = parent->linear_damping,
                      .angular_damping = parent->angular_damping,
                      .layers = parent->layers,
                      .collides_with = parent->collides_with,
                      .lock = parent->lock,
                      .sensor = parent->sensor,
                      .family = parent->family,
                      .newly_cut = true};
    kerf_shared_retain(body.material.appearance);
    kerf_body_measure(&body);
    kerf_vec3 arm = quat_rotate(parent->rotation, vec3_sub(piece->origin, parent->local_center));
    kerf_body_put(&body, (kerf_pose){vec3_add(parent->center, arm), parent->rotation});

    kerf_vec3 velocity = velocity_at(parent, piece->origin), spin = vec3_widen(parent->spin);
    if (!mooring->held) {
        velocity = vec3_add(velocity, quat_rotate(parent->rotation, push->velocities[piece->in_front]));
        spin = vec3_add(spin, quat_rotate(parent->rotation, push->spin));
    }
    uint32_t slot = kerf_world_give_birth(p->world, &body, &identity, velocity, spin);
    if (mooring->held) p->world->dynamics.bodies.items[slot].glide_ticks = parent->glide_ticks;
    return slot;
}

static void replace_by_pieces(const parting *p) {
    kerf_world *world = p->world;
    size_t count = p->result.piece_count, largest = 0;
    for (size_t i = 1; i < count; i++)
        if (p->result.pieces[i].shape->volume > p->result.pieces[largest].shape->volume) largest = i;
    char *name = count ? world->identities.items[p->slot].name : NULL;
    kerf_directory_unname(&world->directory, name);
    if (name) world->identities.items[p->slot].name = NULL;

    uint32_t *slots = KERF_ARENA_NEW(&world->scratch, uint32_t, count);
    shove push = shove_of(p);
    for (size_t i = 0; i < count; i++) {
        slots[i] = make_piece(p, i, i == largest ? name : NULL, &push);
        p->ids[i] = world->last_id;
    }
    announce(p);
    kerf_succession succession = succession_of(p, slots);
    KERF_EACH_EXTENSION (each, inherit) (*each)->inherit(world, &succession);
    kerf_world_drop(world, p->slot, NULL);
}

static void reshape(const parting *p) {
    kerf_world *world = p->world;
    kerf_identity *identity = &world->identities.items[p->slot];
    kerf_shared_release(identity->anchors);
    identity->anchors = p->moorings->anchors;
    identity->anchor_count = p->moorings->anchor_count;
    kerf_shape_retain(p->parent.shape);
    kerf_roster_reshape(&world->dynamics, p->slot, p->result.pieces->shape, p->masses[0],
                        p->moorings->held ? p->parent.motion : KERF_DYNAMIC);
    kerf_debris_measure(world, p->slot);
    kerf_body *body = &world->dynamics.bodies.items[p->slot];
    kerf_roster_launch(&world->dynamics, p->slot, velocity_at(&p->parent, body->local_center),
                       vec3_widen(p->parent.spin));
    if (p->moorings->held) body->glide_ticks = p->parent.glide_ticks;
    p->ids[0] = body->id;
    announce(p);
    kerf_succession succession = succession_of(p, &p->slot);
    KERF_EACH_EXTENSION (each, reshape) (*each)->reshape(world, &succession);
    kerf_shape_release(p->parent.shape);
}

static void return_to_parents_frame(kerf_piece *piece, kerf_arena *scratch) {
    kerf_shape *centred = piece->shape;
    kerf_part *parts = KERF_ARENA_NEW(scratch, kerf_part, centred->part_count);
    for (size_t i = 0; i < centred->part_count; i++) {
        parts[i] = centred->parts[i];
        parts[i].pose.position = vec3_add(parts[i].pose.position, piece->origin);
    }
    *piece = (kerf_piece){.shape = kerf_shape_assemble(parts, centred->part_count, centred->source_count, scratch)};
    kerf_shape_release(centred);
}

/* A body that loses only crumbs to a slot or a carve lives on. */
static void change_body(parting *p) {
    kerf_arena *scratch = &p->world->scratch;
    weigh_and_sweep_up(p);
    size_t count = p->result.piece_count;
    bool lives_on = count == 1 && kerf_stroke_burns(p->stroke);
    if (lives_on && p->result.outcome == KERF_CUT_PARTED) return_to_parents_frame(p->result.pieces, scratch);
    p->moorings = kerf_moor_pieces(p->world, p->slot, p->result.pieces, count, lives_on);
    p->ids = KERF_ARENA_NEW(scratch, kerf_id, count);
    if (lives_on)
        reshape(p);
    else
        replace_by_pieces(p);
}

/* ---- The figure around it ---- */

typedef struct ties {
    kerf_ids neighbours;
    kerf_indices carried; /* slots: what it carries in a posed figure, and itself if it is carried */
    size_t joint_count;   /* of the world */
} ties;

static ties ties_of(const kerf_world *world, uint32_t slot) {
    const kerf_body *bodies = world->dynamics.bodies.items;
    ties found = {.joint_count = kerf_joint_count(world)};
    for (size_t i = 0; i < bodies[slot].joints.count; i++) {
        const kerf_joint *joint = &world->dynamics.joints.items[bodies[slot].joints.items[i]];
        if (joint->type == KERF_JOINT_GRAB || joint->a.slot == KERF_NONE) continue;
        kerf_array_push(found.neighbours, bodies[kerf_joint_other(joint, slot)].id);
        if (kerf_joint_carries(world, joint)) kerf_array_push(found.carried, joint->b.slot);
    }
    return found;
}

static void change_figure(parting *p, kerf_rifts *rifts) {
    ties before = ties_of(p->world, p->slot);
    change_body(p);
    for (size_t i = 0; i < before.carried.count; i++)
        if (p->world->dynamics.bodies.items[before.carried.items[i]].id)
            kerf_drop_limb(p->world, before.carried.items[i]);
    bool lost_joints = kerf_joint_count(p->world) < before.joint_count;
    if (lost_joints || p->result.piece_count > 1) {
        for (size_t i = 0; i < p->result.piece_count; i++) kerf_array_push(*rifts, p->ids[i]);
        if (!p->result.piece_count) kerf_array_push(*rifts, p->parent.id);
        for (size_t i = 0; lost_joints && i < before.neighbours.count; i++)
            kerf_array_push(*rifts, before.neighbours.items[i]);
        kerf_array_push(*rifts, 0);
    }
    kerf_array_free(before.neighbours);
    kerf_array_free(before.carried);
}

void kerf_apply_cut(kerf_world *world, uint32_t slot, const kerf_stroke *stroke, kerf_cut_result result,
                    kerf_rifts *rifts) {
    parting p = {world, slot, world->dynamics.bodies.items[slot], stroke, .result = result};
    p.jointed = p.parent.joints.count;
    if (world->directory.count + result.piece_count > KERF_MAX_BODIES + 1) {
        for (size_t i = 0; i < result.piece_count; i++) kerf_shape_release(result.pieces[i].shape);
        result = (kerf_cut_result){.outcome = KERF_CUT_TOO_LARGE};
    }
    if (result.outcome == KERF_CUT_TOO_LARGE) kerf_block_cut(world, p.parent.id, stroke->cutter, "too_large");
    if (result.outcome == KERF_CUT_TOO_HARD || result.resisted)
        kerf_block_cut(world, p.parent.id, stroke->cutter, "too_hard");
    if (result.outcome != KERF_CUT_PARTED && result.outcome != KERF_CUT_CHANGED) return;
    if (stroke->tool.op != KERF_CSG_UNION)
        kerf_set_off_hazards_if(world, slot, is_wounded, &p, kerf_stroke_reason(stroke));
    if (kerf_is_of_a_figure(world, slot))
        change_figure(&p, rifts);
    else
        change_body(&p);
}
