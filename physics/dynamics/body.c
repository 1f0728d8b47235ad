#include "dynamics/body.h"

#include "base/hash.h"
#include "base/material.h"

/* The least moment of inertia as a share of the greatest: float arithmetic would lose a smaller one. */
#define LEAST_MOMENT 1e-6
/* How many times more easily a body may give at a joint in one way than in another, for floats to solve it well. */
#define MAX_CONDITION 2000.0
/* Slower motion is dropped before it can decay into denormals, which some processors handle slowly. */
#define STANDSTILL 1e-12

static double convex_reach(const kerf_convex *convex, kerf_vec3 from) {
    kerf_vec3 offset = vec3_sub(convex->center, from);
    if (!convex->hull) return vec3_length(offset) + convex->outer_radius;
    double furthest = 0;
    for (uint32_t i = 0; i < convex->hull->vertex_count; i++)
        furthest = real_max(furthest, vec3_length_squared(vec3_add(offset, vec3_widen(convex->hull->vertices[i]))));
    return sqrt(furthest);
}

static void measure_radii(kerf_body *body) {
    const kerf_shape *shape = body->shape;
    double radius = 0, thinnest = KERF_MAX_SIZE;
    for (size_t i = 0; i < shape->convex_count; i++) {
        radius = real_max(radius, convex_reach(&shape->convexes[i], body->local_center));
        thinnest = real_min(thinnest, shape->convexes[i].inner_radius);
    }
    if (!shape->convex_count) {
        kerf_vec3 off_center = vec3_abs(vec3_sub(bounds_center(shape->bounds), body->local_center));
        radius = vec3_length(vec3_add(off_center, bounds_half(shape->bounds)));
    }
    bool ball = shape->convex_count == 1 && shape->convexes[0].kind == KERF_CONVEX_SPHERE;
    body->form = shape->convex_count > 1 ? KERF_MANY_CONVEXES : shape->convex_count ? KERF_ONE_CONVEX : KERF_LEVEL;
    body->convex = shape->convex_count ? shape->convexes : NULL;
    body->hull = body->convex ? body->convex->hull : NULL;
    bool bounded =
        body->form == KERF_ONE_CONVEX && (!body->hull || body->hull->vertex_count <= KERF_MAX_HULL_VERTICES / 2);
    body->shortfall = bounded ? shape->shortfall : -1;
    body->radius = (float)radius;
    body->spin_radius = ball ? 0 : body->radius;
    body->give = (float)(0.5 * thinnest);
}

void kerf_body_measure(kerf_body *body) {
    kerf_mass solid = kerf_shape_mass(body->shape, body->material.density);
    if (body->mass == 0) body->mass = solid.mass;
    body->local_center = solid.center;
    measure_radii(body);
    body->axes = QUAT_IDENTITY;
    body->moments = (vec3f){1, 1, 1};
    body->inverse_mass = 0;
    body->plain_reach = -1;
    if (body->motion != KERF_DYNAMIC) return;

    /* A crumb may be lighter than any body that can be asked for. */
    body->inverse_mass = (float)(1 / real_clamp(body->mass, KERF_MIN_MASS, KERF_MAX_MASS));
    kerf_vec3 moments = VEC3_ZERO;
    if (solid.mass > 0) body->axes = kerf_principal_axes(mat3_scale(solid.inertia, 1 / solid.mass), &moments);
    double least = real_max(LEAST_MOMENT * vec3_largest(moments), 0.01 * KERF_MIN_SIZE * KERF_MIN_SIZE);
    body->moments = vec3_narrow(vec3_max(moments, vec3_splat(least)));
    float smallest = float_min(body->moments.x, float_min(body->moments.y, body->moments.z));
    body->plain_reach = (float)(MAX_CONDITION * smallest - vec3_largest(vec3_widen(body->moments)));
}

void kerf_body_free(kerf_body *body) {
    kerf_shape_release(body->shape);
    kerf_material_free(&body->material);
    kerf_array_free(body->links);
    kerf_array_free(body->joints);
    *body = (kerf_body){0};
}

void kerf_body_put(kerf_body *body, kerf_pose pose) {
    body->position = pose.position;
    body->rotation = pose.rotation;
    body->center = pose_apply(pose, body->local_center);
}

static vec3f within_limit(kerf_vec3 v, double limit) {
    double square = vec3_length_squared(v);
    if (square > limit * limit) v = vec3_scale(v, limit / sqrt(square));
    return vec3_narrow(
        vec3(fabs(v.x) > STANDSTILL ? v.x : 0, fabs(v.y) > STANDSTILL ? v.y : 0, fabs(v.z) > STANDSTILL ? v.z : 0));
}

