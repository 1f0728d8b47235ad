/* Reads a world as save_format.h lays out. Beyond the hash, all that the step relies on is checked again. */
#include "base/error.h"
#include "base/hash.h"
#include "base/material.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "world/save_format.h"
#include "world/world.h"

enum { HASH_BYTES = 8, LEAST_BODY_BYTES = 200, LEAST_PAIR_BYTES = 73 };

#define MAX_DISTANCE (10 * KERF_MAX_COORDINATE)
#define MAX_FORCE (100 * KERF_MAX_FORCE)

typedef struct restorer {
    kerf_reader in;
    kerf_world *world;
    kerf_shape **shapes;
    uint32_t shape_count;
} restorer;

static bool is_within(kerf_vec3 v, double limit) { return vec3_largest(vec3_abs(v)) <= limit; }
static bool is_unit(double square) { return fabs(square - 1) < 1e-3; }

static float read_between(kerf_reader *in, double low, double high) {
    float value = kerf_read_f32(in);
    return kerf_read_expect(in, value >= low && value <= high) ? value : 0;
}

static vec3f read_within(kerf_reader *in, double limit) {
    vec3f value = kerf_read_vec3f(in);
    kerf_read_expect(in, is_within(vec3_widen(value), limit));
    return value;
}

static kerf_world_def read_settings(kerf_reader *in) {
    kerf_world_def settings = kerf_world_def_default();
    settings.tick_rate = kerf_read_u32(in);
    settings.substeps = kerf_read_u32(in);
    settings.seed = kerf_read_u64(in);
    settings.gravity = kerf_read_vec3(in);
    settings.sleep = kerf_read_u8(in);
    settings.debris.min_volume = kerf_read_f64(in);
    settings.debris.lifetime = kerf_read_f64(in);
    settings.debris.max_count = kerf_read_u32(in);
    settings.air.density = kerf_read_f64(in);
    settings.air.speed_of_sound = kerf_read_f64(in);
    settings.air.wind = kerf_read_vec3(in);
    settings.contact_threshold = kerf_read_f64(in);
    settings.time_scale = kerf_read_f64(in);
    settings.history = kerf_read_f64(in);
    kerf_read_expect(in, kerf_world_check_settings(&settings, NULL) == KERF_OK);
    return settings;
}

static void read_shapes(restorer *r) {
    uint32_t count = kerf_read_count(&r->in, 1);
    r->shapes = KERF_NEW(kerf_shape *, count);
    kerf_source_table sources = {0};
    while (r->shape_count < count && !r->in.failed)
        r->shapes[r->shape_count++] = kerf_shape_read_among(&r->in, &sources);
    kerf_source_table_free(&sources);
}

/* The result owns what it points to, even if the reader fails. */
static kerf_identity read_identity(restorer *r, unsigned flags) {
    kerf_reader *in = &r->in;
    kerf_identity identity = {.cuttable = flags & KERF_SAVED_CUTTABLE, .is_piece = flags & KERF_SAVED_PIECE};
    identity.name = kerf_duplicate_text(kerf_read_text(in));
    identity.data = kerf_duplicate_text(kerf_read_text(in));
    identity.born_tick = kerf_read_u64(in);
    identity.born_clock = kerf_read_f64(in);
    identity.cut_margin = kerf_read_f64(in);
    identity.cut_extend = kerf_read_u8(in);
    kerf_read_expect(in, fabs(identity.cut_margin) <= KERF_MAX_CUT_MARGIN);
    identity.anchor_count = kerf_read_count(in, sizeof(double[3]));
    if (identity.anchor_count) identity.anchors = KERF_NEW(kerf_vec3, identity.anchor_count);
    for (size_t i = 0; i < identity.anchor_count; i++) {
        identity.anchors[i] = kerf_read_vec3(in);
        kerf_read_expect(in, is_within(identity.anchors[i], MAX_DISTANCE));
    }
    kerf_read_expect(in, !kerf_body_find(r->world, identity.name));
    return identity;
}

static void read_motion(kerf_reader *in, kerf_body *body) {
    body->mass = kerf_read_f64(in);
    body->position = kerf_read_vec3(in);
    body->center = kerf_read_vec3(in);
    body->rotation = kerf_read_quat(in);
    body->velocity = read_within(in, 2 * KERF_MAX_SPEED);
    body->spin = read_within(in, 2 * KERF_MAX_ANGULAR_SPEED);
    body->linear_damping = read_between(in, 0, KERF_MAX_DAMPING);
    body->angular_damping = read_between(in, 0, KERF_MAX_DAMPING);
    body->layers = kerf_read_u32(in);
    body->collides_with = kerf_read_u32(in);
    body->lock = kerf_read_u8(in) & KERF_ALL_LOCKS;
    body->glide_ticks = kerf_read_u32(in);
    kerf_read_expect(in, body->mass >= 0 && is_within(body->position, MAX_DISTANCE) &&
                             is_within(body->center, MAX_DISTANCE) &&
                             is_unit(quat_dot(body->rotation, body->rotation)));
}

