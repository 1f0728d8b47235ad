/* Soft bodies in a save. */
#include "base/error.h"
#include "base/material.h"
#include "base/memory.h"
#include "base/shared.h"
#include "soft/keeping/grabs.h"
#include "soft/keeping/keeper.h"

#include <float.h>

enum {
    PARTICLES = 64,
    UVS = 65,
    HOLDS = 66,
    SEGMENTS = 67,
    TRIANGLES = 68,
    TETRAHEDRA = 69,
    CAPS = 70,
    TURNS = KERF_CACHE(64)
};
enum {
    PARTICLE_BYTES = 40,
    UV_BYTES = 8,
    HOLD_BYTES = 36,
    SEGMENT_BYTES = 24,
    TRIANGLE_BYTES = 12,
    TETRAHEDRON_BYTES = 40
};

#define ENTITY(number, member, kind, low, high) KERF_DATUM(number, kerf_soft_entity, member, kind, low, high)
#define BODY(number, member, kind, low, high)                                                                          \
    KERF_NAMED_DATUM(number, #member, kerf_soft_entity, body.member, kind, low, high)
/* kerf_soft_check_material has their ranges. */
#define MATERIAL(number, member) BODY(number, material.member, REAL, -DBL_MAX, DBL_MAX)

static const kerf_datum entity_fields[] = {
    BODY(1, id, INTEGER, 0, 0),
    BODY(2, family, INTEGER, 0, 0),
    BODY(3, form, INTEGER, 0, KERF_FORM_FRAME),
    BODY(4, origin, VECTOR, 0, 2 * KERF_MAX_SAVED_DISTANCE),
    BODY(5, layers, INTEGER, 0, 0),
    BODY(6, collides_with, INTEGER, 0, 0),
    BODY(7, self_collision, FLAG, 0, 0),
    BODY(8, moved_tick, INTEGER, 0, 0),
    ENTITY(9, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    ENTITY(10, data, TEXT, 0, KERF_MAX_TEXT_BYTES),
    ENTITY(11, mass, REAL, DBL_TRUE_MIN, KERF_MAX_MASS),
    ENTITY(12, grain, REAL, 0, 2 * KERF_MAX_SOFT_SIZE),
    ENTITY(13, cuttable, FLAG, 0, 0),
    ENTITY(14, is_piece, FLAG, 0, 0),
    ENTITY(15, born_clock, REAL, 0, DBL_MAX),
    ENTITY(16, revision, INTEGER, 0, 0),
    MATERIAL(32, thickness),
    MATERIAL(33, friction),
    MATERIAL(34, damping),
    MATERIAL(35, stretch),
    MATERIAL(36, shear),
    MATERIAL(37, bending),
    MATERIAL(38, youngs_modulus),
    MATERIAL(39, poisson),
    MATERIAL(40, yield_strain),
    MATERIAL(41, tear_strain),
    MATERIAL(42, pressure),
    MATERIAL(43, drag),
    MATERIAL(44, lift),
    BODY(KERF_CACHE(0), awake, FLAG, 0, 0),
    BODY(KERF_CACHE(1), calm_ticks, INTEGER, 0, 0),
    BODY(KERF_CACHE(2), load, REAL, 0, DBL_MAX),
    BODY(KERF_CACHE(3), steps, INTEGER, 0, KERF_SOFT_MAX_STEPS),
    BODY(KERF_CACHE(4), lasting_steps, REAL, 0, KERF_SOFT_MAX_STEPS),
    {0},
};

/* Heads a statement that writes a row for `each` of an array's items. */
#define WRITE_ROW_FOR(type, array, number)                                                                             \
    KERF_WRITE_ROWS (out, number)                                                                                      \
        for (const type *each = (array).items; each && each < (array).items + (array).count; each++)
/* Heads a statement that reads one row. */
#define READ_ROW_OF(row_bytes, number)                                                                                 \
    KERF_READ_ROWS (in, number)                                                                                        \
        for (uint32_t left = kerf_rows_left(in, row_bytes); left; left--)

static void write_indices(kerf_bytes *out, const uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) kerf_write_u32(out, indices[i]);
}

static void write_floats(kerf_bytes *out, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) kerf_write_f32(out, values[i]);
}

