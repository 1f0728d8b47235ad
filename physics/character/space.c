#include "character/space.h"

#define PROBE_RADIUS 1e-3 /* metres */

void kerf_neighbor_place(kerf_neighbor *neighbor, kerf_pose pose) {
    neighbor->placed = kerf_place(neighbor->obstacle->shape, pose);
    neighbor->bounds = bounds_placed(neighbor->placed.shape->bounds, &neighbor->placed.rotation, pose.position);
}

static kerf_collider collider_at(const kerf_convex *convex, kerf_vec3 center) {
    return (kerf_collider){.core = convex->half_length > 0 ? KERF_CORE_SEGMENT : KERF_CORE_POINT,
                           .convex = convex,
                           .center = center,
                           .axis = VEC3_UP,
                           .rounding = convex->radius,
                           .inner_radius = convex->radius};
}

static kerf_bounds bounds_at(const kerf_convex *convex, kerf_vec3 center, double margin) {
    return bounds_grown(bounds_around(center, vec3(0, convex->half_length, 0)), convex->radius + margin);
}

bool kerf_space_nearest(const kerf_space *space, const kerf_neighbor *neighbor, kerf_vec3 at, double within,
                        kerf_touch *touch) {
    if (!bounds_overlap(neighbor->bounds, bounds_at(&space->capsule, at, within))) return false;
    kerf_collider capsule = collider_at(&space->capsule, at);
    *touch = (kerf_touch){.gap = within};
    return kerf_nearest(&neighbor->placed, &capsule, touch);
}

/* Each neighbour is met in a frame that moves with it. */
static bool cast(const kerf_space *space, const kerf_convex *convex, double gap, kerf_vec3 from, kerf_vec3 velocity,
                 double now, kerf_bump *bump) {
    for (size_t i = 0; i < space->neighbor_count; i++) {
        kerf_neighbor *neighbor = &space->neighbors[i];
        kerf_vec3 start = vec3_add_scaled(from, neighbor->velocity, -now);
        kerf_vec3 relative = vec3_sub(velocity, neighbor->velocity);
        kerf_bounds covered = bounds_swept(bounds_at(convex, start, 2 * gap), vec3_scale(relative, bump->time));
        if (neighbor->passed || !bounds_overlap(neighbor->bounds, covered)) continue;
        double speed = vec3_length(relative);
        kerf_collider mover = collider_at(convex, start);
        kerf_touch touch = {.travel = speed * bump->time};
        if (speed < 1e-9 || !kerf_cast(&neighbor->placed, &mover, vec3_scale(relative, 1 / speed), gap, &touch))
            continue;
        double time = real_min(touch.travel / speed, bump->time);
        if (bump->neighbor && time == bump->time) continue;
        *bump = (kerf_bump){neighbor, time, vec3_add_scaled(touch.point, neighbor->velocity, now + time), touch.normal};
    }
    return bump->neighbor;
}

bool kerf_space_cast(const kerf_space *space, kerf_vec3 from, kerf_vec3 velocity, double now, double duration,
                     kerf_bump *bump) {
    *bump = (kerf_bump){.time = duration};
    return cast(space, &space->capsule, KERF_CHARACTER_SKIN, from, velocity, now, bump);
}

bool kerf_space_probe(const kerf_space *space, kerf_vec3 from, double depth, kerf_bump *bump) {
    static const kerf_convex ball = {.radius = PROBE_RADIUS};
    *bump = (kerf_bump){.time = depth};
    return cast(space, &ball, 0, from, VEC3_DOWN, 0, bump);
}