/* Bodies take the slots 0, 1, 2 and so on, so a pair can name them by rank. */
static void read_body(restorer *r, kerf_id *previous) {
    kerf_reader *in = &r->in;
    kerf_body body = {.id = kerf_read_u64(in)};
    body.family = kerf_read_u64(in);
    body.moved_tick = kerf_read_u64(in);
    uint32_t shape = kerf_read_u32(in);
    unsigned motion = kerf_read_u8(in), flags = kerf_read_u8(in);
    kerf_material material = kerf_material_read(in);
    read_motion(in, &body);
    kerf_identity identity = read_identity(r, flags);
    bool awake = flags & KERF_SAVED_AWAKE, needs_solid = motion == KERF_DYNAMIC || identity.cuttable;
    if (!kerf_read_expect(in, body.id > *previous && body.id <= r->world->last_id && motion <= KERF_KINEMATIC &&
                                  !(awake && motion == KERF_STATIC) && shape < r->shape_count &&
                                  (r->shapes[shape]->convex_count || !needs_solid))) {
        kerf_identity_free(&identity);
        return;
    }
    *previous = body.id;
    body.motion = (kerf_motion)motion;
    body.shape = kerf_shape_retain(r->shapes[shape]);
    body.material = kerf_material_copy(&material);
    body.placed = flags & KERF_SAVED_PLACED;
    body.sensor = flags & KERF_SAVED_SENSOR;
    body.newly_cut = flags & KERF_SAVED_NEWLY_CUT;
    body.box = box_from_bounds(bounds_around(body.center, VEC3_ZERO));
    kerf_body_measure(&body);
    uint32_t slot = kerf_world_adopt(r->world, &body, &identity);
    if (awake) kerf_mark_awake(&r->world->dynamics, slot);
}

static void read_body_caches(restorer *r) {
    kerf_dynamics *dynamics = &r->world->dynamics;
    for (size_t slot = 0; slot < dynamics->bodies.count; slot++) {
        kerf_body *body = &dynamics->bodies.items[slot];
        body->box.low = read_within(&r->in, MAX_DISTANCE);
        body->box.high = read_within(&r->in, MAX_DISTANCE);
        body->calm_ticks = kerf_read_u32(&r->in);
        body->burden = read_between(&r->in, 0, MAX_FORCE);
        body->multiple = kerf_read_u8(&r->in);
        kerf_array_push(dynamics->workers->moves, (kerf_box_move){(uint32_t)slot, body->box});
    }
    if (!r->in.failed) kerf_move_boxes(dynamics);
}

static void read_manifold(kerf_reader *in, kerf_manifold *manifold) {
    manifold->normal = kerf_read_vec3f(in);
    manifold->offset = read_within(in, MAX_DISTANCE);
    manifold->friction = read_between(in, 0, KERF_MAX_FRICTION);
    manifold->restitution = read_between(in, 0, 1);
    manifold->friction_force = read_within(in, MAX_FORCE);
    manifold->twist_torque = kerf_read_f32(in);
    manifold->rolling_torque = read_within(in, MAX_FORCE);
    manifold->rolling_arm = read_between(in, 0, KERF_MAX_SIZE);
    manifold->count = kerf_read_u8(in);
    kerf_read_expect(in, manifold->count >= 1 && manifold->count <= KERF_PATCH_POINTS &&
                             is_unit(vec3_length_squared(vec3_widen(manifold->normal))));
    for (uint32_t k = 0; k < manifold->count && !in->failed; k++) {
        vec3f point = read_within(in, MAX_DISTANCE);
        manifold->x[k] = point.x;
        manifold->y[k] = point.y;
        manifold->z[k] = point.z;
        manifold->gaps[k] = read_between(in, -MAX_DISTANCE, MAX_DISTANCE);
        manifold->forces[k] = read_between(in, 0, MAX_FORCE);
    }
}