static void write_particles(kerf_bytes *out, const kerf_soft_entity *entity) {
    WRITE_ROW_FOR (kerf_particle, entity->body.particles, PARTICLES) {
        kerf_write_vec3f(out, each->position);
        kerf_write_vec3f(out, each->velocity);
        kerf_write_vec3f(out, each->rest);
        kerf_write_f32(out, each->mass);
    }
    WRITE_ROW_FOR (kerf_uv, entity->uvs, UVS) write_floats(out, (float[]){each->u, each->v}, 2);
    WRITE_ROW_FOR (kerf_hold, entity->body.holds, HOLDS) {
        kerf_write_u32(out, each->particle);
        kerf_write_u64(out, each->body);
        kerf_write_vec3(out, each->point);
    }
}

static void write_elements(kerf_bytes *out, const kerf_soft_body *body) {
    WRITE_ROW_FOR (kerf_segment, body->segments, SEGMENTS) {
        write_indices(out, each->particles, 2);
        write_floats(out, (float[]){each->length, each->stiffness, each->yield_strain, each->break_strain}, 4);
    }
    WRITE_ROW_FOR (kerf_soft_triangle, body->triangles, TRIANGLES) write_indices(out, each->particles, 3);
    WRITE_ROW_FOR (kerf_tetrahedron, body->tetrahedra, TETRAHEDRA) {
        write_indices(out, each->particles, 4);
        write_floats(out, each->plastic, 6);
    }
    WRITE_ROW_FOR (uint32_t, body->caps, CAPS) kerf_write_u32(out, *each);
    WRITE_ROW_FOR (kerf_tetrahedron, body->tetrahedra, TURNS) write_floats(out, each->turn, 4);
}

void kerf_softs_write(const kerf_world *world, kerf_bytes *out) {
    for (size_t i = 0; i < world->softs->bodies.count; i++) {
        const kerf_soft_entity *entity = kerf_entity_of(world->softs->bodies.items[i]);
        KERF_WRITE_RECORD (out, KERF_SAVED_SOFT_BODY) {
            kerf_fields_write(entity_fields, entity, out);
            kerf_material_write(out, &entity->material);
            write_particles(out, entity);
            write_elements(out, &entity->body);
        }
    }
    kerf_soft_grabs_write(world, out);
}

static float read_between(kerf_reader *in, double low, double high) {
    float value = kerf_read_f32(in);
    kerf_read_expect(in, value >= (float)low && value <= (float)high);
    return value;
}

static vec3f read_within(kerf_reader *in, double limit) {
    vec3f value = kerf_read_vec3f(in);
    kerf_read_expect(in, vec3_largest(vec3_abs(vec3_widen(value))) <= limit);
    return value;
}

static void read_corners(kerf_reader *in, const kerf_soft_body *body, uint32_t *corners, uint32_t order) {
    for (uint32_t k = 0; k < order; k++) {
        corners[k] = kerf_read_u32(in);
        kerf_read_expect(in, corners[k] < body->particles.count && corner_holding(corners, k, corners[k]) == k);
    }
}

static void read_particles(const kerf_world *world, kerf_reader *in, kerf_soft_entity *entity) {
    kerf_soft_body *body = &entity->body;
    READ_ROW_OF (PARTICLE_BYTES, PARTICLES) {
        kerf_particle *particle = kerf_array_add(body->particles);
        particle->position = read_within(in, KERF_SOFT_MAX_OFFSET);
        particle->velocity = read_within(in, KERF_MAX_SPEED);
        particle->rest = read_within(in, KERF_MAX_SOFT_SIZE);
        particle->mass = read_between(in, KERF_LEAST_PARTICLE_MASS, 2 * KERF_MAX_MASS);
    }
    READ_ROW_OF (UV_BYTES, UVS) {
        kerf_uv *uv = kerf_array_add(entity->uvs);
        uv->u = kerf_read_f32(in);
        uv->v = kerf_read_f32(in);
    }
    READ_ROW_OF (HOLD_BYTES, HOLDS) {
        kerf_hold *hold = kerf_array_add(body->holds);
        read_corners(in, body, &hold->particle, 1);
        hold->body = kerf_read_u64(in);
        hold->point = kerf_read_vec3(in);
        kerf_read_expect(in, (hold == body->holds.items || hold[-1].particle < hold->particle) &&
                                 (!hold->body || kerf_directory_slot(&world->directory, hold->body) != KERF_NONE) &&
                                 vec3_length(hold->point) < 20 * KERF_MAX_COORDINATE);
    }
}

