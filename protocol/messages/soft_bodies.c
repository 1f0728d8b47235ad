#include "messages/soft_bodies.h"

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
