/* The mushroom cloud: a cap that is Hill's spherical vortex (1894), rising ever more slowly as it grows, over a stem
 * that draws air in along the ground and up. docs/ballistics.md gives the same field for clients. */
#include "ballistics/soft_effects.h"
#include "math/angles.h"
#include "math/float_mode.h"
#include "queries/nearby.h"
#include "vehicles/airframe.h"

#define FIRST_CAP 0.4  /* of its last radius */
#define STEM_WIDTH 0.4 /* of the cap's radius */
#define STEM_SPEED 2.0 /* times the cap's */
#define REACH 3.0      /* of the cap's radius: the air beyond is still */

/* The cloud at one age. */
typedef struct form {
    kerf_vec3 foot;
    double height, radius, speed; /* of the cap */
} form;

static form form_at(const kerf_cloud *cloud, double age) {
    double rest = 1 - real_clamp(age / cloud->duration, 0, 1), risen = 1 - rest * rest;
    return (form){vec3_add_scaled(cloud->position, cloud->drift, age), cloud->height * risen,
                  cloud->radius * (FIRST_CAP + (1 - FIRST_CAP) * risen),
                  age < 0 ? 0 : 2 * cloud->height * rest / cloud->duration};
}

/* In the cap's radii and speeds: upwards, and outwards for each radius from the axis. */
typedef struct flow {
    double up, out;
} flow;

static flow cap_flow(double square, double z) {
    double all = square + z * z;
    if (all < 1) return (flow){2.5 - 3 * square - 1.5 * z * z, 1.5 * z};
    double fading = 1 / (all * all * sqrt(all));
    return (flow){(z * z - square / 2) * fading, 1.5 * z * fading};
}

/* It runs from one width below the foot to the middle of the cap, so that it lifts what lies on the ground. */
static flow stem_flow(double square, double z, double height) {
    double length = height + STEM_WIDTH, along = (z + STEM_WIDTH) / length;
    if (along <= 0 || along >= 1) return (flow){0};
    double core = 1 / (1 + square / (STEM_WIDTH * STEM_WIDTH)), rest = 1 - along;
    double strength = 6.75 * along * rest * rest, slope = 6.75 * rest * (1 - 3 * along) / length;
    return (flow){STEM_SPEED * strength * core * core, -STEM_SPEED * slope * core / 2};
}

static kerf_vec3 flow_at(const kerf_cloud *cloud, const form *f, kerf_vec3 point) {
    kerf_vec3 offset = vec3_scale(vec3_sub(point, f->foot), 1 / f->radius), across = vec3_reject(offset, cloud->up);
    double z = vec3_dot(offset, cloud->up), height = f->height / f->radius, square = vec3_length_squared(across);
    double beyond = z - real_clamp(z, 0, height), fade = 1 - (square + beyond * beyond) / (REACH * REACH);
    if (fade <= 0) return VEC3_ZERO;
    /* The fading starts at the cap's own radius, which leaves the vortex whole. */
    fade = real_min(fade / (1 - 1 / (REACH * REACH)), 1);
    flow cap = cap_flow(square, z - height), stem = stem_flow(square, z, height);
    return vec3_scale(vec3_add_scaled(vec3_scale(cloud->up, cap.up + stem.up), across, cap.out + stem.out),
                      f->speed * fade);
}

KERF_IN_FLOAT_MODE static kerf_vec3 flow_of(const kerf_cloud *cloud, double age, kerf_vec3 point) {
    form f = form_at(cloud, age);
    return flow_at(cloud, &f, point);
}

kerf_vec3 kerf_cloud_flow(const kerf_cloud *cloud, double age, kerf_vec3 point) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_vec3, flow_of(cloud, age, point));
}

/* 32-bit arithmetic alone, so that any client's language has it. The mixer is MurmurHash3's finalizer. */
static double puff_chance(uint32_t seed, uint32_t number) {
    uint32_t x = seed + number * 0x9e3779b9U;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return (x ^ x >> 16) * 0x1p-32;
}

/* Even puffs fill the fireball, and odd ones rise from the foot later, as the stem. */
KERF_IN_FLOAT_MODE static kerf_vec3 puff_of(const kerf_cloud *cloud, uint32_t index, double *age) {
    double chances[3];
    for (uint32_t k = 0; k < 3; k++) chances[k] = puff_chance(cloud->seed, 3 * index + k);
    bool stem = index % 2;
    *age = stem ? 0.6 * cloud->duration * chances[2] : 0;
    form f = form_at(cloud, *age);
    double z = stem ? 0 : 1.6 * chances[2] - 0.8, out = sqrt(chances[1] * (stem ? 0.04 : 0.9 - z * z));
    kerf_vec3 right = vec3_normalize(vec3_reject(fabs(cloud->up.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0), cloud->up));
    kerf_vec3 side = quat_rotate(quat_about(cloud->up, 2 * KERF_PI * chances[0]), right);
    return vec3_add_scaled(f.foot, vec3_add_scaled(vec3_scale(cloud->up, z), side, out), f.radius);
}

kerf_vec3 kerf_cloud_puff(const kerf_cloud *cloud, uint32_t index, double *age) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_vec3, puff_of(cloud, index, age));
}

/* ---- In a world ---- */

bool kerf_cloud_at(const kerf_world *world, size_t index, kerf_cloud *cloud, double *age) {
    if (index >= world->ballistics->clouds.count) return false;
    *cloud = world->ballistics->clouds.items[index].cloud;
    *age = world->ballistics->clouds.items[index].age;
    return true;
}

