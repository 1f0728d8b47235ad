/* What a vehicle's springs and tyres do in one substep. They are solved together with each other and with the bodies
 * that they stand on, by a few rounds of Gauss and Seidel's method that start from the last substep's forces. */
#include "math/angles.h"
#include "vehicles/vehicle.h"

#define LEAST_COSINE 0.2    /* between the ground's normal and the suspension, for the wheel to stand on it */
#define RECOVERY_SPEED 0.5  /* m/s at which a wheel is pushed back from beyond its stop, at most */
#define RECOVERY_TIME 0.05  /* seconds */
#define LEAST_RESPONSE 1e-6 /* of the inverse mass, so that a locked axis divides nothing by zero */

enum { LEAST_ROUNDS = 4, WHEELS_PER_ROUND = 8 }; /* many wheels take longer to share a load */

typedef struct stance {
    kerf_wheel *wheel;
    kerf_driven *chassis, *ground; /* the ground is NULL in the air */
    kerf_vec3 arm, ground_arm;
    kerf_vec3 normal, along, across;
    double cosine, compression; /* the second is below 0 while there is a gap */
    double response;            /* along the normal */
    double speed;
    kerf_axle axle;
    kerf_rolling rolling;
    double press; /* these two are impulses on the chassis */
    kerf_tread grip;
    double spin;
} stance;

void kerf_ground_observe(void *context, kerf_driven *body) { ((kerf_ground *)context)->body = *body; }

void kerf_ground_react(void *context, kerf_driven *body) { *body = ((const kerf_ground *)context)->body; }

static void follow_path(kerf_ground *ground, double elapsed) {
    kerf_course now = kerf_course_after(&ground->path, elapsed);
    ground->body =
        (kerf_driven){.center = now.center, .rotation = now.rotation, .velocity = now.velocity, .spin = now.spin};
}

static kerf_vec3 velocity_of(const stance *s) {
    return vec3_sub(kerf_driven_velocity(s->chassis, s->arm), kerf_driven_velocity(s->ground, s->ground_arm));
}

static double response_along(const stance *s, kerf_vec3 direction, double least) {
    return real_max(kerf_driven_response(s->chassis, s->arm, direction) +
                        kerf_driven_response(s->ground, s->ground_arm, direction),
                    least);
}

static void push(const stance *s, double press, kerf_tread grip) {
    kerf_vec3 impulse = vec3_scale(s->normal, press);
    impulse = vec3_add_scaled(vec3_add_scaled(impulse, s->along, grip.along), s->across, grip.across);
    kerf_driven_push(s->chassis, s->arm, impulse);
    if (s->wheel->footing.ground->dynamic) kerf_driven_push(s->ground, s->ground_arm, vec3_negate(impulse));
}

/* Sets the wheel down on its plane, which has moved on with the ground. */
static void take_stance(stance *s, const kerf_vehicle *vehicle, kerf_wheel *wheel, kerf_driven *chassis) {
    *s = (stance){.wheel = wheel, .chassis = chassis};
    kerf_ground *ground = wheel->footing.ground;
    if (!ground) return;
    kerf_quat turn = quat_multiply(ground->body.rotation, quat_conjugate(ground->path.rotation));
    kerf_vec3 up = quat_rotate(chassis->rotation, vehicle->def.up),
              apart = vec3_sub(chassis->center, ground->body.center);
    s->normal = quat_rotate(turn, wheel->footing.normal);
    s->cosine = vec3_dot(s->normal, up);
    if (s->cosine < LEAST_COSINE) return;
    s->ground = &ground->body;
    kerf_vec3 hub = quat_rotate(chassis->rotation, vec3_sub(wheel->def.position, vehicle->body->local_center));
    kerf_vec3 to_plane = vec3_sub(quat_rotate(turn, wheel->footing.hub), vec3_add(apart, hub));
    s->compression = vec3_dot(to_plane, s->normal) / s->cosine;
    hub = vec3_add_scaled(hub, up, real_clamp(s->compression, 0, wheel->def.suspension.travel));
    s->arm = vec3_add_scaled(hub, s->normal, -wheel->def.radius);
    s->ground_arm = vec3_add(apart, s->arm);
    s->along = vec3_normalize(vec3_cross(s->normal, vec3_cross(quat_rotate(chassis->rotation, wheel->heading), up)));
    s->across = vec3_cross(s->along, s->normal);

    double least = LEAST_RESPONSE * vehicle->body->inverse_mass, time = chassis->substep;
    s->response = response_along(s, s->normal, least);
    s->rolling.response = (kerf_tread){response_along(s, s->along, least), response_along(s, s->across, least)};
    s->press = wheel->load * time;
    s->grip = (kerf_tread){wheel->traction * time, wheel->side_force * time};
    push(s, s->press, s->grip);
}

static double within_travel(const stance *s, double compression) {
    return real_clamp(compression, 0, s->wheel->def.suspension.travel);
}

/* The spring, the damper and the bar, by Euler's implicit rule, for a contact that would part at this speed. */
static double spring_impulse(const stance *s, const stance *opposite, double parting) {
    const kerf_suspension_def *def = &s->wheel->def.suspension;
    if (s->compression < 0) return 0;
    double time = s->chassis->substep, rate = def->stiffness, force = rate * within_travel(s, s->compression);
    double damping = 2 * def->damping_ratio * sqrt(rate * s->wheel->carried);
    if (opposite) {
        const kerf_suspension_def *other = &opposite->wheel->def.suspension;
        double bar = (def->anti_roll * def->stiffness + other->anti_roll * other->stiffness) / 2;
        force += bar * (within_travel(s, s->compression) - within_travel(opposite, opposite->compression));
        rate += 2 * bar;
    }
    double give = time * (damping + time * rate) / (s->cosine * s->cosine);
    return (time * force / s->cosine - give * parting) / (1 + give * s->response);
}

