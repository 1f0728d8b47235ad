#include "track/take.h"

#include <string.h>

static void *copy(kerf_take *take, const void *items, size_t count, size_t size) {
    return items && count ? memcpy(kerf_arena_allocate(&take->arena, count, size), items, count * size) : NULL;
}

const char *kerf_take_copy_text(kerf_take *take, const char *text) {
    return text ? copy(take, text, strlen(text) + 1, 1) : NULL;
}

void kerf_take_add_event(kerf_take *take, kerf_event event) {
    event.part = kerf_take_copy_text(take, event.part);
    event.kind = kerf_take_copy_text(take, event.kind);
    event.weapon = kerf_take_copy_text(take, event.weapon);
    event.pieces = copy(take, event.pieces, event.piece_count, sizeof *event.pieces);
    event.cloud = copy(take, event.cloud, 1, sizeof *event.cloud);
    kerf_section *sections = copy(take, event.sections, event.section_count, sizeof *sections);
    for (size_t i = 0; sections && i < event.section_count; i++) {
        const char **parts = copy(take, sections[i].parts, sections[i].part_count, sizeof *parts);
        for (size_t k = 0; parts && k < sections[i].part_count; k++) parts[k] = kerf_take_copy_text(take, parts[k]);
        sections[i].parts = parts;
        sections[i].bodies = copy(take, sections[i].bodies, sections[i].body_count, sizeof(kerf_id));
    }
    event.sections = sections;
    kerf_array_push(take->events, event);
}

void kerf_take_add_body(kerf_take *take, kerf_shown_body shown, bool jumped) {
    kerf_body_state *state = &shown.state;
    if (state->shape) {
        state->shape = kerf_shape_retain(state->shape);
        state->name = kerf_take_copy_text(take, state->name);
        state->data = kerf_take_copy_text(take, state->data);
        state->material.appearance = kerf_take_copy_text(take, state->material.appearance);
        take->has_assets = true;
    }
    kerf_array_push(take->bodies, (kerf_taken_body){shown, jumped});
}

kerf_soft_body_state kerf_take_copy_soft_body(kerf_take *take, kerf_soft_body_state state) {
    state.name = kerf_take_copy_text(take, state.name);
    state.data = kerf_take_copy_text(take, state.data);
    state.material.appearance = kerf_take_copy_text(take, state.material.appearance);
    state.triangles = copy(take, state.triangles, 3 * state.triangle_count, sizeof *state.triangles);
    state.segments = copy(take, state.segments, 2 * state.segment_count, sizeof *state.segments);
    state.caps = copy(take, state.caps, state.cap_count, sizeof *state.caps);
    state.cap_angles = copy(take, state.cap_angles, state.cap_count, sizeof *state.cap_angles);
    state.uvs = copy(take, state.uvs, 2 * state.particle_count, sizeof *state.uvs);
    take->has_assets = true;
    return state;
}

#define BYTES_OF(array) ((array).count * sizeof *(array).items)

size_t kerf_take_size(const kerf_take *take) {
    return sizeof *take + BYTES_OF(take->bodies) + BYTES_OF(take->poses) + BYTES_OF(take->soft_bodies) +
           BYTES_OF(take->projectiles) + BYTES_OF(take->joints) + BYTES_OF(take->events) + BYTES_OF(take->refusals) +
           take->particle_count * sizeof(kerf_vec3);
}

void kerf_take_clear(kerf_take *take) {
    for (size_t i = 0; i < take->bodies.count; i++)
        kerf_shape_release((kerf_shape *)take->bodies.items[i].shown.state.shape);
    take->gone.count = take->bodies.count = take->poses.count = take->soft_bodies.count = 0;
    take->projectiles.count = take->joints.count = take->events.count = take->refusals.count = 0;
    take->has_joints = take->has_assets = false;
    take->particle_count = 0;
    kerf_arena_reset(&take->arena);
}

void kerf_take_free(kerf_take *take) {
    kerf_take_clear(take);
    kerf_array_free(take->gone);
    kerf_array_free(take->bodies);
    kerf_array_free(take->poses);
    kerf_array_free(take->soft_bodies);
    kerf_array_free(take->projectiles);
    kerf_array_free(take->joints);
    kerf_array_free(take->events);
    kerf_array_free(take->refusals);
    kerf_arena_free(&take->arena);
}
