/* Soft bodies in a save. */
#include "base/error.h"
#include "base/material.h"
#include "base/memory.h"
#include "soft/keeping/keeper.h"

enum { LEAST_BODY_BYTES = 200, PARTICLE_BYTES = 40, HOLD_BYTES = 36, SEGMENT_BYTES = 24, TETRAHEDRON_BYTES = 56 };
enum { CUTTABLE = 1, PIECE = 2, AWAKE = 4, SELF_COLLISION = 8, MAPPED = 16 };

#define MATERIAL(member) offsetof(kerf_soft_material, member)

/* The material's numbers, in the order that they are stored. */
static const size_t numbers[] = {
    MATERIAL(thickness), MATERIAL(friction),       MATERIAL(damping), MATERIAL(stretch),      MATERIAL(shear),
    MATERIAL(bending),   MATERIAL(youngs_modulus), MATERIAL(poisson), MATERIAL(yield_strain), MATERIAL(tear_strain),
    MATERIAL(pressure),  MATERIAL(drag),           MATERIAL(lift)};

static void write_indices(kerf_bytes *out, const uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) kerf_write_u32(out, indices[i]);
}

static void write_floats(kerf_bytes *out, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) kerf_write_f32(out, values[i]);
}

static void write_particles(kerf_bytes *out, const kerf_soft_entity *entity) {
    const kerf_soft_body *body = &entity->body;
    kerf_write_u32(out, (uint32_t)body->particles.count);
    for (size_t i = 0; i < body->particles.count; i++) {
        const kerf_particle *particle = &body->particles.items[i];
        kerf_write_vec3f(out, particle->position);
        kerf_write_vec3f(out, particle->velocity);
        kerf_write_vec3f(out, particle->rest);
        kerf_write_f32(out, particle->mass);
        if (entity->uvs.count) write_floats(out, (float[]){entity->uvs.items[i].u, entity->uvs.items[i].v}, 2);
    }
    kerf_write_u32(out, (uint32_t)body->holds.count);
    for (size_t i = 0; i < body->holds.count; i++) {
        kerf_write_u32(out, body->holds.items[i].particle);
        kerf_write_u64(out, body->holds.items[i].body);
        kerf_write_vec3(out, body->holds.items[i].point);
    }
}

static void write_elements(kerf_bytes *out, const kerf_soft_body *body) {
    kerf_write_u32(out, (uint32_t)body->segments.count);
    for (size_t i = 0; i < body->segments.count; i++) {
        const kerf_segment *each = &body->segments.items[i];
        write_indices(out, each->particles, 2);
        write_floats(out, (float[]){each->length, each->stiffness, each->yield_strain, each->break_strain}, 4);
    }
    kerf_write_u32(out, (uint32_t)body->triangles.count);
    for (size_t i = 0; i < body->triangles.count; i++) write_indices(out, body->triangles.items[i].particles, 3);
    kerf_write_u32(out, (uint32_t)body->tetrahedra.count);
    for (size_t i = 0; i < body->tetrahedra.count; i++) {
        write_indices(out, body->tetrahedra.items[i].particles, 4);
        write_floats(out, body->tetrahedra.items[i].plastic, 6);
        write_floats(out, body->tetrahedra.items[i].turn, 4);
    }
}

static void write_entity(kerf_bytes *out, const kerf_soft_entity *entity) {
    const kerf_soft_body *body = &entity->body;
    kerf_write_u64(out, body->id);
    kerf_write_u64(out, body->family);
    kerf_write_u8(out, (uint8_t)body->form);
    kerf_write_u8(out, (uint8_t)(CUTTABLE * entity->cuttable | PIECE * entity->is_piece | AWAKE * body->awake |
                                 SELF_COLLISION * body->self_collision | MAPPED * (entity->uvs.count > 0)));
    kerf_write_text(out, entity->name);
    kerf_write_text(out, entity->data);
    kerf_material_write(out, &entity->material);
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++)
        kerf_write_f64(out, *(const double *)((const char *)&body->material + numbers[i]));
    kerf_write_f64(out, entity->mass);
    kerf_write_f64(out, entity->grain);
    kerf_write_vec3(out, body->origin);
    write_indices(out, (uint32_t[]){body->layers, body->collides_with, entity->revision, body->calm_ticks, body->steps},
                  5);
    kerf_write_f32(out, body->load);
    kerf_write_f32(out, body->lasting_steps);
    kerf_write_f64(out, entity->born_clock);
    kerf_write_u64(out, body->moved_tick);
    write_particles(out, entity);
    write_elements(out, body);
}