static double stop_impulse(const stance *s, double parting) {
    double room = (s->wheel->def.suspension.travel - s->compression) * s->cosine, time = s->chassis->substep;
    double least = room > 0 ? -room / time : real_min(-room / real_max(RECOVERY_TIME, 2 * time), RECOVERY_SPEED);
    return (least - parting) / s->response;
}

static void solve_spring(stance *s, const stance *opposite) {
    double parting = vec3_dot(velocity_of(s), s->normal) - s->press * s->response;
    double press = real_max(real_max(spring_impulse(s, opposite, parting), stop_impulse(s, parting)), 0);
    push(s, press - s->press, (kerf_tread){0});
    s->press = press;
}

static void solve_tire(stance *s) {
    kerf_rolling *rolling = &s->rolling;
    kerf_vec3 velocity = velocity_of(s);
    rolling->velocity = (kerf_tread){vec3_dot(velocity, s->along) - s->grip.along * rolling->response.along,
                                     vec3_dot(velocity, s->across) - s->grip.across * rolling->response.across};
    kerf_tire_feel(s->wheel, s->speed, s->press, s->grip, rolling);
    kerf_tread grip = kerf_tire_roll(s->wheel, &s->axle, rolling, &s->spin);
    push(s, 0, (kerf_tread){grip.along - s->grip.along, grip.across - s->grip.across});
    s->grip = grip;
}

static void keep_outcome(stance *s) {
    kerf_wheel *wheel = s->wheel;
    double time = s->chassis->substep;
    if (!s->ground) kerf_tire_roll(wheel, &s->axle, &s->rolling, &s->spin);
    kerf_vec3 velocity = s->ground ? velocity_of(s) : VEC3_ZERO;
    double speed = vec3_dot(velocity, s->along), scale = s->press > 0 ? 1 / real_max(fabs(speed), KERF_CRAWL_SPEED) : 0;
    wheel->spin = s->spin;
    wheel->rolled = kerf_wrap_angle(wheel->rolled + s->spin * time);
    wheel->slip = (s->spin * wheel->def.radius - speed) * scale;
    wheel->side_slip = vec3_dot(velocity, s->across) * scale;
    wheel->compression =
        s->ground ? within_travel(s, s->compression - time * vec3_dot(velocity, s->normal) / s->cosine) : 0;
    wheel->normal = s->normal;
    wheel->load = s->press / time;
    wheel->traction = s->grip.along / time;
    wheel->side_force = s->grip.across / time;
    kerf_fields_settle(kerf_wheel_state_fields, wheel);
}

/* Against the ground of the wheels that bear a load. */
static double speed_of(const kerf_vehicle *vehicle, const stance *stances, const kerf_driven *chassis) {
    kerf_vec3 ground = VEC3_ZERO;
    double total = 0;
    for (const stance *s = stances; s < stances + vehicle->wheel_count; s++) {
        if (!s->ground) continue;
        ground = vec3_add_scaled(ground, kerf_driven_velocity(s->ground, vec3_sub(chassis->center, s->ground->center)),
                                 s->press);
        total += s->press;
    }
    kerf_vec3 velocity = vec3_add_scaled(chassis->velocity, ground, total > 0 ? -1 / total : 0);
    return vec3_dot(velocity, quat_rotate(chassis->rotation, vehicle->def.forward));
}

void kerf_vehicle_drive(void *context, kerf_driven *body) {
    kerf_vehicle *vehicle = context;
    stance stances[KERF_MAX_WHEELS];
    const size_t count = vehicle->wheel_count;
    for (uint32_t i = 0; i < vehicle->ground_count; i++)
        if (!vehicle->grounds[i].dynamic) follow_path(&vehicle->grounds[i], body->elapsed);
    for (size_t i = 0; i < count; i++) take_stance(&stances[i], vehicle, &vehicle->wheels[i], body);
    kerf_engine_output engine = kerf_engine_run(vehicle);
    for (stance *s = stances; s < stances + count; s++) {
        if (s->ground) s->speed = vec3_dot(velocity_of(s), s->along);
        s->axle = kerf_axle_load(vehicle, s->wheel, &engine, s->speed, body->substep);
    }
    /* Every other round runs backwards, so that neither side of the vehicle always has the last word. */
    for (size_t round = 0; round < LEAST_ROUNDS + count / WHEELS_PER_ROUND; round++) {
        for (size_t i = 0; i < count; i++) {
            stance *s = &stances[round % 2 ? count - 1 - i : i];
            const kerf_wheel *partner = s->wheel->partner;
            if (s->ground) solve_spring(s, partner ? &stances[partner - vehicle->wheels] : NULL);
        }
        for (size_t i = 0; i < count; i++) {
            stance *s = &stances[round % 2 ? count - 1 - i : i];
            if (s->ground) solve_tire(s);
        }
    }
    for (size_t i = 0; i < count; i++) keep_outcome(&stances[i]);
    vehicle->speed = speed_of(vehicle, stances, body);
    kerf_fields_settle(kerf_vehicle_state_fields, vehicle);
}
