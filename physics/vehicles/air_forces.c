/* What thrusters and the air do to a body in one substep. The air's forces are those of the velocity that the body
 * ends the substep with, so that they hold for the lightest body and the strongest wind. */
#include "vehicles/airframe.h"

#define SEA_LEVEL_DENSITY 1.225          /* kg/m³, at which a propeller gives its thrust */
#define GAUSS_OFFSET 0.28867513459481287 /* 1/√12: two points this far along a span sum its damping of roll exactly */
#define SETTLED 1e-6                     /* of the energy against the air: a smaller correction is the last */

enum { MAX_ROUNDS = 8, AXES = 6 };

double kerf_control_sum(const kerf_control_mix *mix, const kerf_drive_input *input) {
    return real_clamp(mix->throttle * input->throttle + mix->pitch * input->pitch + mix->roll * input->roll +
                          mix->yaw * input->yaw + mix->flaps * input->flaps,
                      -1, 1);
}

double kerf_thruster_force(const kerf_thruster_def *thruster, const kerf_drive_input *input, const kerf_air *air,
                           kerf_vec3 velocity) {
    double power = real_max(kerf_control_sum(&thruster->controls, input), thruster->reversible ? -1 : 0);
    if (thruster->pitch_speed == 0) return power * thruster->thrust;
    double advance = vec3_dot(velocity, thruster->direction) / thruster->pitch_speed;
    double bite = real_clamp(1 - (power < 0 ? -advance : advance), 0, 1);
    return power * thruster->thrust * bite * air->density / SEA_LEVEL_DENSITY;
}

static void push_thrusters(const kerf_airframe *frame, kerf_driven *body) {
    const kerf_driven before = *body;
    for (size_t i = 0; i < frame->thruster_count; i++) {
        const kerf_thruster_def *thruster = &frame->thrusters[i];
        kerf_vec3 arm = quat_rotate(body->rotation, vec3_sub(thruster->position, frame->body->local_center));
        kerf_vec3 flow = quat_unrotate(body->rotation, vec3_sub(kerf_driven_velocity(&before, arm), frame->air->wind));
        kerf_vec3 direction = quat_rotate(body->rotation, thruster->direction);
        double impulse = body->substep * kerf_thruster_force(thruster, &frame->input, frame->air, flow);
        /* A propeller takes even the lightest body no further than its pitch speed. */
        double reach = fabs(impulse) * kerf_driven_response(body, arm, direction);
        double room = thruster->pitch_speed - (impulse < 0 ? -1 : 1) * vec3_dot(flow, thruster->direction);
        if (thruster->pitch_speed > 0 && reach > room && reach > 0) impulse *= real_max(room, 0) / reach;
        kerf_driven_push(body, arm, vec3_scale(direction, impulse));
    }
}

/* The body's own drag for each unit of its velocity, which is in its own frame. */
static double body_drag(const kerf_airframe *frame, kerf_vec3 velocity) {
    double area = frame->area;
    if (area == 0 && frame->drag > 0)
        area = kerf_shape_silhouette(frame->body->shape, frame->outline, vec3_normalize(velocity));
    return 0.5 * frame->air->density * frame->drag * area * vec3_length(velocity);
}

/* Solves kept + rate × kept² = 1, for a quadratic drag that would take `rate` of the speed if it stayed as it is. */
static double kept_share(double rate) { return 2 / (1 + sqrt(1 + 4 * rate)); }

static void drag_body(const kerf_airframe *frame, kerf_driven *body) {
    kerf_vec3 flow = vec3_sub(body->velocity, frame->air->wind);
    double mobility = vec3_largest(body->mobility);
    double drag = body->substep * body_drag(frame, quat_unrotate(body->rotation, flow));
    double kept = kept_share(drag * mobility);
    kerf_driven_push(body, VEC3_ZERO, vec3_scale(flow, -drag * kept * kept));
}

