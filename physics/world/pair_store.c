/* Pairs and their manifolds in a save, in order of their bodies' ids. All of it is a cache, so its layout is free to
 * change with the simulation's version. A pair names its bodies by rank, which is the slot that a restore gives. */
#include "world/world.h"

#define MAX_FORCE (100 * KERF_MAX_FORCE)

static void write_manifold(kerf_bytes *out, const kerf_manifold *manifold) {
    kerf_write_vec3f(out, manifold->normal);
    kerf_write_vec3f(out, manifold->offset);
    kerf_write_f32(out, manifold->friction);
    kerf_write_f32(out, manifold->restitution);
    kerf_write_vec3f(out, manifold->friction_force);
    kerf_write_f32(out, manifold->twist_torque);
    kerf_write_vec3f(out, manifold->rolling_torque);
    kerf_write_f32(out, manifold->rolling_arm);
    kerf_write_u8(out, (uint8_t)manifold->count);
    for (uint32_t k = 0; k < manifold->count; k++) {
        kerf_write_vec3f(out, (vec3f){manifold->x[k], manifold->y[k], manifold->z[k]});
        kerf_write_f32(out, manifold->gaps[k]);
        kerf_write_f32(out, manifold->forces[k]);
    }
}

static void write_pair(kerf_bytes *out, const uint32_t *rank, kerf_pair *pair) {
    kerf_write_u32(out, rank[pair->a]);
    kerf_write_u32(out, rank[pair->b]);
    kerf_write_u8(out, pair->tangled);
    kerf_write_f32(out, pair->slack);
    kerf_write_f32(out, pair->impulse);
    kerf_write_f32(out, pair->allowance);
    kerf_write_vec3f(out, pair->axis);
    kerf_write_u8(out, pair->witness.count);
    for (size_t k = 0; k < 3; k++) {
        kerf_write_u8(out, pair->witness.of_a[k]);
        kerf_write_u8(out, pair->witness.of_b[k]);
    }
    kerf_write_vec3f(out, pair->offset);
    for (size_t k = 0; k < 4; k++) {
        kerf_write_f32(out, pair->rotation_a[k]);
        kerf_write_f32(out, pair->rotation_b[k]);
    }
    kerf_write_u8(out, pair->count);
    for (uint32_t i = 0; i < pair->count; i++) {
        kerf_write_u8(out, pair->colors[i]);
        write_manifold(out, &kerf_pair_manifolds(pair)[i]);
    }
}

void kerf_pairs_write(const kerf_world *world, kerf_bytes *out, kerf_arena *scratch) {
    const kerf_dynamics *dynamics = &world->dynamics;
    uint32_t *rank = KERF_ARENA_NEW(scratch, uint32_t, dynamics->bodies.count);
    size_t cursor = 0;
    for (uint32_t i = 0; i < world->directory.count; i++) rank[kerf_directory_next(&world->directory, &cursor)] = i;
    uint32_t *order = KERF_ARENA_NEW(scratch, uint32_t, dynamics->pairs.count);
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) order[i] = i;
    kerf_pairs_sort(dynamics, order, dynamics->pairs.count, scratch);
    KERF_WRITE_ROWS (out, KERF_SAVED_PAIRS)
        for (size_t i = 0; i < dynamics->pairs.count; i++) write_pair(out, rank, &dynamics->pairs.items[order[i]]);
}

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

static void read_manifold(kerf_reader *in, kerf_manifold *manifold) {
    manifold->normal = kerf_read_vec3f(in);
    manifold->offset = read_within(in, KERF_MAX_SAVED_DISTANCE);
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
        vec3f point = read_within(in, KERF_MAX_SAVED_DISTANCE);
        manifold->x[k] = point.x;
        manifold->y[k] = point.y;
        manifold->z[k] = point.z;
        manifold->gaps[k] = read_between(in, -KERF_MAX_SAVED_DISTANCE, KERF_MAX_SAVED_DISTANCE);
        manifold->forces[k] = read_between(in, 0, MAX_FORCE);
    }
}

static void read_pair(kerf_dynamics *dynamics, kerf_reader *in) {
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
    pair->allowance = read_between(in, 0, KERF_MAX_SAVED_DISTANCE);
    pair->axis = read_within(in, 2);
    pair->witness.count = kerf_read_u8(in);
    for (size_t k = 0; k < 3; k++) {
        pair->witness.of_a[k] = kerf_read_u8(in);
        pair->witness.of_b[k] = kerf_read_u8(in);
    }
    pair->offset = read_within(in, KERF_MAX_SAVED_DISTANCE);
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

void kerf_pairs_read(kerf_world *world, kerf_reader *in) {
    KERF_READ_ROWS (in, KERF_SAVED_PAIRS)
        while (!in->failed && in->at < in->size) read_pair(&world->dynamics, in);
}
