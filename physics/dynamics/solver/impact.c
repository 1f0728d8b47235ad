#include "dynamics/solver/impact.h"

enum { COMPRESSION_ROUNDS = 12 };

#define MAX_TURN 4.0 /* radians in a substep */

typedef struct side {
    kerf_vec3 mobility;
    mat3 inverse_inertia;
    kerf_vec3 velocity, spin;
} side;

typedef struct blow {
    side a, b;
    kerf_vec3 offset;
    double least_response;
    double pressed; /* the sum of its impulses along the normal */
    double work;    /* the kinetic energy that its impulses have added */
} blow;

static kerf_vec3 velocity_at(const blow *state, kerf_vec3 point) {
    kerf_vec3 of_a = vec3_add(state->a.velocity, vec3_cross(state->a.spin, vec3_add(point, state->offset)));
    return vec3_sub(vec3_add(state->b.velocity, vec3_cross(state->b.spin, point)), of_a);
}

static double side_response(const side *body, kerf_vec3 point, kerf_vec3 direction) {
    kerf_vec3 lever = vec3_cross(point, direction);
    return vec3_dot(direction, vec3_mul(body->mobility, direction)) +
           vec3_dot(lever, mat3_apply(&body->inverse_inertia, lever));
}

/* The speed that a unit impulse gives a point, along its own unit direction. */
static double response(const blow *state, kerf_vec3 point, kerf_vec3 direction) {
    double sum = side_response(&state->a, vec3_add(point, state->offset), direction) +
                 side_response(&state->b, point, direction);
    /* Locks may leave none. */
    return real_max(sum, state->least_response);
}

static void push_side(side *body, kerf_vec3 point, kerf_vec3 impulse) {
    body->velocity = vec3_add(body->velocity, vec3_mul(body->mobility, impulse));
    body->spin = vec3_add(body->spin, mat3_apply(&body->inverse_inertia, vec3_cross(point, impulse)));
}

static void push(blow *state, kerf_vec3 point, kerf_vec3 impulse) {
    kerf_vec3 before = velocity_at(state, point);
    push_side(&state->a, vec3_add(point, state->offset), vec3_negate(impulse));
    push_side(&state->b, point, impulse);
    state->work += 0.5 * vec3_dot(impulse, vec3_add(before, velocity_at(state, point)));
}

/* Adds to a point's friction what would stop its slip, within the grip. */
static void rub(blow *state, kerf_vec3 point, kerf_vec3 normal, double grip, kerf_vec3 *friction) {
    kerf_vec3 slip = vec3_reject(velocity_at(state, point), normal), wanted = *friction;
    if (!vec3_is_zero(slip)) wanted = vec3_add_scaled(wanted, slip, -1 / response(state, point, vec3_normalize(slip)));
    double length = vec3_length(wanted);
    if (length > grip) wanted = vec3_scale(wanted, grip / length);
    push(state, point, vec3_sub(wanted, *friction));
    *friction = wanted;
}

typedef struct point_impulse {
    double normal;
    kerf_vec3 friction;
} point_impulse;

static void compress(blow *state, const kerf_impact *impact, point_impulse *impulses) {
    const kerf_patch *patch = &impact->patch;
    for (int round = 0; round < COMPRESSION_ROUNDS; round++) {
        double work = state->work;
        for (uint32_t k = 0; k < patch->count; k++) {
            kerf_vec3 point = patch->points[k].position;
            double speed = vec3_dot(velocity_at(state, point), patch->normal) + patch->points[k].gap / KERF_CRUSH_TIME;
            double stopping = -speed / response(state, point, patch->normal);
            double change = real_max(stopping, -impulses[k].normal);
            impulses[k].normal += change;
            state->pressed += change;
            push(state, point, vec3_scale(patch->normal, change));
        }
        /* Friction waits for the points to share the blow out, or it would lock in their first, uneven guess. */
        if (patch->count > 1 && round < COMPRESSION_ROUNDS / 2) continue;
        for (uint32_t k = 0; k < patch->count; k++)
            rub(state, patch->points[k].position, patch->normal, impact->friction * impulses[k].normal,
                &impulses[k].friction);
        if (fabs(state->work - work) <= 1e-9 * fabs(work)) return;
    }
}

/* Poisson's rule: each point gives back a share of its impulse. With friction or several points that could return more
 * energy than was stored, and then the share is cut down to what the energy allows. */