/* As if the body were three crossed plates, each with the area that it shows. */
static void drag_spin(const kerf_airframe *frame, kerf_driven *body) {
    kerf_vec3 axis = vec3_normalize(body->spin), half = bounds_half(frame->body->shape->bounds);
    kerf_vec3 areas = frame->area > 0 ? vec3_splat(frame->area) : frame->outline;
    kerf_vec3 cubes = vec3_mul(half, vec3_mul(half, half)), local = vec3_abs(quat_unrotate(body->rotation, axis));
    kerf_vec3 plates = vec3(areas.y * cubes.z + areas.z * cubes.y, areas.z * cubes.x + areas.x * cubes.z,
                            areas.x * cubes.y + areas.y * cubes.x);
    double drag = 0.125 * frame->air->density * frame->drag * vec3_dot(plates, vec3_mul(local, vec3_mul(local, local)));
    kerf_vec3 response = mat3_apply(&body->inverse_inertia, axis);
    double speed = vec3_length(body->spin), slowing = body->substep * drag * speed;
    double kept = kept_share(slowing * vec3_dot(axis, response));
    body->spin = vec3_add_scaled(body->spin, response, -slowing * speed * kept * kept);
}

/* A velocity with a spin, or an impulse with its moment, in the world's axes. */
typedef struct screw {
    kerf_vec3 linear, angular;
} screw;

static screw screw_add_scaled(screw a, screw b, double k) {
    return (screw){vec3_add_scaled(a.linear, b.linear, k), vec3_add_scaled(a.angular, b.angular, k)};
}

static double screw_dot(screw a, screw b) { return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular); }

static screw response_to(const kerf_driven *body, screw impulse) {
    return (screw){vec3_mul(body->mobility, impulse.linear), mat3_apply(&body->inverse_inertia, impulse.angular)};
}

static void screw_spread(screw a, double row[AXES]) {
    for (int k = 0; k < 3; k++) {
        row[k] = vec3_at(a.linear, k);
        row[k + 3] = vec3_at(a.angular, k);
    }
}

/* The air's impulse at some velocity, and the equations for a step of Newton's method from there. */
typedef struct estimate {
    screw impulse;
    double rows[AXES][AXES + 1];
} estimate;

/* Notes that the impulse at a point falls by `damping` for each unit of its speed along a direction. */
static void add_damping(estimate *sum, const kerf_driven *body, kerf_vec3 arm, kerf_vec3 direction, double damping) {
    screw lever = {direction, vec3_cross(arm, direction)};
    double levers[AXES], responses[AXES];
    screw_spread(lever, levers);
    screw_spread(response_to(body, lever), responses);
    for (int i = 0; i < AXES; i++)
        for (int j = 0; j < AXES; j++) sum->rows[i][j] += damping * levers[i] * responses[j];
}

static void add_wing(estimate *sum, const kerf_airframe *frame, const kerf_wing_def *wing, const kerf_driven *body,
                     screw motion) {
    kerf_vec3 middle = quat_rotate(body->rotation, vec3_sub(wing->position, frame->body->local_center));
    kerf_vec3 forward = quat_rotate(body->rotation, wing->forward), up = quat_rotate(body->rotation, wing->up);
    kerf_vec3 along = vec3_cross(forward, up);
    double scale = 0.25 * frame->air->density * wing->span * wing->chord * body->substep;
    for (int side = -1; side <= 1; side += 2) {
        kerf_vec3 arm = vec3_add_scaled(middle, along, side * GAUSS_OFFSET * wing->span);
        kerf_vec3 flow = vec3_add(motion.linear, vec3_cross(motion.angular, arm));
        kerf_airfoil foil = kerf_airfoil_meet(wing, kerf_control_sum(&wing->controls, &frame->input),
                                              quat_unrotate(body->rotation, flow));
        kerf_vec3 force = quat_rotate(body->rotation, foil.force);
        sum->impulse = screw_add_scaled(sum->impulse, (screw){force, vec3_cross(arm, force)}, scale);
        double damping = scale * vec3_length(flow), turning = fabs(foil.lift) + 2 * foil.drag;
        add_damping(sum, body, arm, up, damping * (foil.steepness + turning));
        add_damping(sum, body, arm, forward, damping * turning);
        add_damping(sum, body, arm, along, damping * 2 * wing->drag);
    }
}

