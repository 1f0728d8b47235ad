/* Finds the ground under each wheel, once a tick, by lowering a ball of its radius along the suspension. */
#include "queries/cast.h"
#include "vehicles/vehicle.h"

#define LEAST_UPRIGHT 0.3  /* cosine between the suspension and a normal that a wheel can stand on */
#define MOST_SIDEWAYS 0.5  /* sine: what the ball meets further round its side than this, a wheel would miss */
#define TREAD_RADIUS 0.3   /* of the wheel's: the smaller ball that is lowered then */
#define LEAST_GROUND 0.002 /* of the chassis's mass: wheels pass through a loose body that is lighter */
#define LONG_STRIDE 0.05   /* of the radius: a wheel that goes further in a tick looks where it will end it, too */

/* Points are from the chassis's centre, in the world's axes. */
typedef struct probe {
    const kerf_dynamics *dynamics;
    const kerf_indices *near; /* slots */
    kerf_vec3 origin, up, axle;
    double radius, reach;
} probe;

typedef struct landing {
    uint32_t slot; /* KERF_NONE for none */
    kerf_touch touch;
    kerf_vec3 hub;
} landing;

/* An overlap at the start counts as a travel below 0. */
static bool lower_ball(const probe *p, const kerf_placed *target, kerf_vec3 from, double radius, kerf_touch *touch) {
    static const kerf_placed unturned = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    kerf_convex convex = {.kind = KERF_CONVEX_SPHERE, .radius = radius, .inner_radius = radius, .outer_radius = radius};
    kerf_collider ball = {.core = KERF_CORE_POINT,
                          .placed = &unturned,
                          .convex = &convex,
                          .center = from,
                          .rounding = radius,
                          .inner_radius = radius};
    *touch = (kerf_touch){.travel = p->reach + p->radius - radius};
    if (!kerf_cast(target, &ball, vec3_negate(p->up), 0, touch)) return false;
    touch->travel += real_min(touch->gap, 0) / real_max(vec3_dot(touch->normal, p->up), LEAST_UPRIGHT);
    touch->travel -= p->radius - radius;
    return true;
}

static bool lower_wheel(const probe *p, const kerf_body *body, kerf_vec3 from, kerf_touch *touch) {
    kerf_placed target = kerf_place(body->shape, (kerf_pose){vec3_sub(body->position, p->origin), body->rotation});
    if (!lower_ball(p, &target, from, p->radius, touch)) return false;
    if (vec3_dot(touch->normal, p->up) >= LEAST_UPRIGHT && fabs(vec3_dot(touch->normal, p->axle)) <= MOST_SIDEWAYS)
        return true;
    return lower_ball(p, &target, from, TREAD_RADIUS * p->radius, touch) &&
           vec3_dot(touch->normal, p->up) >= LEAST_UPRIGHT;
}

/* The highest, and of equals the lowest id. */
static landing find_landing(const probe *p, kerf_vec3 from) {
    const kerf_body *bodies = p->dynamics->bodies.items;
    landing best = {.slot = KERF_NONE};
    for (size_t i = 0; i < p->near->count; i++) {
        uint32_t slot = p->near->items[i];
        kerf_touch touch;
        if (!lower_wheel(p, &bodies[slot], from, &touch)) continue;
        if (best.slot == KERF_NONE || touch.travel < best.touch.travel ||
            (touch.travel == best.touch.travel && bodies[slot].id < bodies[best.slot].id))
            best = (landing){slot, touch, vec3_add_scaled(from, p->up, -touch.travel)};
    }
    return best;
}

/* The bodies around a path of the hub that a wheel may stand on. */
static void list_near(kerf_dynamics *dynamics, uint32_t slot, const probe *p, kerf_vec3 from, kerf_indices *near) {
    kerf_bounds ball = bounds_around(vec3_add(p->origin, from), vec3_splat(p->radius));
    kerf_box box = box_from_bounds(bounds_swept(ball, vec3_scale(p->up, -p->reach)));
    near->count = 0;
    kerf_box_tree_query(&dynamics->trees[0], box, near);
    kerf_box_tree_query(&dynamics->trees[1], box, near);
    for (size_t i = near->count; i--;) {
        uint32_t other = near->items[i];
        const kerf_body *body = &dynamics->bodies.items[other];
        bool crumb = body->motion == KERF_DYNAMIC && body->mass < LEAST_GROUND * dynamics->bodies.items[slot].mass;
        if (other == slot || crumb || !kerf_may_pair(dynamics, slot, other))
            near->items[i] = near->items[--near->count];
    }
}