void kerf_softs_write(const kerf_world *world, kerf_bytes *out) {
    const kerf_soft_list *bodies = &world->softs->bodies;
    kerf_write_u32(out, (uint32_t)bodies->count);
    for (size_t i = 0; i < bodies->count; i++) write_entity(out, kerf_entity_of(bodies->items[i]));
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

static void read_particles(const kerf_world *world, kerf_reader *in, kerf_soft_entity *entity, bool mapped) {
    kerf_soft_body *body = &entity->body;
    for (uint32_t left = kerf_read_count(in, PARTICLE_BYTES); left; left--) {
        kerf_particle *particle = kerf_array_add(body->particles);
        particle->position = read_within(in, KERF_SOFT_MAX_OFFSET);
        particle->velocity = read_within(in, KERF_MAX_SPEED);
        particle->rest = read_within(in, KERF_MAX_SOFT_SIZE);
        particle->mass = read_between(in, KERF_LEAST_PARTICLE_MASS, 2 * KERF_MAX_MASS);
        if (!mapped) continue;
        kerf_uv *uv = kerf_array_add(entity->uvs);
        uv->u = kerf_read_f32(in);
        uv->v = kerf_read_f32(in);
    }
    for (uint32_t i = 0, count = kerf_read_count(in, HOLD_BYTES); i < count; i++) {
        kerf_hold *hold = kerf_array_add(body->holds);
        read_corners(in, body, &hold->particle, 1);
        hold->body = kerf_read_u64(in);
        hold->point = kerf_read_vec3(in);
        kerf_read_expect(in, (!i || hold[-1].particle < hold->particle) &&
                                 (!hold->body || kerf_directory_slot(&world->directory, hold->body) != KERF_NONE) &&
                                 vec3_length(hold->point) < 20 * KERF_MAX_COORDINATE);
    }
}

static void read_elements(kerf_reader *in, kerf_soft_body *body) {
    for (uint32_t left = kerf_read_count(in, SEGMENT_BYTES); left; left--) {
        kerf_segment *each = kerf_array_add(body->segments);
        read_corners(in, body, each->particles, 2);
        each->length = read_between(in, 0, 100 * KERF_MAX_SOFT_SIZE);
        each->stiffness = read_between(in, 0, KERF_MAX_STIFFNESS);
        each->yield_strain = read_between(in, 0, KERF_MAX_STRAIN);
        each->break_strain = read_between(in, 0, KERF_MAX_STRAIN);
    }
    for (uint32_t left = kerf_read_count(in, sizeof(kerf_soft_triangle)); left; left--)
        read_corners(in, body, kerf_array_add(body->triangles)->particles, 3);
    for (uint32_t left = kerf_read_count(in, TETRAHEDRON_BYTES); left; left--) {
        kerf_tetrahedron *each = kerf_array_add(body->tetrahedra);
        read_corners(in, body, each->particles, 4);
        for (size_t k = 0; k < 6; k++)
            each->plastic[k] = read_between(in, -KERF_SOFT_MAX_PLASTIC, KERF_SOFT_MAX_PLASTIC);
        for (size_t k = 0; k < 4; k++) each->turn[k] = read_between(in, -2, 2);
    }
}

static void read_entity(const kerf_world *world, kerf_reader *in, kerf_soft_entity *entity) {
    kerf_soft_body *body = &entity->body;
    body->id = kerf_read_u64(in);
    body->family = kerf_read_u64(in);
    uint8_t form = kerf_read_u8(in), flags = kerf_read_u8(in);
    body->form = kerf_read_expect(in, form <= KERF_FORM_FRAME) ? (kerf_soft_form)form : KERF_FORM_CLOTH;
    entity->cuttable = flags & CUTTABLE;
    entity->is_piece = flags & PIECE;
    body->awake = flags & AWAKE;
    body->self_collision = flags & SELF_COLLISION;
    entity->name = kerf_duplicate_text(kerf_read_text(in));
    entity->data = kerf_duplicate_text(kerf_read_text(in));
    kerf_material material = kerf_material_read(in);
    entity->material = kerf_material_copy(&material);
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++)
        *(double *)((char *)&body->material + numbers[i]) = kerf_read_f64(in);
    entity->mass = kerf_read_f64(in);
    entity->grain = kerf_read_f64(in);
    body->origin = kerf_read_vec3(in);
    uint32_t *const words[] = {&body->layers, &body->collides_with, &entity->revision, &body->calm_ticks, &body->steps};
    for (size_t i = 0; i < KERF_COUNT_OF(words); i++) *words[i] = kerf_read_u32(in);
    body->load = read_between(in, 0, HUGE_VAL);
    body->lasting_steps = read_between(in, 0, KERF_SOFT_MAX_STEPS);
    entity->born_clock = kerf_read_f64(in);
    body->moved_tick = kerf_read_u64(in);
    read_particles(world, in, entity, flags & MAPPED);
    read_elements(in, body);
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
           kerf_check_text(entity->data, KERF_MAX_TEXT_BYTES, "", NULL) == KERF_OK &&
           kerf_soft_check_material(body->form, &body->material, NULL) == KERF_OK && entity->mass > 0 &&
           entity->mass <= KERF_MAX_MASS && entity->grain >= 0 && entity->grain <= 2 * KERF_MAX_SOFT_SIZE &&
           vec3_length(body->origin) < 20 * KERF_MAX_COORDINATE && body->steps <= KERF_SOFT_MAX_STEPS;
}

void kerf_softs_read(kerf_world *world, kerf_reader *in) {
    for (uint32_t left = kerf_read_count(in, LEAST_BODY_BYTES); left && !in->failed; left--) {
        kerf_soft_entity *entity = KERF_NEW(kerf_soft_entity, 1);
        read_entity(world, in, entity);
        if (kerf_read_expect(in, !in->failed && is_sound(world, entity)))
            kerf_soft_adopt(world, entity);
        else
            kerf_soft_entity_free(entity);
    }
}
