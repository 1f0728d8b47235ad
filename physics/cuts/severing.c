/* Breaks the joints with a hardness that a stroke passes through. A joint is the line between its two anchors,
 * thickened by its radius. */
#include "base/sort.h"
#include "cuts/cuts.h"
#include "cuts/limbs.h"
#include "history/history.h"
#include "joints/joints.h"
#include "queries/ray.h"

static kerf_bounds end_bounds(const kerf_world *world, const kerf_joint_end *end, uint64_t tick) {
    if (end->slot == KERF_NONE) return (kerf_bounds){end->anchor, end->anchor};
    return bounds_grown(kerf_center_bounds_at(world, end->slot, tick), 1.001 * vec3_length(end->anchor));
}

static kerf_vec3 end_at(const kerf_world *world, const kerf_joint_end *end, uint64_t tick) {
    if (end->slot == KERF_NONE) return end->anchor;
    return pose_apply(kerf_pose_at(world, end->slot, tick),
                      vec3_add(world->dynamics.bodies.items[end->slot].local_center, end->anchor));
}

static bool blade_meets(const kerf_blade *blade, kerf_vec3 a, kerf_vec3 b, double radius) {
    double over_a = plane_distance(blade->plane, a), over_b = plane_distance(blade->plane, b);
    bool crosses = (over_a < 0) != (over_b < 0);
    if (!crosses && real_min(fabs(over_a), fabs(over_b)) > radius + blade->width / 2) return false;
    kerf_swath swath = kerf_blade_swath(blade);
    return kerf_swath_covers(&swath, crosses                       ? vec3_lerp(a, b, over_a / (over_a - over_b))
                                     : fabs(over_a) < fabs(over_b) ? a
                                                                   : b);
}

static bool tool_meets(const kerf_tool *tool, kerf_vec3 a, kerf_vec3 b, double radius) {
    a = pose_unapply(tool->pose, a);
    b = pose_unapply(tool->pose, b);
    if (real_min(kerf_shape_distance(tool->shape, a), kerf_shape_distance(tool->shape, b)) <= radius) return true;
    kerf_touch touch = {.travel = vec3_distance(a, b)};
    return touch.travel > radius && kerf_shape_ray(tool->shape, a, vec3_normalize(vec3_sub(b, a)), &touch);
}

static bool is_met(const kerf_world *world, const kerf_stroke *stroke, uint64_t tick, const kerf_joint *joint) {
    kerf_bounds around = bounds_union(end_bounds(world, &joint->a, tick), end_bounds(world, &joint->b, tick));
    if (!kerf_stroke_may_meet(stroke, bounds_grown(around, joint->cut_radius))) return false;
    kerf_vec3 a = end_at(world, &joint->a, tick), b = end_at(world, &joint->b, tick);
    return kerf_stroke_carves(stroke) ? tool_meets(&stroke->tool, a, b, joint->cut_radius)
                                      : blade_meets(&stroke->blade, a, b, joint->cut_radius);
}

typedef KERF_ARRAY(kerf_keyed) keyed_joints;

static void consider(const kerf_world *world, const kerf_aim *aim, uint32_t index, keyed_joints *met) {
    const kerf_joint *joint = &world->dynamics.joints.items[index];
    if (joint->hardness == 0 || !(aim->targets || kerf_existed_at(world, joint->b.slot, aim->tick))) return;
    kerf_stroke stroke = aim->stroke;
    stroke.blade.reach = aim->extend;
    if (is_met(world, &stroke, aim->tick, joint)) kerf_array_push(*met, (kerf_keyed){joint->id, index});
}

/* One between two targets is listed twice. */
static void list_met(const kerf_world *world, const kerf_aim *aim, keyed_joints *met) {
    for (uint32_t i = 0; !aim->targets && i < world->dynamics.joints.count; i++) consider(world, aim, i, met);
    for (size_t i = 0; aim->targets && i < aim->targets->count; i++) {
        const kerf_indices *joints = &world->dynamics.bodies.items[aim->targets->items[i]].joints;
        for (size_t k = 0; k < joints->count; k++) consider(world, aim, joints->items[k], met);
    }
}

static void sever(kerf_world *world, uint32_t index, const char *reason, kerf_rifts *rifts) {
    const kerf_joint joint = world->dynamics.joints.items[index];
    bool carried = kerf_joint_carries(world, &joint);
    kerf_joint_break(world, index, reason);
    if (carried) kerf_drop_limb(world, joint.b.slot);
    if (joint.a.slot == KERF_NONE) return;
    kerf_array_push(*rifts, world->dynamics.bodies.items[joint.a.slot].id);
    kerf_array_push(*rifts, world->dynamics.bodies.items[joint.b.slot].id);
    kerf_array_push(*rifts, 0);
}

bool kerf_sever_joints(kerf_world *world, const kerf_aim *aim, kerf_rifts *rifts) {
    if (aim->stroke.tool.op != KERF_CSG_SUBTRACT) return false;
    keyed_joints met = {0};
    list_met(world, aim, &met);
    if (!met.count) return false;
    kerf_sort(met.items, met.count, &world->scratch);
    for (size_t i = 0; i < met.count; i++) {
        if (i && met.items[i].key == met.items[i - 1].key) continue;
        if (world->dynamics.joints.items[met.items[i].index].hardness > aim->stroke.power)
            kerf_block_cut(world, met.items[i].key, aim->stroke.cutter, "too_hard");
        else
            sever(world, met.items[i].index, kerf_stroke_reason(&aim->stroke), rifts);
    }
    kerf_array_free(met);
    kerf_arena_reset(&world->scratch);
    return true;
}
