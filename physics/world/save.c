/* Writes a world as save_format.h lays out. */
#include "base/material.h"
#include "base/sort.h"
#include "world/world.h"

typedef struct saver {
    const kerf_world *world;
    kerf_bytes out;
    kerf_arena scratch;
    uint32_t *slots; /* in order of id */
    size_t count;
    uint32_t *shape_index; /* by slot */
} saver;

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
    kerf_source_table sources = {0};
    for (size_t i = 0; i < s->count; i++)
        if (!i || sorted[i].key != sorted[i - 1].key)
            KERF_WRITE_RECORD (&s->out, KERF_SAVED_SHAPE)
                kerf_shape_write_among(&s->out, bodies[sorted[i].index].shape, &sources);
    kerf_source_table_free(&sources);
}

static void write_body(saver *s, uint32_t slot) {
    const kerf_body *body = &s->world->dynamics.bodies.items[slot];
    const kerf_identity *identity = &s->world->identities.items[slot];
    kerf_bytes *out = &s->out;
    kerf_fields_write(kerf_body_fields, body, out);
    kerf_fields_write(kerf_identity_fields, identity, out);
    kerf_integer_write(out, KERF_BODY_SHAPE, s->shape_index[slot]);
    KERF_WRITE_ROWS (out, KERF_BODY_ANCHORS)
        for (size_t i = 0; i < identity->anchor_count; i++) kerf_write_vec3(out, identity->anchors[i]);
    kerf_material_write(out, &body->material);
    kerf_integer_write(out, KERF_BODY_AWAKE, kerf_body_is_awake(body));
}

void *kerf_world_save(const kerf_world *world, size_t *size) {
    const kerf_dynamics *dynamics = &world->dynamics;
    saver s = {.world = world};
    s.slots = KERF_ARENA_NEW(&s.scratch, uint32_t, world->directory.count);
    s.shape_index = KERF_ARENA_NEW(&s.scratch, uint32_t, dynamics->bodies.count);
    for (size_t cursor = 0; s.count < world->directory.count; s.count++)
        s.slots[s.count] = kerf_directory_next(&world->directory, &cursor);

    kerf_write_bytes(&s.out, KERF_SAVE_MAGIC, KERF_SAVE_MAGIC_BYTES);
    kerf_write_u32(&s.out, KERF_SAVE_VERSION);
    kerf_write_u32(&s.out, KERF_SIMULATION_VERSION);
    kerf_table_write(&s.out, KERF_SAVED_WORLD, kerf_world_fields,
                     &(kerf_saved_world){dynamics->settings, dynamics->tick, dynamics->clock, world->last_id});
    write_shapes(&s);
    for (size_t i = 0; i < s.count; i++)
        KERF_WRITE_RECORD (&s.out, KERF_SAVED_BODY) write_body(&s, s.slots[i]);
    KERF_EACH_EXTENSION (each, write) (*each)->write(world, &s.out);
    kerf_pairs_write(world, &s.out, &s.scratch);
    kerf_write_u64(&s.out, kerf_hash_bytes(0, s.out.items, s.out.count));

    kerf_arena_free(&s.scratch);
    *size = s.out.count;
    return s.out.items;
}

void kerf_save_free(void *save) { free(save); }
