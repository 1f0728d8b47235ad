/* Takes off what a projectile has hit: a part of a compound, a body of a figure, or else the end of a plain body. */
#include "ballistics/detach.h"
#include "ballistics/wounds.h"
#include "cuts/cuts.h"
#include "queries/ball.h"

#define NICK 1e-3 /* metres: the size of the blade that parts a joint, and how far a spot may be from the surface */

/* ---- Parts ---- */

static void note_nearest(void *context, const kerf_touch *touch) {
    kerf_touch *nearest = context;
    if (fabs(touch->gap) < fabs(nearest->gap)) *nearest = *touch;
}

/* Parts with one name count as one. */
static bool are_one(const kerf_part *a, const kerf_part *b) {
    return a == b || (a->name && b->name && strcmp(a->name, b->name) == 0);
}

static double volume_of(const kerf_part *part) {
    double volume = 0;
    for (size_t i = 0; i < part->solid_count; i++) volume += part->solids[i]->moments.volume;
    return volume;
}

/* The largest part is the trunk, which is not taken off its limbs. */
static bool is_limb(const kerf_shape *shape, uint32_t part) {
    const kerf_part *largest = shape->parts;
    for (const kerf_part *each = shape->parts; each < shape->parts + shape->part_count; each++)
        if (volume_of(each) > volume_of(largest)) largest = each;
    return !are_one(&shape->parts[part], largest);
}

static void sever_part(kerf_world *world, uint32_t slot, const kerf_touch *spot, double power, kerf_rifts *rifts) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    const kerf_shape *shape = body->shape;
    bool *detached = KERF_ARENA_NEW(&world->scratch, bool, shape->part_count);
    for (size_t i = 0; i < shape->part_count; i++) detached[i] = are_one(&shape->parts[i], &shape->parts[spot->part]);
    kerf_stroke stroke = {.blade = kerf_blade_endless((kerf_plane){spot->normal, vec3_dot(spot->normal, spot->point)})};
    kerf_cut_result result = {.outcome = KERF_CUT_TOO_HARD};
    if (kerf_body_material(body, spot->part)->hardness <= power)
        result = kerf_shape_detach(shape, detached, body->material.density, &world->scratch);
    kerf_apply_cut(world, slot, &stroke, result, rifts);
    kerf_arena_reset(&world->scratch);
}

/* ---- Joints ---- */

/* The first joint that can be severed and leads to the body or, failing that, its only one. `count` gets how many can.
 */
static const kerf_joint *joint_that_holds(const kerf_dynamics *dynamics, uint32_t slot, size_t *count) {
    const kerf_indices *joints = &dynamics->bodies.items[slot].joints;
    const kerf_joint *leading = NULL, *any = NULL;
    *count = 0;
    for (size_t i = 0; i < joints->count; i++) {
        const kerf_joint *joint = &dynamics->joints.items[joints->items[i]];
        if (joint->hardness == 0) continue;
        ++*count;
        any = joint;
        if (joint->b.slot == slot && (!leading || joint->id < leading->id)) leading = joint;
    }
    return leading || *count > 1 ? leading : any;
}

static void sever_joint(kerf_world *world, uint32_t slot, const kerf_joint *joint, double power, kerf_rifts *rifts) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_vec3 anchor =
        vec3_add(body->center, quat_rotate(body->rotation, (joint->b.slot == slot ? joint->b : joint->a).anchor));
    const kerf_vec3 corners[] = {vec3_add(anchor, vec3(NICK, 0, 0)), vec3_add(anchor, vec3(-NICK, 0, NICK)),
                                 vec3_add(anchor, vec3(-NICK, 0, -NICK))};
    kerf_indices targets = {&slot, 1, 1};
    kerf_aim aim = {.stroke.power = power, .tick = world->dynamics.tick, .targets = &targets};
    if (!kerf_blade_make(corners, 3, &aim.stroke.blade)) return;
    aim.stroke.blade.width = NICK;
    kerf_sever_joints(world, &aim, rifts);
}

/* ---- Plain bodies ---- */

static void cut_across(kerf_world *world, const kerf_body *body, kerf_vec3 local, double power) {
    kerf_vec3 half = bounds_half(body->shape->bounds);
    kerf_vec3 longest = half.y == vec3_largest(half)   ? vec3(0, 1, 0)
                        : half.x == vec3_largest(half) ? vec3(1, 0, 0)
                                                       : vec3(0, 0, 1);
    kerf_cut_def cut = kerf_cut_def_default();
    cut.point = pose_apply(kerf_body_pose(body), local);
    cut.normal = quat_rotate(body->rotation, longest);
    cut.target = body->id;
    cut.power = power;
    kerf_world_cut(world, &cut, NULL);
}

void kerf_sever_at(kerf_world *world, uint32_t slot, kerf_vec3 local, double power) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_touch spot = {.gap = NICK, .part = KERF_NONE};
    kerf_shape_around(body->shape, local, NICK, note_nearest, &spot);
    if (spot.part == KERF_NONE) return;
    bool cuttable = world->identities.items[slot].cuttable;
    size_t severable;
    const kerf_joint *joint = joint_that_holds(&world->dynamics, slot, &severable);
    kerf_rifts rifts = {0};
    if (cuttable && is_limb(body->shape, spot.part))
        sever_part(world, slot, &spot, power, &rifts);
    else if (joint)
        sever_joint(world, slot, joint, power, &rifts);
    else if (cuttable && !severable && body->shape->part_count == 1 && !body->shape->parts[0].name)
        cut_across(world, body, local, power);
    kerf_report_sections(world, &rifts);
}
