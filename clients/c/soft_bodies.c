#include "soft_bodies.h"

#include "base/memory.h"
#include "message_fields.h"

#include <string.h>

const char *const kerf_client_soft_names[KERF_SOFT_FRAME + 1] = {"cloth", "balloon", "rope", "solid", "frame"};

static const uint32_t *read_elements(kerf_message_reader *in, const kerf_value *map, const char *key, size_t order,
                                     size_t particle_count, size_t *count) {
    kerf_value list = field_list(in, map, key);
    uint32_t *corners = KERF_ARENA_NEW(in->arena, uint32_t, order * list.count);
    for (size_t i = 0; i < order * list.count; i++)
        corners[i] =
            (uint32_t)as_integer(in, kerf_value_at(&list.items[i / order], i % order), (double)particle_count, key);
    *count = list.count;
    return corners;
}

static void read_caps(kerf_message_reader *in, const kerf_value *map, kerf_client_soft_body *body) {
    kerf_value list = field_list(in, map, "caps");
    const kerf_client_soft_cap **caps = KERF_ARENA_NEW(in->arena, const kerf_client_soft_cap *, list.count);
    for (size_t i = 0; i < list.count; i++) {
        kerf_value given = field_list(in, &list.items[i], "triangles");
        uint32_t *triangles = KERF_ARENA_NEW(in->arena, uint32_t, given.count);
        for (size_t k = 0; k < given.count; k++)
            triangles[k] = (uint32_t)as_integer(in, &given.items[k], (double)body->triangle_count, "caps");
        kerf_client_soft_cap *cap = KERF_ARENA_NEW(in->arena, kerf_client_soft_cap, 1);
        *cap = (kerf_client_soft_cap){triangles, given.count, optional_json(in, &list.items[i], "look")};
        caps[i] = cap;
    }
    body->caps = caps;
    body->cap_count = list.count;
}

const kerf_vec3 *kerf_message_read_particles(kerf_message_reader *in, const kerf_value *map, size_t particle_count) {
    kerf_value list = field_list(in, map, "positions");
    expect(in, list.count == particle_count, "positions");
    kerf_vec3 *positions = KERF_ARENA_NEW(in->arena, kerf_vec3, list.count);
    for (size_t i = 0; i < list.count; i++) positions[i] = as_vec3(in, &list.items[i], "positions");
    return positions;
}

kerf_client_soft_body *kerf_message_read_soft_body(kerf_message_reader *in, const kerf_value *map) {
    const char *name = field_text(in, map, "type");
    size_t type = 0;
    while (type < KERF_COUNT_OF(kerf_client_soft_names) && strcmp(name, kerf_client_soft_names[type]) != 0) type++;
    if (type == KERF_COUNT_OF(kerf_client_soft_names)) return NULL;
    kerf_client_soft_body *body = KERF_ARENA_ZEROED(in->arena, kerf_client_soft_body, 1);
    body->id = field_integer(in, map, "id");
    body->name = kerf_value_text(kerf_value_get(map, "name"));
    body->type = (kerf_soft_type)type;
    body->mass = field_number(in, map, "mass");
    body->thickness = field_number(in, map, "thickness");
    body->data = optional_json(in, map, "data");
    body->material_id = optional_integer(in, map, "material");
    body->particle_count = (size_t)as_integer(in, kerf_value_get(map, "particles"), 0x1p32, "particles");
    body->triangles = read_elements(in, map, "triangles", 3, body->particle_count, &body->triangle_count);
    body->segments = read_elements(in, map, "segments", 2, body->particle_count, &body->segment_count);
    read_caps(in, map, body);
    kerf_value list = field_list(in, map, "uvs");
    if (!list.count || !expect(in, list.count == body->particle_count, "uvs")) return body;
    double *uvs = KERF_ARENA_NEW(in->arena, double, 2 * (size_t)list.count);
    for (size_t i = 0; i < 2 * (size_t)list.count; i++)
        uvs[i] = as_number(in, kerf_value_at(&list.items[i / 2], i % 2), "uvs");
    body->uvs = uvs;
    return body;
}

void kerf_message_read_soft_bodies(kerf_message_reader *in, const kerf_value *map, kerf_client_state *state) {
    kerf_value list = field_list(in, map, "soft_bodies");
    const kerf_client_soft_body **bodies = KERF_ARENA_NEW(in->arena, const kerf_client_soft_body *, list.count);
    for (size_t i = 0; i < list.count && !in->fault; i++) {
        kerf_client_soft_body *body = kerf_message_read_soft_body(in, &list.items[i]);
        if (!body) continue;
        body->positions = kerf_message_read_particles(in, &list.items[i], body->particle_count);
        body->tick = body->described_tick = optional_integer(in, map, "tick");
        bodies[state->soft_body_count++] = body;
    }
    state->soft_bodies = bodies;
}