static void read_pair(restorer *r) {
    kerf_reader *in = &r->in;
    kerf_dynamics *dynamics = &r->world->dynamics;
    const kerf_body *bodies = dynamics->bodies.items;
    uint32_t a = kerf_read_u32(in), b = kerf_read_u32(in);
    if (!kerf_read_expect(in, a != b && a < dynamics->bodies.count && b < dynamics->bodies.count &&
                                  kerf_may_pair(dynamics, a, b) && kerf_body_leads(&bodies[a], &bodies[b]) &&
                                  kerf_pair_find(dynamics, a, b) == KERF_NONE))
        return;
    uint32_t index = kerf_pair_add(dynamics, a, b);
    kerf_pair *pair = &dynamics->pairs.items[index];
    pair->tangled = kerf_read_u8(in);
    pair->slack = kerf_read_f32(in);
    pair->impulse = kerf_read_f32(in);
    pair->allowance = read_between(in, 0, MAX_DISTANCE);
    pair->axis = read_within(in, 2);
    pair->offset = read_within(in, MAX_DISTANCE);
    for (size_t k = 0; k < 4; k++) {
        pair->rotation_a[k] = read_between(in, -2, 2);
        pair->rotation_b[k] = read_between(in, -2, 2);
    }
    uint8_t count = kerf_read_u8(in);
    if (!kerf_read_expect(in, count <= KERF_MAX_PATCHES && (!count || kerf_bodies_may_link(&bodies[a], &bodies[b]))))
        return;
    kerf_pair_reserve(pair, count);
    for (; pair->count < count && !in->failed; pair->count++) {
        kerf_manifold *manifold = &kerf_pair_manifolds(pair)[pair->count];
        *manifold = (kerf_manifold){0};
        kerf_read_expect(in, kerf_colors_claim(dynamics, pair, kerf_read_u8(in)));
        read_manifold(in, manifold);
    }
}

static void read_contents(restorer *r) {
    r->world->dynamics.tick = kerf_read_u64(&r->in);
    r->world->dynamics.clock = kerf_read_f64(&r->in);
    r->world->last_id = kerf_read_u64(&r->in);
    read_shapes(r);
    kerf_id previous = 0;
    uint32_t bodies = kerf_read_count(&r->in, LEAST_BODY_BYTES);
    kerf_read_expect(&r->in, bodies <= KERF_MAX_BODIES);
    for (uint32_t i = 0; i < bodies && !r->in.failed; i++) read_body(r, &previous);
    KERF_EACH_EXTENSION (each, read)
        if (!r->in.failed) (*each)->read(r->world, &r->in);
    read_body_caches(r);
    for (uint32_t pairs = kerf_read_count(&r->in, LEAST_PAIR_BYTES); pairs && !r->in.failed; pairs--) read_pair(r);
    kerf_read_expect(&r->in, r->in.at == r->in.size);
    for (uint32_t i = 0; i < r->shape_count; i++) kerf_shape_release(r->shapes[i]);
    free(r->shapes);
}

/* Leaves the reader between the versions and the hash. */
static kerf_status open_save(kerf_reader *in, kerf_error *error) {
    const uint8_t *magic = kerf_read_bytes(in, KERF_SAVE_MAGIC_BYTES);
    if (!magic || memcmp(magic, KERF_SAVE_MAGIC, KERF_SAVE_MAGIC_BYTES) != 0)
        return kerf_fail(error, KERF_CORRUPT, "save", "these bytes are not a saved world");
    uint32_t format = kerf_read_u32(in), simulation = kerf_read_u32(in);
    if (!kerf_read_expect(in, in->size - in->at >= HASH_BYTES))
        return kerf_fail(error, KERF_CORRUPT, "save", "it is cut short");
    in->size -= HASH_BYTES;
    if (kerf_read_u64(&(kerf_reader){.bytes = in->bytes + in->size, .size = HASH_BYTES}) !=
        kerf_hash_bytes(0, in->bytes, in->size))
        return kerf_fail(error, KERF_CORRUPT, "save", "it is damaged or cut short: its hash does not match");
    if (format != KERF_SAVE_VERSION || simulation != KERF_SIMULATION_VERSION)
        return kerf_fail(error, KERF_UNSUPPORTED, "save",
                         "it has format %u and simulation %u, and this build has %d and %d", (unsigned)format,
                         (unsigned)simulation, KERF_SAVE_VERSION, KERF_SIMULATION_VERSION);
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status restore(kerf_reader in, kerf_execution execution, kerf_world **world,
                                              kerf_error *error) {
    restorer r = {.in = in};
    KERF_TRY(open_save(&r.in, error));
    kerf_world_def settings = read_settings(&r.in);
    if (!r.in.failed) {
        KERF_TRY(kerf_world_create(&settings, execution, &r.world, error));
        read_contents(&r);
    }
    if (r.in.failed) {
        kerf_world_destroy(r.world);
        return kerf_fail(error, KERF_CORRUPT, "save", "it makes no sense near byte %zu", r.in.at);
    }
    *world = r.world;
    return KERF_OK;
}

kerf_status kerf_world_restore(const void *save, size_t size, kerf_execution execution, kerf_world **world,
                               kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status,
                              restore((kerf_reader){.bytes = save, .size = size}, execution, world, error));
}