void kerf_body_set_velocity(kerf_body *body, kerf_vec3 velocity, kerf_vec3 spin) {
    if (body->lock) {
        velocity = vec3_mul(velocity, kerf_free_axes(body->lock));
        spin = vec3_mul(spin, kerf_free_axes(body->lock >> 3U));
    }
    body->velocity = within_limit(velocity, KERF_MAX_SPEED);
    body->spin = within_limit(spin, real_min(KERF_MAX_ANGULAR_SPEED, KERF_MAX_SPEED / body->radius));
}

/* Takes out one of the world's axes, as a constraint that holds it would. */
static mat3 without_axis(mat3 inverse, int axis) {
    kerf_vec3 column = axis == 0 ? inverse.x : axis == 1 ? inverse.y : inverse.z, free = kerf_free_axes(1U << axis);
    if (vec3_at(column, axis) > 0)
        inverse = mat3_add(inverse, mat3_outer(column, vec3_scale(column, -1 / vec3_at(column, axis))));
    return mat3_multiply(mat3_diagonal(free), mat3_multiply(inverse, mat3_diagonal(free)));
}

mat3 kerf_body_inverse_inertia(const kerf_body *body, kerf_quat rotation) {
    double k = body->inverse_mass;
    if (kerf_body_is_even(body))
        return mat3_diagonal(vec3_scale(kerf_free_axes(body->lock >> 3U), k / body->moments.x));
    mat3 axes = mat3_from_quat(quat_multiply(rotation, body->axes));
    mat3 rows = mat3_transpose(axes);
    kerf_vec3 ease = vec3(k / body->moments.x, k / body->moments.y, k / body->moments.z);
    kerf_vec3 x = vec3_mul(rows.x, ease), y = vec3_mul(rows.y, ease), z = vec3_mul(rows.z, ease);
    double xy = vec3_dot(x, rows.y), xz = vec3_dot(x, rows.z), yz = vec3_dot(y, rows.z);
    mat3 inverse = {{vec3_dot(x, rows.x), xy, xz}, {xy, vec3_dot(y, rows.y), yz}, {xz, yz, vec3_dot(z, rows.z)}};
    if (body->lock < KERF_LOCK_RX) return inverse;
    for (int axis = 0; axis < 3; axis++)
        if (body->lock & KERF_LOCK_RX << axis) inverse = without_axis(inverse, axis);
    return inverse;
}

kerf_bounds kerf_body_bounds(const kerf_body *body, const kerf_course *course, double time) {
    kerf_bounds ball = bounds_around(course->center, vec3_splat(body->radius));
    if (body->spin_radius == 0) return bounds_swept(ball, vec3_scale(course->velocity, time));
    mat3 turn = mat3_from_quat(course->rotation);
    kerf_vec3 origin = vec3_sub(course->center, mat3_apply(&turn, body->local_center));
    kerf_bounds turned = body->shortfall >= 0 ? kerf_turned_convex_bounds(body->convex, &turn, origin)
                                              : bounds_placed(body->shape->bounds, &turn, origin);
    turned = bounds_grown(turned, vec3_length(course->spin) * time * body->spin_radius);
    kerf_bounds both = {vec3_max(turned.low, ball.low), vec3_min(turned.high, ball.high)};
    return bounds_swept(bounds_grown(both, real_max(body->shortfall, 0)), vec3_scale(course->velocity, time));
}

bool kerf_bodies_collide(const kerf_body *a, const kerf_body *b) {
    return (a->motion == KERF_DYNAMIC || b->motion == KERF_DYNAMIC) && !a->sensor && !b->sensor &&
           (a->layers & b->collides_with) && (b->layers & a->collides_with);
}

bool kerf_body_leads(const kerf_body *a, const kerf_body *b) {
    if (a->form == KERF_LEVEL || b->form == KERF_LEVEL) return a->form == KERF_LEVEL;
    return a->radius != b->radius ? a->radius > b->radius : a->id < b->id;
}

/* Three chains, which a processor works on side by side. */
uint64_t kerf_body_hash(const kerf_body *body) {
    uint64_t place = kerf_hash_stir(0, body->id), turn = body->shape->hash, pace = 0;
    place = kerf_hash_stir(place, kerf_double_bits(body->center.x));
    place = kerf_hash_stir(place, kerf_double_bits(body->center.y));
    place = kerf_hash_stir(place, kerf_double_bits(body->center.z));
    turn = kerf_hash_stir(turn, kerf_double_bits(body->rotation.x));
    turn = kerf_hash_stir(turn, kerf_double_bits(body->rotation.y));
    turn = kerf_hash_stir(turn, kerf_double_bits(body->rotation.z));
    turn = kerf_hash_stir(turn, kerf_double_bits(body->rotation.w));
    pace = kerf_hash_stir(pace, kerf_float_pair(body->velocity.x, body->spin.x));
    pace = kerf_hash_stir(pace, kerf_float_pair(body->velocity.y, body->spin.y));
    pace = kerf_hash_stir(pace, kerf_float_pair(body->velocity.z, body->spin.z));
    return kerf_hash_u64(kerf_hash_stir(place, pace), turn);
}