static kerf_vec3 velocity_at(const kerf_body *body, kerf_vec3 arm) {
    return vec3_add(vec3_widen(body->velocity), vec3_cross(vec3_widen(body->spin), arm));
}

/* A fast wheel rides the chord from where it is to where it will be: the plane of a kerb's edge, followed for a whole
 * tick, would be a ramp far higher than the kerb. */
static void join_chord(const probe *p, landing *now, const landing *later) {
    kerf_vec3 normal = vec3_reject(now->touch.normal, vec3_normalize(vec3_sub(later->hub, now->hub)));
    normal = vec3_normalize(normal);
    if (vec3_dot(normal, p->up) >= LEAST_UPRIGHT) now->touch.normal = normal;
}

static landing look_down(kerf_dynamics *dynamics, uint32_t slot, const kerf_vehicle *vehicle, const kerf_wheel *wheel) {
    const kerf_body *body = vehicle->body;
    kerf_indices *near = &dynamics->workers->near;
    double travel = wheel->def.suspension.travel, time = dynamics->tick_time;
    probe p = {.dynamics = dynamics, .near = near, .origin = body->center, .radius = wheel->def.radius};
    p.up = quat_rotate(body->rotation, vehicle->def.up);
    p.axle = vec3_cross(quat_rotate(body->rotation, wheel->heading), p.up);
    kerf_vec3 top =
        vec3_add_scaled(quat_rotate(body->rotation, vec3_sub(wheel->def.position, body->local_center)), p.up, travel);
    kerf_vec3 velocity = velocity_at(body, top), fall = vec3_add_scaled(velocity, dynamics->settings.gravity, time);
    p.reach = travel + 0.25 * p.radius + time * real_max(-vec3_dot(fall, p.up), 0);
    list_near(dynamics, slot, &p, top, near);
    landing now = find_landing(&p, top);

    if (now.slot != KERF_NONE) {
        const kerf_body *ground = &dynamics->bodies.items[now.slot];
        velocity = vec3_sub(velocity, velocity_at(ground, vec3_add(vec3_sub(body->center, ground->center), top)));
    }
    kerf_vec3 stride = vec3_scale(vec3_reject(velocity, p.up), time);
    if (vec3_length(stride) < LONG_STRIDE * p.radius) return now;
    list_near(dynamics, slot, &p, vec3_add(top, stride), near);
    landing later = find_landing(&p, vec3_add(top, stride));
    if (now.slot == KERF_NONE) return later;
    if (later.slot != KERF_NONE) join_chord(&p, &now, &later);
    return now;
}

static kerf_ground *ground_for(kerf_vehicle *vehicle, const kerf_body *body, uint32_t slot) {
    kerf_ground *ground = vehicle->grounds;
    for (; ground < vehicle->grounds + vehicle->ground_count; ground++)
        if (ground->slot == slot) return ground;
    vehicle->ground_count++;
    *ground = (kerf_ground){.slot = slot, .dynamic = body->motion == KERF_DYNAMIC, .path = kerf_body_course(body)};
    return ground;
}

void kerf_find_wheel_contacts(kerf_dynamics *dynamics, uint32_t slot, kerf_vehicle *vehicle) {
    vehicle->ground_count = 0;
    KERF_EACH_WHEEL (wheel, vehicle) {
        landing hold = look_down(dynamics, slot, vehicle, wheel);
        wheel->footing = (kerf_wheel_footing){0};
        wheel->ground = 0;
        if (hold.slot == KERF_NONE) continue;
        const kerf_body *ground = &dynamics->bodies.items[hold.slot];
        kerf_material rubber = {.friction = wheel->def.tire.friction};
        wheel->ground = ground->id;
        wheel->footing =
            (kerf_wheel_footing){.ground = ground_for(vehicle, ground, hold.slot),
                                 .hub = vec3_add(vec3_sub(vehicle->body->center, ground->center), hold.hub),
                                 .normal = hold.touch.normal,
                                 .friction = kerf_mix_friction(&rubber, kerf_body_material(ground, hold.touch.part))};
    }
}