static void read_elements(kerf_reader *in, kerf_soft_body *body) {
    READ_ROW_OF (SEGMENT_BYTES, SEGMENTS) {
        kerf_segment *each = kerf_array_add(body->segments);
        read_corners(in, body, each->particles, 2);
        each->length = read_between(in, 0, 100 * KERF_MAX_SOFT_SIZE);
        each->stiffness = read_between(in, 0, KERF_MAX_STIFFNESS);
        each->yield_strain = read_between(in, 0, KERF_MAX_STRAIN);
        each->break_strain = read_between(in, 0, KERF_MAX_STRAIN);
    }
    READ_ROW_OF (TRIANGLE_BYTES, TRIANGLES) read_corners(in, body, kerf_array_add(body->triangles)->particles, 3);
    READ_ROW_OF (TETRAHEDRON_BYTES, TETRAHEDRA) {
        kerf_tetrahedron *each = kerf_array_add(body->tetrahedra);
        *each = (kerf_tetrahedron){0};
        read_corners(in, body, each->particles, 4);
        for (size_t k = 0; k < 6; k++)
            each->plastic[k] = read_between(in, -KERF_SOFT_MAX_PLASTIC, KERF_SOFT_MAX_PLASTIC);
    }
    READ_ROW_OF (sizeof(uint32_t), CAPS) {
        uint32_t cap = kerf_read_u32(in), least = body->caps.count ? body->caps.items[body->caps.count - 1] + 1 : 0;
        kerf_read_expect(in, body->form == KERF_FORM_SOLID && cap >= least && cap < body->triangles.count);
        kerf_array_push(body->caps, cap);
    }
    KERF_READ_ROWS (in, TURNS)
        for (size_t i = 0; i < 4 * body->tetrahedra.count && !in->lasting_only; i++)
            body->tetrahedra.items[i / 4].turn[i % 4] = read_between(in, -2, 2);
}

static void read_entity(const kerf_world *world, kerf_reader *in, kerf_soft_entity *entity) {
    kerf_fields_read(entity_fields, entity, in);
    entity->name = kerf_shared_text(entity->name);
    entity->data = kerf_shared_text(entity->data);
    entity->body.awake |= in->lasting_only;
    kerf_material material = kerf_material_read(in);
    entity->material = kerf_material_copy(&material);
    read_particles(world, in, entity);
    read_elements(in, &entity->body);
}

static bool is_sound(const kerf_world *world, const kerf_soft_entity *entity) {
    const kerf_soft_body *body = &entity->body;
    const kerf_soft_list *earlier = &world->softs->bodies;
    uint32_t order = kerf_soft_order(body);
    bool elements_fit = kerf_soft_element_count(body) && (order == 4 || !body->tetrahedra.count) &&
                        (order == 2 || !body->segments.count) &&
                        (body->form != KERF_FORM_ROPE || !body->triangles.count);
    return elements_fit && body->id > (earlier->count ? earlier->items[earlier->count - 1]->id : 0) &&
           body->id <= world->last_id && kerf_directory_slot(&world->directory, body->id) == KERF_NONE &&
           body->particles.count <= KERF_MAX_PARTICLES && kerf_soft_has_room(world, 1, body->particles.count) &&
           kerf_soft_check_name(world, entity->name, NULL) == KERF_OK &&
           (!entity->uvs.count || entity->uvs.count == body->particles.count) &&
           kerf_soft_check_material(body->form, &body->material, NULL) == KERF_OK;
}

void kerf_softs_read(kerf_world *world, kerf_reader *in) {
    KERF_READ_EACH (in, KERF_SAVED_SOFT_BODY) {
        kerf_soft_entity *entity = KERF_NEW(kerf_soft_entity, 1);
        read_entity(world, in, entity);
        if (kerf_read_expect(in, !in->failed && is_sound(world, entity)))
            kerf_soft_adopt(world, entity);
        else
            kerf_soft_entity_free(entity);
    }
    kerf_soft_grabs_read(world, in);
}
