/* Explosions: those that a command sets off at once, and the charges that wait for their turn within a budget. */
#include "ballistics/soft_effects.h"
#include "base/error.h"
#include "cuts/hazards.h"
#include "math/float_mode.h"
#include "queries/ball.h"
#include "queries/nearby.h"

enum {
    /* Work is counted in points that are looked at. An explosion among more bodies takes fewer for each. */
    POINTS_PER_TICK = 16384,
    POINTS_PER_EXPLOSION = 8192,
    MOST_POINTS = 32,
    FEWEST_POINTS = 2,
    POINTS_FOR_NOTHING = 16, /* what an explosion counts as by itself */
    MISSES_PER_POINT = 64,   /* grenades and soft bodies that are out of reach */
    BODIES_PER_TASK = 8
};

static kerf_status check_cloud(const kerf_cloud_def *cloud, kerf_error *error) {
    if (cloud->height != 0)
        KERF_TRY(kerf_check_range(cloud->height, KERF_MIN_SIZE, KERF_MAX_SIZE, "cloud.height", error));
    if (cloud->radius != 0)
        KERF_TRY(kerf_check_range(cloud->radius, KERF_MIN_SIZE, KERF_MAX_SIZE, "cloud.radius", error));
    if (cloud->duration == 0) return KERF_OK;
    return kerf_check_range(cloud->duration, KERF_MIN_FLIGHT_TIME, KERF_MAX_FLIGHT_TIME, "cloud.duration", error);
}

kerf_status kerf_blast_check(const kerf_blast *blast, kerf_error *error) {
    KERF_TRY(kerf_check_range(blast->radius, KERF_MIN_SIZE, KERF_MAX_SIZE, "radius", error));
    KERF_TRY(kerf_check_range(blast->impulse, 0, KERF_MAX_BLAST_IMPULSE, "impulse", error));
    return blast->cloud.rises ? check_cloud(&blast->cloud, error) : KERF_OK;
}

kerf_status kerf_explosion_check(const kerf_blast *blast, kerf_error *error) {
    if (blast->radius == 0 && blast->impulse == 0 && !blast->cloud.rises) return KERF_OK;
    kerf_status status = kerf_blast_check(blast, error);
    if (status != KERF_OK) kerf_error_within(error, "explosion");
    return status;
}

/* ---- Where it goes off ---- */

typedef struct lodging {
    const kerf_world *world;
    kerf_vec3 point;
    const kerf_body *body, *nearest;
    kerf_touch touch;
} lodging;

static void note_surface(void *context, const kerf_touch *touch) {
    lodging *l = context;
    double gap = fabs(touch->gap), least = fabs(l->touch.gap);
    if (gap > least || (gap == least && (!l->nearest || l->nearest->id <= l->body->id))) return;
    l->touch = *touch;
    l->nearest = l->body;
}

static void note_surfaces(void *context, uint32_t slot) {
    lodging *l = context;
    l->body = &l->world->dynamics.bodies.items[slot];
    if (!l->body->sensor)
        kerf_shape_around(l->body->shape, pose_unapply(kerf_body_pose(l->body), l->point), KERF_BLAST_CLEARANCE,
                          note_surface, l);
}

/* A body that holds an explosion is no cover against it, so one that is put on a floor must be lifted clear. */
static kerf_vec3 clear_of_surfaces(const kerf_world *world, kerf_vec3 point) {
    lodging l = {.world = world, .point = point, .touch.gap = KERF_BLAST_CLEARANCE / 2};
    kerf_beam beam = beam_of(bounds_around(point, vec3_splat(KERF_BLAST_CLEARANCE)), VEC3_ZERO, 0);
    kerf_bodies_along(world, &beam, note_surfaces, &l);
    if (!l.nearest) return point;
    return vec3_add_scaled(point, quat_rotate(l.nearest->rotation, l.touch.normal),
                           KERF_BLAST_CLEARANCE / 2 - l.touch.gap);
}

/* ---- What it reaches ---- */