const kerf_cloud *kerf_start_cloud(kerf_world *world, const kerf_charge *charge, uint32_t seed) {
    struct kerf_ballistics *ballistics = world->ballistics;
    const kerf_world_def *settings = &world->dynamics.settings;
    const kerf_cloud_def *def = &charge->blast.cloud;
    if (ballistics->clouds.count == KERF_MAX_CLOUDS)
        memmove(ballistics->clouds.items, ballistics->clouds.items + 1,
                --ballistics->clouds.count * sizeof(kerf_rising_cloud));
    kerf_vec3 up = vec3_normalize(vec3_sub(VEC3_ZERO, settings->gravity));
    kerf_rising_cloud *rising = kerf_array_add(ballistics->clouds);
    *rising =
        (kerf_rising_cloud){.cloud = {.position = charge->position,
                                      .up = vec3_length(up) > 0.5 ? up : vec3(0, 1, 0),
                                      .drift = settings->air.wind,
                                      .height = def->height > 0 ? def->height : 3 * charge->blast.radius,
                                      .radius = def->radius > 0 ? def->radius : charge->blast.radius,
                                      .duration = def->duration > 0 ? def->duration : 2 * sqrt(charge->blast.radius),
                                      .seed = seed}};
    return &rising->cloud;
}

typedef struct updraught {
    kerf_world *world;
    const kerf_cloud *cloud;
    form form;
    kerf_vec3 *gains; /* for each of the bodies that are near */
} updraught;

static void list_body(void *context, uint32_t slot) {
    const updraught *u = context;
    const kerf_body *body = &u->world->dynamics.bodies.items[slot];
    if (body->motion == KERF_DYNAMIC) kerf_array_push(u->world->ballistics->near, slot);
}

/* Drag with a coefficient of 1, in proportion to the speed of the flow itself: where that dies away, a body without
 * wings feels no air again. It never takes a body past the flow's velocity. */
kerf_vec3 kerf_cloud_gain(const kerf_dynamics *dynamics, kerf_vec3 air, kerf_vec3 lag, double exposure) {
    double grip = 0.5 * dynamics->settings.air.density * exposure * vec3_length(air) * dynamics->tick_time;
    return vec3_scale(lag, grip / (1 + grip));
}

static void find_gains(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const updraught *u = context;
    const kerf_dynamics *dynamics = &u->world->dynamics;
    for (size_t i = first; i < end; i++) {
        const kerf_body *body = &dynamics->bodies.items[u->world->ballistics->near.items[i]];
        kerf_vec3 air = flow_at(u->cloud, &u->form, body->center), lag = vec3_sub(air, vec3_widen(body->velocity));
        kerf_vec3 outline = body->shape->convex_count == 1 ? VEC3_ZERO : kerf_shape_outline(body->shape);
        double area = kerf_shape_silhouette(body->shape, outline, quat_unrotate(body->rotation, vec3_normalize(lag)));
        kerf_vec3 gain = kerf_cloud_gain(dynamics, air, lag, area * body->inverse_mass);
        bool stirs = kerf_body_is_awake(body) || vec3_length(gain) > KERF_STIRRING * dynamics->tick_time;
        u->gains[i] = stirs ? gain : VEC3_ZERO;
    }
}

static kerf_vec3 flow_around(const void *context, kerf_vec3 point) {
    const updraught *u = context;
    return flow_at(u->cloud, &u->form, point);
}

static void lift_bodies(updraught *u) {
    enum { BODIES_PER_TASK = 128 };
    kerf_world *world = u->world;
    kerf_indices *near = &world->ballistics->near;
    kerf_bounds column = bounds_swept(bounds_around(u->form.foot, vec3_splat(REACH * u->form.radius)),
                                      vec3_scale(u->cloud->up, u->form.height));
    kerf_beam beam = beam_of(column, VEC3_ZERO, 0);
    near->count = 0;
    kerf_bodies_along(world, &beam, list_body, u);
    u->gains = KERF_ARENA_NEW(&world->ballistics->scratch, kerf_vec3, near->count);
    kerf_pool_run(world->dynamics.pool, near->count, BODIES_PER_TASK, find_gains, u);
    for (size_t i = 0; i < near->count; i++) {
        if (vec3_is_zero(u->gains[i])) continue;
        kerf_body *body = &world->dynamics.bodies.items[near->items[i]];
        kerf_wake(&world->dynamics, near->items[i]);
        kerf_body_set_velocity(body, vec3_add(vec3_widen(body->velocity), u->gains[i]), vec3_widen(body->spin));
    }
    const kerf_soft_list *softs = &world->softs->bodies;
    for (size_t i = 0; i < softs->count; i++)
        if (bounds_overlap(kerf_soft_bounds(softs->items[i]), column))
            kerf_soft_waft(world, softs->items[i], flow_around, u);
}

void kerf_raise_clouds(kerf_world *world) {
    struct kerf_ballistics *ballistics = world->ballistics;
    double span = world->dynamics.tick_time;
    size_t kept = 0;
    for (size_t i = 0; i < ballistics->clouds.count; i++) {
        kerf_rising_cloud rising = ballistics->clouds.items[i];
        lift_bodies(&(updraught){world, &rising.cloud, form_at(&rising.cloud, rising.age + span / 2), NULL});
        kerf_arena_reset(&ballistics->scratch);
        rising.age += span;
        if (rising.age < rising.cloud.duration) ballistics->clouds.items[kept++] = rising;
    }
    ballistics->clouds.count = kept;
}