static void rebound(blow *state, const kerf_impact *impact, point_impulse *impulses) {
    const kerf_patch *patch = &impact->patch;
    double total = 0;
    kerf_vec3 center = VEC3_ZERO;
    for (uint32_t k = 0; k < patch->count; k++) {
        total += impulses[k].normal;
        center = vec3_add_scaled(center, patch->points[k].position, impulses[k].normal);
    }
    if (total <= 0 || state->work >= 0) return;
    center = vec3_scale(center, 1 / total);

    double speed = vec3_dot(velocity_at(state, center), patch->normal), k = response(state, center, patch->normal);
    double stored = -state->work * impact->restitution * impact->restitution;
    double returned = real_min(impact->restitution * total, (sqrt(speed * speed + 2 * k * stored) - speed) / k);
    push(state, center, vec3_scale(patch->normal, returned));
    state->pressed += returned;
    kerf_vec3 friction = VEC3_ZERO;
    rub(state, center, patch->normal, impact->friction * returned, &friction);
}

static side make_side(const kerf_batch *batch, uint32_t member, const kerf_course *course, double time) {
    side made = {.velocity = course->velocity, .spin = course->spin};
    if (member == KERF_NONE) return made;
    const kerf_body *body = kerf_member_body(batch, member);
    made.mobility = kerf_body_mobility(body);
    made.inverse_inertia = kerf_body_inverse_inertia(body, kerf_course_rotation(course, time));
    return made;
}

static void record(kerf_batch *batch, const kerf_impact *impact, double impulse) {
    kerf_vec3 point = impact->members[1] != KERF_NONE
                          ? kerf_course_center(&impact->courses[1], impact->time)
                          : vec3_add(kerf_course_center(&impact->courses[0], impact->time), impact->offset);
    kerf_vec3 sum = VEC3_ZERO;
    double count = 0;
    for (uint32_t k = 0; k < impact->patch.count; k++) {
        if (impact->patch.points[k].gap > 0) continue;
        sum = vec3_add(sum, impact->patch.points[k].position);
        count++;
    }
    point = vec3_add_scaled(point, sum, 1 / count);
    kerf_array_push(batch->dynamics->workers[batch->worker].blows,
                    (kerf_blow){impact->ids[0], impact->ids[1], point, impact->patch.normal, impulse});
}

/* A sweep can't follow an outline that whirls round several times in a substep, so no blow spins one up that far. */
static void leave(kerf_batch *batch, const kerf_impact *impact, size_t k, const side *body) {
    const kerf_course *course = &impact->courses[k];
    if (impact->members[k] == KERF_NONE) return;
    double most =
        real_max(MAX_TURN / batch->dynamics->tick_time * batch->dynamics->settings.substeps, vec3_length(course->spin));
    double rate = vec3_length(body->spin);
    kerf_vec3 spin = rate > most && course->spin_radius > 0 ? vec3_scale(body->spin, most / rate) : body->spin;
    kerf_member_redirect(batch, impact->members[k], course, body->velocity, spin, impact->time);
}

bool kerf_impact_resolve(kerf_batch *batch, const kerf_impact *impact) {
    blow state = {.a = make_side(batch, impact->members[0], &impact->courses[0], impact->time),
                  .b = make_side(batch, impact->members[1], &impact->courses[1], impact->time),
                  .offset = impact->offset};
    for (size_t k = 0; k < 2; k++)
        if (impact->members[k] != KERF_NONE)
            state.least_response += 1e-6 * kerf_member_body(batch, impact->members[k])->inverse_mass;
    double closing = 0;
    for (uint32_t k = 0; k < impact->patch.count; k++)
        if (impact->patch.points[k].gap == 0)
            closing = real_max(closing,
                               -vec3_dot(velocity_at(&state, impact->patch.points[k].position), impact->patch.normal));
    if (closing == 0) return false;

    point_impulse impulses[KERF_PATCH_POINTS] = {0};
    compress(&state, impact, impulses);
    if (impact->restitution > 0 && closing > batch->bounce_threshold) rebound(&state, impact, impulses);
    if (batch->dynamics->settings.contact_threshold > 0) record(batch, impact, state.pressed);
    leave(batch, impact, 0, &state.a);
    leave(batch, impact, 1, &state.b);
    return true;
}