typedef struct burst {
    kerf_world *world;
    kerf_charge charge;
    kerf_keyed *bodies; /* by id */
    kerf_exposure *exposures;
    uint32_t samples;
} burst;

static void list_body(void *context, uint32_t slot) {
    const burst *b = context;
    const kerf_body *body = &b->world->dynamics.bodies.items[slot];
    size_t hazard_count;
    kerf_hazards_of(b->world, slot, &hazard_count);
    if (!body->sensor && (hazard_count || (body->motion != KERF_STATIC && body->shape->convex_count)) &&
        vec3_distance(body->center, b->charge.position) < b->charge.blast.radius + body->radius)
        kerf_array_push(b->world->ballistics->near, slot);
}

static void expose_bodies(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const burst *b = context;
    for (size_t i = first; i < end; i++)
        b->exposures[i] = kerf_expose(b->world, &b->charge, b->bodies[i].index, b->samples);
}

/* The hazards are asked about in their order. */
static bool is_reached(const void *context, const kerf_hazard_def *hazard, kerf_vec3 *point) {
    (void)hazard;
    kerf_exposure *exposure = *(kerf_exposure *const *)context;
    bool reached = exposure->hazards & 1;
    exposure->hazards >>= 1;
    *point = exposure->point;
    return reached;
}

static void announce(const burst *b, kerf_id body, const kerf_exposure *exposure) {
    kerf_world_raise(b->world, (kerf_event){.type = KERF_EVENT_BLASTED,
                                            .body = body,
                                            .other = b->charge.shooter,
                                            .point = exposure->point,
                                            .impulse = vec3_length(exposure->impulse),
                                            .projectile = b->charge.projectile,
                                            .exposure = exposure->share});
}

static void strike_body(const burst *b, uint32_t slot, kerf_exposure *exposure) {
    kerf_world *world = b->world;
    if (!vec3_is_zero(exposure->impulse)) kerf_knock(world, slot, exposure->impulse, exposure->moment);
    announce(b, world->dynamics.bodies.items[slot].id, exposure);
    if (exposure->hazards) kerf_set_off_hazards_if(world, slot, is_reached, &exposure, "blast");
}

/* Each of these returns its work. */
static size_t push_bodies(burst *b) {
    kerf_world *world = b->world;
    kerf_indices *near = &world->ballistics->near;
    kerf_arena *scratch = &world->ballistics->scratch;
    kerf_beam beam = beam_of(bounds_around(b->charge.position, vec3_splat(b->charge.blast.radius)), VEC3_ZERO, 0);
    near->count = 0;
    kerf_bodies_along(world, &beam, list_body, b);
    size_t count = near->count;
    if (!count) return 0;
    b->bodies = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    for (size_t i = 0; i < count; i++)
        b->bodies[i] = (kerf_keyed){world->dynamics.bodies.items[near->items[i]].id, near->items[i]};
    kerf_sort(b->bodies, count, scratch);
    b->exposures = KERF_ARENA_NEW(scratch, kerf_exposure, count);
    b->samples = (uint32_t)real_clamp(POINTS_PER_EXPLOSION / (double)count, FEWEST_POINTS, MOST_POINTS);
    kerf_pool_run(world->dynamics.pool, count, BODIES_PER_TASK, expose_bodies, b);
    for (size_t i = 0; i < count; i++)
        if (b->exposures[i].share > 0) strike_body(b, b->bodies[i].index, &b->exposures[i]);
    return count * b->samples;
}

static size_t push_soft_bodies(const burst *b) {
    const kerf_soft_list *bodies = &b->world->softs->bodies;
    kerf_bounds reach = bounds_around(b->charge.position, vec3_splat(b->charge.blast.radius));
    size_t work = bodies->count / MISSES_PER_POINT;
    for (size_t i = 0; i < bodies->count; i++) {
        if (!bounds_overlap(kerf_soft_bounds(bodies->items[i]), reach)) continue;
        kerf_exposure exposure = kerf_soft_blast(b->world, kerf_entity_of(bodies->items[i]), &b->charge, &work);
        if (exposure.share > 0) announce(b, bodies->items[i]->id, &exposure);
    }
    return work;
}

