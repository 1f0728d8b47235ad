#include "messages/soft_bodies.h"

#include "scene/painting.h"
#include "scene/soft/soft_body.h"

#define ROW(kind, ...) KERF_MEMBER_ROW(kind, kerf_soft_body_state, __VA_ARGS__)

static const kerf_field fields[] = {
    ROW(U64, id, "No other body or joint has the same"),
    ROW(TEXT, name, "If it has one", .presence = KERF_OPTIONAL),
    ROW(CHOICE, type, "A burst balloon is cloth", .choices = KERF_WORDS(KERF_SOFT_NAMES)),
    ROW(NUMBER, mass, "kg"),
    ROW(NUMBER, thickness, "Metres; a rope's radius"),
    ROW(JSON, data, "If it has any", .presence = KERF_OPTIONAL),
    KERF_ROW("particles", SIZE, kerf_soft_body_state, particle_count, "How many it has"),
    KERF_COUNTED_ROW("triangles", TRIANGLES, kerf_soft_body_state, triangles, triangle_count,
                     "Its surface, by particle; counter-clockwise from outside if it is closed"),
};

const kerf_schema kerf_soft_state_schema = {.name = "soft body", KERF_FIELDS(fields)};

/* One entry for each look that they get. */
static void put_caps(kerf_writer *writer, const kerf_soft_body_state *body) {
    kerf_arena arena = {0};
    kerf_value appearance = kerf_look_decode(body->material.appearance, &arena);
    size_t *choices = KERF_ARENA_NEW(&arena, size_t, body->cap_count);
    for (size_t i = 0; i < body->cap_count; i++) choices[i] = kerf_cap_choose(&appearance, body->cap_angles[i]);
    kerf_open_list(kerf_key(writer, "caps"));
    for (size_t choice = 0, left = body->cap_count; left; choice++) {
        size_t i = 0;
        while (i < body->cap_count && choices[i] != choice) i++;
        if (i == body->cap_count) continue;
        kerf_open_map(writer);
        kerf_open_list(kerf_key(writer, "triangles"));
        for (; i < body->cap_count; i++) {
            if (choices[i] != choice) continue;
            kerf_put_integer(writer, body->caps[i]);
            left--;
        }
        kerf_close(writer);
        kerf_value look = kerf_look_decode(kerf_chosen_cap_look(&appearance, choice, &arena), &arena);
        if (look.kind == KERF_VALUE_MAP) kerf_put_value(kerf_key(writer, "look"), &look);
        kerf_close(writer);
    }
    kerf_close(writer);
    kerf_arena_free(&arena);
}

void kerf_put_soft_description(kerf_writer *writer, const kerf_soft_body_state *body, bool uvs) {
    kerf_put_fields(writer, &kerf_soft_state_schema, body);
    if (body->segment_count) {
        kerf_open_list(kerf_key(writer, "segments"));
        for (size_t i = 0; i < body->segment_count; i++) {
            kerf_open_list(writer);
            for (size_t k = 0; k < 2; k++) kerf_put_integer(writer, body->segments[2 * i + k]);
            kerf_close(writer);
        }
        kerf_close(writer);
    }
    if (body->cap_count) put_caps(writer, body);
    if (!uvs || !body->uvs) return;
    kerf_open_list(kerf_key(writer, "uvs"));
    for (size_t i = 0; i < body->particle_count; i++) {
        kerf_open_list(writer);
        for (size_t k = 0; k < 2; k++) kerf_put_number(writer, body->uvs[2 * i + k]);
        kerf_close(writer);
    }
    kerf_close(writer);
}

void kerf_put_soft_positions(kerf_writer *writer, const kerf_world *world, const kerf_soft_body_state *body) {
    kerf_vec3 *positions = KERF_NEW(kerf_vec3, body->particle_count);
    kerf_soft_body_particles(world, body->id, positions, NULL);
    kerf_open_list(kerf_key(writer, "positions"));
    for (size_t i = 0; i < body->particle_count; i++) kerf_put_vec3(writer, positions[i]);
    kerf_close(writer);
    free(positions);
}

void kerf_put_soft_state(kerf_writer *writer, const kerf_world *world, const kerf_soft_body_state *body, bool uvs) {
    kerf_open_map(writer);
    kerf_put_soft_description(writer, body, uvs);
    kerf_put_bool(kerf_key(writer, "awake"), body->awake);
    kerf_put_soft_positions(writer, world, body);
    kerf_close(writer);
}

void kerf_put_soft_bodies(kerf_writer *writer, const kerf_world *world, bool uvs, size_t max_bytes) {
    kerf_open_list(kerf_key(writer, "soft_bodies"));
    kerf_soft_body_state body;
    for (size_t cursor = 0;
         writer->out->count - writer->start <= max_bytes && kerf_soft_body_next(world, &cursor, &body);)
        kerf_put_soft_state(writer, world, &body, uvs);
    kerf_close(writer);
}