static estimate estimate_at(const kerf_airframe *frame, const kerf_driven *body, screw motion) {
    double drag = body->substep * body_drag(frame, quat_unrotate(body->rotation, motion.linear));
    estimate sum = {.impulse.linear = vec3_scale(motion.linear, -drag)};
    for (int i = 0; i < AXES; i++) sum.rows[i][i] = 1 + (i < 3 ? 2 * drag * vec3_at(body->mobility, i) : 0);
    for (size_t i = 0; i < frame->wing_count; i++) add_wing(&sum, frame, &frame->wings[i].def, body, motion);
    return sum;
}

/* Gauss and Jordan's elimination, with the largest pivots. */
static screw solve(double rows[AXES][AXES + 1], screw wanted) {
    double values[AXES];
    screw_spread(wanted, values);
    for (int i = 0; i < AXES; i++) rows[i][AXES] = values[i];
    for (int i = 0; i < AXES; i++) {
        int best = i;
        for (int k = i + 1; k < AXES; k++) best = fabs(rows[k][i]) > fabs(rows[best][i]) ? k : best;
        double pivot = rows[best][i];
        for (int j = i; j <= AXES; j++) {
            double value = pivot != 0 ? rows[best][j] / pivot : 0;
            rows[best][j] = rows[i][j];
            rows[i][j] = value;
        }
        for (int k = 0; k < AXES; k++)
            for (int j = AXES; k != i && j >= i; j--) rows[k][j] -= rows[k][i] * rows[i][j];
    }
    return (screw){{rows[0][AXES], rows[1][AXES], rows[2][AXES]}, {rows[3][AXES], rows[4][AXES], rows[5][AXES]}};
}

/* Still air never does work on a body. This scales back an impulse that would, by the end of the substep. */
static screw passive(const kerf_driven *body, screw motion, screw impulse) {
    double taken = -screw_dot(impulse, motion), given = screw_dot(impulse, response_to(body, impulse));
    if (taken >= given) return impulse;
    return taken > 0 ? screw_add_scaled((screw){0}, impulse, taken / given) : (screw){0};
}

/* All wings are solved together, so that their order counts for nothing. */
static void fly(kerf_airframe *frame, kerf_driven *body) {
    screw motion = {vec3_sub(body->velocity, frame->air->wind), body->spin};
    screw impulse = screw_add_scaled((screw){0}, (screw){frame->force, frame->torque}, body->substep);
    impulse = passive(body, motion, impulse);
    double settled = SETTLED * frame->body->mass * vec3_length_squared(motion.linear);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        estimate sum = estimate_at(frame, body, screw_add_scaled(motion, response_to(body, impulse), 1));
        screw correction = solve(sum.rows, screw_add_scaled(sum.impulse, impulse, -1));
        impulse = screw_add_scaled(impulse, correction, 1);
        if (screw_dot(correction, response_to(body, correction)) <= settled) break;
    }
    impulse = passive(body, motion, impulse);
    screw change = response_to(body, impulse);
    body->velocity = vec3_add(body->velocity, change.linear);
    body->spin = vec3_add(body->spin, change.angular);
    frame->force = vec3_scale(impulse.linear, 1 / body->substep);
    frame->torque = vec3_scale(impulse.angular, 1 / body->substep);
    kerf_fields_settle(kerf_airframe_fields, frame);
}

void kerf_airframe_drive(void *context, kerf_driven *body) {
    kerf_airframe *frame = context;
    push_thrusters(frame, body);
    if (frame->air->density == 0) return;
    if (frame->wing_count)
        fly(frame, body);
    else
        drag_body(frame, body);
    drag_spin(frame, body);
}
