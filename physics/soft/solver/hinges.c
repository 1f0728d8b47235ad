/* Bending. A weighted sum of a hinge's particles is zero wherever they lie flat, and otherwise grows with its angle
 * (Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces", 2006). */
#include "soft/solver/model.h"

#include <string.h>

#define STEEPEST 100.0 /* cotangent: a thinner triangle has no hinge */

typedef struct hinges {
    uint32_t (*corners)[4];
    double (*weights)[4];
    double *stiffnesses;
    size_t count;
} hinges;

static void add_fold(const kerf_soft_body *body, const kerf_seam *seam, hinges *found) {
    uint32_t *corners = found->corners[found->count];
    double *weights = found->weights[found->count], area = 0;
    kerf_vec3 from = kerf_rest_of(body, seam->ends[0]), edge = vec3_sub(kerf_rest_of(body, seam->ends[1]), from);
    double square = vec3_length_squared(edge);
    weights[0] = weights[1] = 0;
    for (size_t side = 0; side < 2; side++) {
        corners[side] = seam->ends[side];
        corners[2 + side] = kerf_particle_across(body, seam->corners[side]);
        kerf_vec3 apex = vec3_sub(kerf_rest_of(body, corners[2 + side]), from);
        double twice_area = vec3_length(vec3_cross(edge, apex)), along = vec3_dot(edge, apex);
        if (real_max(fabs(along), fabs(square - along)) >= STEEPEST * twice_area) return;
        weights[0] += (square - along) / twice_area;
        weights[1] += along / twice_area;
        weights[2 + side] = -square / twice_area;
        area += 0.5 * twice_area;
    }
    if (corners[2] != corners[3]) found->stiffnesses[found->count++] = body->material.bending / area;
}

static void add_bends(const kerf_soft_body *body, hinges *found, kerf_arena *scratch) {
    typedef struct knot {
        uint32_t count, others[2];
        double lengths[2];
    } knot;
    knot *knots = KERF_ARENA_ZEROED(scratch, knot, body->particles.count);
    for (size_t i = 0; i < 2 * body->segments.count; i++) {
        const kerf_segment *segment = &body->segments.items[i / 2];
        knot *at = &knots[segment->particles[i % 2]];
        at->others[at->count % 2] = segment->particles[1 - i % 2];
        at->lengths[at->count++ % 2] = segment->length;
    }
    for (uint32_t i = 0; i < body->particles.count; i++) {
        const knot *at = &knots[i];
        double a = at->lengths[0], b = at->lengths[1];
        if (at->count != 2 || at->others[0] == at->others[1] || real_min(a, b) < 1e-6) continue;
        memcpy(found->corners[found->count], (uint32_t[4]){i, i, at->others[0], at->others[1]}, sizeof(uint32_t[4]));
        memcpy(found->weights[found->count], (double[4]){0, -1 / a - 1 / b, 1 / a, 1 / b}, sizeof(double[4]));
        found->stiffnesses[found->count++] = 2 * body->material.bending / (a + b);
    }
}

/* Returns the square of the time in which it would swing through a radian. */
static double seat_hinge(kerf_soft_model *model, const hinges *found, size_t index, size_t seat) {
    kerf_hinge_block *block = (kerf_hinge_block *)model->hinges.blocks + seat / KERF_BLOCK;
    const uint32_t *corners = found->corners[index];
    kerf_vec3 bend = VEC3_ZERO;
    double mobility = 0;
    for (size_t k = 0; k < 4; k++) {
        double weight = found->weights[index][k];
        block->weights[k][seat % KERF_BLOCK] = (float)weight;
        kerf_vec3 arm = vec3_sub(kerf_rest_of(model->body, corners[k]), kerf_rest_of(model->body, corners[0]));
        bend = vec3_add_scaled(bend, arm, weight);
        mobility += weight * weight * model->inverse_masses[corners[k]];
    }
    /* A rope is straight at rest, however it was laid. */
    if (model->body->form != KERF_FORM_ROPE) block->rest[seat % KERF_BLOCK] = (float)vec3_length(bend);
    block->stiffness[seat % KERF_BLOCK] = (float)real_clamp(found->stiffnesses[index], 1e-20, 1e20);
    return 1 / (block->stiffness[seat % KERF_BLOCK] * mobility);
}

void kerf_derive_hinges(kerf_soft_model *model, const kerf_seams *seams, kerf_arena *scratch) {
    const kerf_soft_body *body = model->body;
    if (body->material.bending == 0) return;
    size_t most = body->form == KERF_FORM_ROPE ? body->particles.count : seams->count;
    hinges found = {kerf_arena_allocate(scratch, most, sizeof *found.corners),
                    kerf_arena_allocate(scratch, most, sizeof *found.weights), KERF_ARENA_NEW(scratch, double, most),
                    0};
    if (body->form == KERF_FORM_ROPE) add_bends(body, &found, scratch);
    for (size_t i = 0; kerf_form_is_sheet(body->form) && i < seams->count; i++)
        if (seams->items[i].corners[1] != KERF_NONE) add_fold(body, &seams->items[i], &found);
    if (!found.count) return;
    size_t *seats =
        kerf_color(model, &model->hinges, sizeof(kerf_hinge_block), (uint32_t *)found.corners, 4, found.count, scratch);
    double slowness = 0;
    for (size_t i = 0; i < found.count; i++) slowness += seat_hinge(model, &found, i, seats[i]);
    model->hinge_frequency = sqrt((double)found.count / slowness);
}