static size_t push_grenades(const burst *b, kerf_weapon *weapon) {
    size_t work = weapon->shots.count / MISSES_PER_POINT;
    double gain = b->charge.blast.impulse * KERF_PI * weapon->def.radius * weapon->def.radius / weapon->def.mass;
    for (size_t i = 0; i < weapon->shots.count; i++) {
        kerf_flyer flyer = kerf_flyer_at(weapon, i);
        kerf_vec3 way = vec3_sub(flyer.position, b->charge.position);
        if (vec3_length(way) >= b->charge.blast.radius) continue;
        double speed =
            real_min(gain * kerf_blast_share(b->world, &b->charge, flyer.position, KERF_NONE), KERF_MAX_SPEED);
        flyer.velocity = vec3_add_scaled(flyer.velocity, vec3_mul(vec3_normalize(way), weapon->free_axes), speed);
        kerf_flyer_store(weapon, i, &flyer);
        work++;
    }
    return work;
}

static size_t detonate(kerf_world *world, const kerf_charge *charge) {
    struct kerf_ballistics *ballistics = world->ballistics;
    uint32_t seed =
        (uint32_t)kerf_hash_u64(kerf_hash_u64(0, world->dynamics.settings.seed), ballistics->explosion_count++);
    kerf_world_raise(
        world, (kerf_event){.type = KERF_EVENT_EXPLOSION,
                            .body = charge->body,
                            .other = charge->shooter,
                            .point = charge->position,
                            .impulse = charge->blast.impulse,
                            .projectile = charge->projectile,
                            .weapon = charge->weapon == KERF_NONE ? NULL : kerf_weapon_at(world, charge->weapon)->name,
                            .radius = charge->blast.radius,
                            .seed = seed,
                            .cloud = charge->blast.cloud.rises ? kerf_start_cloud(world, charge, seed) : NULL});
    burst b = {.world = world, .charge = *charge};
    b.charge.position = clear_of_surfaces(world, charge->position);
    size_t work = POINTS_FOR_NOTHING + push_bodies(&b);
    work += push_soft_bodies(&b);
    for (size_t i = 0; i < ballistics->weapons.count; i++)
        if (ballistics->weapons.items[i]->def.bounces) work += push_grenades(&b, ballistics->weapons.items[i]);
    kerf_arena_reset(&ballistics->scratch);
    return work;
}

KERF_IN_FLOAT_MODE static kerf_status explode(kerf_world *world, kerf_vec3 position, const kerf_blast *def,
                                              kerf_error *error) {
    KERF_TRY(kerf_check_vector(position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_blast_check(def, error));
    kerf_charge charge = kerf_charge_of(def, position);
    detonate(world, &charge);
    return KERF_OK;
}

kerf_status kerf_world_explode(kerf_world *world, kerf_vec3 position, const kerf_blast *blast, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, explode(world, position, blast, error));
}

/* Oldest first. A charge that an explosion lays joins the end of the same list, so a chain runs on while work is left.
 */
void kerf_set_off_charges(kerf_world *world) {
    struct kerf_ballistics *ballistics = world->ballistics;
    if (!ballistics->charges.count) return;
    size_t kept = 0, work = 0;
    for (size_t i = 0; i < ballistics->charges.count; i++) {
        kerf_charge charge = ballistics->charges.items[i];
        uint32_t slot = charge.body ? kerf_directory_slot(&world->directory, charge.body) : KERF_NONE;
        if (slot != KERF_NONE)
            charge.position = pose_apply(kerf_body_pose(&world->dynamics.bodies.items[slot]), charge.local);
        if (charge.wait <= KERF_INSTANT && work < POINTS_PER_TICK) {
            work += detonate(world, &charge);
            continue;
        }
        charge.wait = real_max(charge.wait - world->dynamics.tick_time, 0);
        ballistics->charges.items[kept++] = charge;
    }
    ballistics->charges.count = kept;
}
