/* Gives each particle its share of the surface, and the neighbours that tell which way that faces. */
#include "soft/solver/model.h"

static uint32_t *neighbor(kerf_soft_model *model, uint32_t particle, size_t which) {
    return &model->wings[particle / KERF_BLOCK].neighbors[which][particle % KERF_BLOCK];
}

static float *area_of(kerf_soft_model *model, uint32_t particle) {
    return &model->wings[particle / KERF_BLOCK].area[particle % KERF_BLOCK];
}

static void share_segments(kerf_soft_model *model) {
    const kerf_soft_body *body = model->body;
    for (size_t i = 0; i < 2 * body->segments.count; i++) {
        const kerf_segment *segment = &body->segments.items[i / 2];
        uint32_t particle = segment->particles[i % 2];
        *neighbor(model, particle, *area_of(model, particle) > 0) = segment->particles[1 - i % 2] * KERF_ROW_FLOATS;
        *area_of(model, particle) += (float)(segment->length * body->material.thickness);
    }
}

/* The first round takes each particle's largest triangle. The second adds the one that lies most across from it. */
static void share_triangles(kerf_soft_model *model, size_t round, double *best) {
    const kerf_soft_body *body = model->body;
    for (size_t i = 0; i < 3 * body->triangles.count; i++) {
        const uint32_t *corners = body->triangles.items[i / 3].particles;
        uint32_t particle = corners[i % 3], next = corners[(i + 1) % 3], last = corners[(i + 2) % 3];
        kerf_vec3 normal = kerf_rest_normal(body, i / 3);
        double worth = vec3_length(normal);
        if (round) {
            kerf_vec3 u = kerf_rest_of(body, *neighbor(model, particle, 0) / KERF_ROW_FLOATS);
            kerf_vec3 v = kerf_rest_of(body, *neighbor(model, particle, 2) / KERF_ROW_FLOATS);
            kerf_vec3 at = kerf_rest_of(body, particle);
            kerf_vec3 both = vec3_cross(vec3_sub(u, kerf_rest_of(body, next)), vec3_sub(v, kerf_rest_of(body, last)));
            worth = vec3_dot(
                both, vec3_add(vec3_normalize(normal), vec3_normalize(vec3_cross(vec3_sub(u, at), vec3_sub(v, at)))));
        } else {
            *area_of(model, particle) += (float)(worth / (kerf_form_is_closed(body->form) ? 12 : 6));
        }
        if (worth <= best[particle]) continue;
        best[particle] = worth;
        *neighbor(model, particle, round) = next * KERF_ROW_FLOATS;
        *neighbor(model, particle, 2 + round) = last * KERF_ROW_FLOATS;
    }
}

void kerf_derive_wings(kerf_soft_model *model, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    model->wings = KERF_ARENA_ZEROED(&model->arena, kerf_wing_block, model->rows.group_count);
    for (uint32_t i = 0; i < model->rows.group_count * KERF_BLOCK; i++)
        for (size_t k = 0; k < 4; k++) *neighbor(model, i, k) = i * KERF_ROW_FLOATS;
    if (!body->triangles.count) {
        share_segments(model);
        return;
    }
    double *best = KERF_ARENA_ZEROED(scratch, double, body->particles.count);
    for (size_t round = 0; round < 2; round++) share_triangles(model, round, best);
}
