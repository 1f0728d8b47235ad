/* Reads a world as save_format.h lays out. Beyond the hash, all that the step relies on is checked again. */
#include "base/error.h"
#include "base/hash.h"
#include "base/material.h"
#include "base/shared.h"
#include "math/float_mode.h"
#include "world/world.h"

enum { HASH_BYTES = 8 };

typedef struct restorer {
    kerf_reader in;
    kerf_world *world;
    KERF_ARRAY(kerf_shape *) shapes;
    kerf_id previous; /* body */
} restorer;

static void read_shapes(restorer *r) {
    kerf_source_table sources = {0};
    KERF_READ_EACH (&r->in, KERF_SAVED_SHAPE) {
        kerf_shape *shape = kerf_shape_read_among(&r->in, &sources);
        kerf_array_push(r->shapes, shape);
    }
    kerf_source_table_free(&sources);
}

static void read_anchors(kerf_reader *in, kerf_identity *identity) {
    identity->anchor_count = kerf_rows_left(in, sizeof(double[3]));
    if (identity->anchor_count)
        identity->anchors = kerf_shared_resize(NULL, identity->anchor_count * sizeof(kerf_vec3));
    for (size_t i = 0; i < identity->anchor_count; i++) {
        identity->anchors[i] = kerf_read_vec3(in);
        kerf_read_expect(in, vec3_largest(vec3_abs(identity->anchors[i])) <= KERF_MAX_SAVED_DISTANCE);
    }
}

/* With no contacts to lie on, it must look for them as if it were new. It sleeps again once it is calm. */
static bool start_afresh(kerf_body *body, const kerf_identity *identity) {
    kerf_course course = kerf_body_course(body);
    body->box = box_from_bounds(kerf_body_bounds(body, &course, 0));
    body->placed = true;
    body->newly_cut = identity->is_piece;
    return body->motion != KERF_STATIC;
}

/* Bodies take the slots 0, 1, 2 and so on. */
static void read_body(restorer *r) {
    kerf_reader *in = &r->in;
    kerf_body body = {0};
    kerf_identity identity = {0};
    kerf_fields_read(kerf_body_fields, &body, in);
    kerf_fields_read(kerf_identity_fields, &identity, in);
    uint64_t shape = kerf_integer_read(in, KERF_BODY_SHAPE);
    KERF_READ_ROWS (in, KERF_BODY_ANCHORS) read_anchors(in, &identity);
    kerf_material material = kerf_material_read(in);
    bool awake = kerf_integer_read(in, KERF_BODY_AWAKE), needs_solid = body.motion == KERF_DYNAMIC || identity.cuttable;
    if (in->failed ||
        !kerf_read_expect(in, body.id > r->previous && body.id <= r->world->last_id &&
                                  kerf_body_count(r->world) < KERF_MAX_BODIES &&
                                  !kerf_body_find(r->world, identity.name) && !(awake && body.motion == KERF_STATIC) &&
                                  shape < r->shapes.count && (r->shapes.items[shape]->convex_count || !needs_solid))) {
        kerf_shared_release(identity.anchors);
        return;
    }
    r->previous = body.id;
    identity.name = kerf_shared_text(identity.name);
    identity.data = kerf_shared_text(identity.data);
    body.shape = kerf_shape_retain(r->shapes.items[shape]);
    body.material = kerf_material_copy(&material);
    kerf_body_measure(&body);
    if (in->lasting_only) awake = start_afresh(&body, &identity);
    uint32_t slot = kerf_world_adopt(r->world, &body, &identity);
    if (awake) kerf_mark_awake(&r->world->dynamics, slot);
}

static void read_contents(restorer *r, const kerf_saved_world *saved) {
    r->world->dynamics.tick = saved->tick;
    r->world->dynamics.clock = saved->clock;
    r->world->last_id = saved->last_id;
    read_shapes(r);
    KERF_READ_EACH (&r->in, KERF_SAVED_BODY) read_body(r);
    KERF_EACH_EXTENSION (each, read)
        if (!r->in.failed) (*each)->read(r->world, &r->in);
    kerf_pairs_read(r->world, &r->in);
    kerf_nested_leave(&r->in, r->in.size);
    for (size_t i = 0; i < r->shapes.count; i++) kerf_shape_release(r->shapes.items[i]);
    kerf_array_free(r->shapes);
}

