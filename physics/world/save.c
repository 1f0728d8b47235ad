/* Writes a world as save_format.h lays out. */
#include "base/material.h"
#include "base/sort.h"
#include "world/save_format.h"
#include "world/world.h"

typedef struct saver {
    const kerf_world *world;
    kerf_bytes out;
    kerf_arena scratch;
    uint32_t *slots; /* in order of id */
    size_t count;
    uint32_t *rank, *shape_index; /* by slot */
} saver;

static void write_settings(kerf_bytes *out, const kerf_world_def *settings) {
    kerf_write_u32(out, settings->tick_rate);
    kerf_write_u32(out, settings->substeps);
    kerf_write_u64(out, settings->seed);
    kerf_write_vec3(out, settings->gravity);
    kerf_write_u8(out, settings->sleep);
    kerf_write_f64(out, settings->debris.min_volume);
    kerf_write_f64(out, settings->debris.lifetime);
    kerf_write_u32(out, settings->debris.max_count);
    kerf_write_f64(out, settings->air.density);
    kerf_write_f64(out, settings->air.speed_of_sound);
    kerf_write_vec3(out, settings->air.wind);
    kerf_write_f64(out, settings->contact_threshold);
    kerf_write_f64(out, settings->time_scale);
    kerf_write_f64(out, settings->history);
}

/* Each different shape once, in the order of their hashes. */
static void write_shapes(saver *s) {
    const kerf_body *bodies = s->world->dynamics.bodies.items;
    kerf_keyed *sorted = KERF_ARENA_NEW(&s->scratch, kerf_keyed, s->count);
    for (size_t i = 0; i < s->count; i++) sorted[i] = (kerf_keyed){bodies[s->slots[i]].shape->hash, s->slots[i]};
    kerf_sort(sorted, s->count, &s->scratch);
    uint32_t different = 0;
    for (size_t i = 0; i < s->count; i++) {
        different += !i || sorted[i].key != sorted[i - 1].key;
        s->shape_index[sorted[i].index] = different - 1;
    }
    kerf_write_u32(&s->out, different);
    kerf_source_table sources = {0};
    for (size_t i = 0; i < s->count; i++)
        if (!i || sorted[i].key != sorted[i - 1].key)
            kerf_shape_write_among(&s->out, bodies[sorted[i].index].shape, &sources);
    kerf_source_table_free(&sources);
}

static void write_identity(kerf_bytes *out, const kerf_identity *identity) {
    kerf_write_text(out, identity->name);
    kerf_write_text(out, identity->data);
    kerf_write_u64(out, identity->born_tick);
    kerf_write_f64(out, identity->born_clock);
    kerf_write_f64(out, identity->cut_margin);
    kerf_write_u8(out, identity->cut_extend);
    kerf_write_u32(out, (uint32_t)identity->anchor_count);
    for (size_t i = 0; i < identity->anchor_count; i++) kerf_write_vec3(out, identity->anchors[i]);
}

static void write_body(saver *s, uint32_t slot) {
    const kerf_body *body = &s->world->dynamics.bodies.items[slot];
    const kerf_identity *identity = &s->world->identities.items[slot];
    kerf_bytes *out = &s->out;
    kerf_write_u64(out, body->id);
    kerf_write_u64(out, body->family);
    kerf_write_u64(out, body->moved_tick);
    kerf_write_u32(out, s->shape_index[slot]);
    kerf_write_u8(out, (uint8_t)body->motion);
    kerf_write_u8(out, (uint8_t)(identity->cuttable * KERF_SAVED_CUTTABLE | identity->is_piece * KERF_SAVED_PIECE |
                                 kerf_body_is_awake(body) * KERF_SAVED_AWAKE | body->placed * KERF_SAVED_PLACED |
                                 body->newly_cut * KERF_SAVED_NEWLY_CUT | body->sensor * KERF_SAVED_SENSOR));
    kerf_material_write(out, &body->material);
    kerf_write_f64(out, body->mass);
    kerf_write_vec3(out, body->position);
    kerf_write_vec3(out, body->center);
    kerf_write_quat(out, body->rotation);
    kerf_write_vec3f(out, body->velocity);
    kerf_write_vec3f(out, body->spin);
    kerf_write_f32(out, body->linear_damping);
    kerf_write_f32(out, body->angular_damping);
    kerf_write_u32(out, body->layers);
    kerf_write_u32(out, body->collides_with);
    kerf_write_u8(out, body->lock);
    kerf_write_u32(out, body->glide_ticks);
    write_identity(out, identity);
}

