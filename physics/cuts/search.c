/* Finds the bodies that a stroke meets, as they stood when it was seen. */
#include "base/sort.h"
#include "cuts/cuts.h"
#include "history/history.h"

#define ROUNDING 1e-3 /* metres, and more than a plane loses at the edge of the world */

static void note_slot(void *context, uint32_t slot) { kerf_array_push(*(kerf_indices *)context, slot); }

static void list_crossed(const kerf_box_node *nodes, uint32_t index, const kerf_blade *plane, kerf_indices *found) {
    kerf_bounds bounds = box_bounds(nodes[index].box);
    double reach = vec3_dot(vec3_abs(plane->plane.normal), bounds_half(bounds)) + plane->width / 2 + ROUNDING;
    if (fabs(plane_distance(plane->plane, bounds_center(bounds))) > reach) return;
    if (!nodes[index].height) kerf_array_push(*found, nodes[index].children[1]);
    for (size_t k = 0; k < 2 && nodes[index].height; k++) list_crossed(nodes, nodes[index].children[k], plane, found);
}

/* The trees may not hold those that have just moved, so all of them are listed. */
static void list_near_plane(const kerf_world *world, const kerf_aim *aim, kerf_indices *found) {
    const kerf_dynamics *dynamics = &world->dynamics;
    for (const kerf_box_tree *tree = dynamics->trees; tree < dynamics->trees + 2; tree++)
        if (tree->leaf_count) list_crossed(tree->nodes.items, tree->root, &aim->stroke.blade, found);
    for (size_t i = 0; i < dynamics->awake.count; i++) kerf_array_push(*found, dynamics->awake.items[i]);
    for (size_t i = 0; i < dynamics->placed.count; i++) kerf_array_push(*found, dynamics->placed.items[i]);
    kerf_bodies_moved_since(world, aim->tick, note_slot, found);
}

/* In any order, and some perhaps twice. */
static void list_near(const kerf_world *world, const kerf_aim *aim, kerf_indices *found) {
    if (!kerf_stroke_carves(&aim->stroke) && !aim->stroke.blade.corner_count) {
        list_near_plane(world, aim, found);
        return;
    }
    kerf_stroke widest = aim->stroke;
    widest.blade.reach = aim->extend + world->widest_cut_margin;
    kerf_beam beam = beam_of(bounds_grown(kerf_stroke_bounds(&widest), ROUNDING), VEC3_ZERO, 0);
    kerf_bodies_along_at(world, aim->tick, &beam, note_slot, found);
}

/* What passes here counts as work, so it must not depend on how loose the search was. Hence the test in the world's
 * axes, which every search is looser than. */
static bool meets(const kerf_world *world, const kerf_aim *aim, uint32_t slot, kerf_stroke *local) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    const kerf_identity *identity = &world->identities.items[slot];
    kerf_stroke stroke = aim->stroke;
    if (stroke.blade.corner_count) stroke.blade.reach = (identity->cut_extend ? aim->extend : 0) + identity->cut_margin;
    kerf_pose pose = kerf_pose_at(world, slot, aim->tick);
    kerf_course standing = {.center = pose_apply(pose, body->local_center), .rotation = pose.rotation};
    if (!kerf_stroke_may_meet(&stroke, kerf_body_bounds(body, &standing, 0))) return false;
    *local = kerf_stroke_within(&stroke, pose);
    return kerf_stroke_may_meet(local, body->shape->bounds);
}

static void consider(const kerf_world *world, const kerf_aim *aim, uint32_t slot, kerf_meetings *meetings) {
    kerf_meeting meeting = {.slot = slot};
    if (meets(world, aim, slot, &meeting.stroke)) kerf_array_push(*meetings, meeting);
}

void kerf_find_meetings(kerf_world *world, const kerf_aim *aim, kerf_meetings *meetings) {
    for (size_t i = 0; aim->targets && i < aim->targets->count; i++)
        consider(world, aim, aim->targets->items[i], meetings);
    if (aim->targets) return;

    kerf_indices near = {0};
    list_near(world, aim, &near);
    kerf_keyed *order = KERF_ARENA_NEW(&world->scratch, kerf_keyed, near.count);
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        uint32_t slot = near.items[i];
        if (world->identities.items[slot].cuttable && kerf_existed_at(world, slot, aim->tick))
            order[count++] = (kerf_keyed){world->dynamics.bodies.items[slot].id, slot};
    }
    kerf_sort(order, count, &world->scratch);
    for (size_t i = 0; i < count; i++)
        if (!i || order[i].key != order[i - 1].key) consider(world, aim, order[i].index, meetings);
    kerf_array_free(near);
    kerf_arena_reset(&world->scratch);
}