KERF_IN_FLOAT_MODE static kerf_status read_world(kerf_reader in, kerf_execution execution, kerf_world **world,
                                                 kerf_error *error) {
    restorer r = {.in = in};
    kerf_saved_world saved = {0};
    kerf_table_read(&r.in, KERF_SAVED_WORLD, kerf_world_fields, &saved);
    if (kerf_read_expect(&r.in, kerf_world_check_settings(&saved.settings, NULL) == KERF_OK)) {
        KERF_TRY(kerf_world_create(&saved.settings, execution, &r.world, error));
        read_contents(&r, &saved);
    }
    if (r.in.failed) {
        kerf_world_destroy(r.world);
        return kerf_fail(error, KERF_CORRUPT, "save", "it makes no sense near byte %zu", r.in.at);
    }
    *world = r.world;
    return KERF_OK;
}

static kerf_status restore(kerf_reader in, kerf_execution execution, kerf_world **world, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, read_world(in, execution, world, error));
}

/* Leaves the reader between the versions and the hash. */
static kerf_status open_save(kerf_reader *in, uint32_t *simulation, kerf_error *error) {
    const uint8_t *magic = kerf_read_bytes(in, KERF_SAVE_MAGIC_BYTES);
    if (!magic || memcmp(magic, KERF_SAVE_MAGIC, KERF_SAVE_MAGIC_BYTES) != 0)
        return kerf_fail(error, KERF_CORRUPT, "save", "these bytes are not a saved world");
    uint32_t format = kerf_read_u32(in);
    *simulation = kerf_read_u32(in);
    if (!kerf_read_expect(in, in->size - in->at >= HASH_BYTES))
        return kerf_fail(error, KERF_CORRUPT, "save", "it is cut short");
    in->size -= HASH_BYTES;
    if (kerf_read_u64(&(kerf_reader){.bytes = in->bytes + in->size, .size = HASH_BYTES}) !=
        kerf_hash_bytes(0, in->bytes, in->size))
        return kerf_fail(error, KERF_CORRUPT, "save", "it is damaged or cut short: its hash does not match");
    if (format == KERF_SAVE_VERSION) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "save", "it has format %u, and this build reads only %d",
                     (unsigned)format, KERF_SAVE_VERSION);
}

kerf_status kerf_world_restore(const void *save, size_t size, kerf_execution execution, kerf_world **world,
                               kerf_error *error) {
    kerf_reader in = {.bytes = save, .size = size};
    uint32_t simulation;
    KERF_TRY(open_save(&in, &simulation, error));
    if (simulation == KERF_SIMULATION_VERSION) return restore(in, execution, world, error);
    return kerf_fail(error, KERF_UNSUPPORTED, "save",
                     "it is of simulation %u, and this build has %d, so it can't go on exactly", (unsigned)simulation,
                     KERF_SIMULATION_VERSION);
}

/* Caches that make no sense are dropped too: so a change to them can't cost a save, even with the version forgotten. */
kerf_status kerf_world_recover(const void *save, size_t size, kerf_execution execution, kerf_world **world, bool *exact,
                               kerf_error *error) {
    kerf_reader in = {.bytes = save, .size = size};
    uint32_t simulation;
    KERF_TRY(open_save(&in, &simulation, error));
    in.lasting_only = simulation != KERF_SIMULATION_VERSION || restore(in, execution, world, NULL) != KERF_OK;
    kerf_status status = in.lasting_only ? restore(in, execution, world, error) : KERF_OK;
    if (status == KERF_OK) *exact = !in.lasting_only;
    if (status != KERF_CORRUPT || simulation <= KERF_SIMULATION_VERSION) return status;
    return kerf_fail(error, KERF_UNSUPPORTED, "save",
                     "it is of simulation %u, and holds something that this build, of simulation %d, does not know",
                     (unsigned)simulation, KERF_SIMULATION_VERSION);
}