static void write_body_cache(kerf_bytes *out, const kerf_body *body) {
    kerf_write_vec3f(out, body->box.low);
    kerf_write_vec3f(out, body->box.high);
    kerf_write_u32(out, body->calm_ticks);
    kerf_write_f32(out, body->burden);
    kerf_write_u8(out, body->multiple);
}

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

static void write_pair(saver *s, kerf_pair *pair) {
    kerf_bytes *out = &s->out;
    kerf_write_u32(out, s->rank[pair->a]);
    kerf_write_u32(out, s->rank[pair->b]);
    kerf_write_u8(out, pair->tangled);
    kerf_write_f32(out, pair->slack);
    kerf_write_f32(out, pair->impulse);
    kerf_write_f32(out, pair->allowance);
    kerf_write_vec3f(out, pair->axis);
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

static void write_pairs(saver *s) {
    const kerf_dynamics *dynamics = &s->world->dynamics;
    uint32_t *order = KERF_ARENA_NEW(&s->scratch, uint32_t, dynamics->pairs.count);
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) order[i] = i;
    kerf_pairs_sort(dynamics, order, dynamics->pairs.count, &s->scratch);
    kerf_write_u32(&s->out, (uint32_t)dynamics->pairs.count);
    for (size_t i = 0; i < dynamics->pairs.count; i++) write_pair(s, &dynamics->pairs.items[order[i]]);
}

void *kerf_world_save(const kerf_world *world, size_t *size) {
    const kerf_dynamics *dynamics = &world->dynamics;
    saver s = {.world = world};
    s.slots = KERF_ARENA_NEW(&s.scratch, uint32_t, world->directory.count);
    s.rank = KERF_ARENA_NEW(&s.scratch, uint32_t, dynamics->bodies.count);
    s.shape_index = KERF_ARENA_NEW(&s.scratch, uint32_t, dynamics->bodies.count);
    for (size_t cursor = 0; s.count < world->directory.count; s.count++) {
        s.slots[s.count] = kerf_directory_next(&world->directory, &cursor);
        s.rank[s.slots[s.count]] = (uint32_t)s.count;
    }

    kerf_write_bytes(&s.out, KERF_SAVE_MAGIC, KERF_SAVE_MAGIC_BYTES);
    kerf_write_u32(&s.out, KERF_SAVE_VERSION);
    kerf_write_u32(&s.out, KERF_SIMULATION_VERSION);
    write_settings(&s.out, &dynamics->settings);
    kerf_write_u64(&s.out, dynamics->tick);
    kerf_write_f64(&s.out, dynamics->clock);
    kerf_write_u64(&s.out, world->last_id);
    write_shapes(&s);
    kerf_write_u32(&s.out, (uint32_t)s.count);
    for (size_t i = 0; i < s.count; i++) write_body(&s, s.slots[i]);
    KERF_EACH_EXTENSION (each, write) (*each)->write(world, &s.out);
    for (size_t i = 0; i < s.count; i++) write_body_cache(&s.out, &dynamics->bodies.items[s.slots[i]]);
    write_pairs(&s);
    kerf_write_u64(&s.out, kerf_hash_bytes(0, s.out.items, s.out.count));

    kerf_arena_free(&s.scratch);
    *size = s.out.count;
    return s.out.items;
}

void kerf_save_free(void *save) { free(save); }
