/* Frames of nodes and beams. */
#include "base/error.h"
#include "math/float_mode.h"
#include "soft/making/soft_shape.h"

#define MIN_WEIGHT 1e-6
#define MAX_WEIGHT 1e9

static kerf_status check_beam(const kerf_frame_def *def, const kerf_beam_def *beam, kerf_error *error) {
    for (size_t k = 0; k < 2; k++)
        if (beam->nodes[k] >= def->node_count)
            return kerf_fail(error, KERF_INVALID, "nodes", "names node %u, but the nodes are 0 to %zu", beam->nodes[k],
                             def->node_count - 1);
    if (vec3_distance(def->nodes[beam->nodes[0]], def->nodes[beam->nodes[1]]) < KERF_MIN_SIZE)
        return kerf_fail(error, KERF_INVALID, "nodes", "must lie at least %g m apart", KERF_MIN_SIZE);
    KERF_TRY(kerf_check_range(beam->stiffness, 0, KERF_MAX_STIFFNESS, "stiffness", error));
    KERF_TRY(kerf_check_range(beam->yield_strain, 0, KERF_MAX_STRAIN, "yield_strain", error));
    return kerf_check_range(beam->tear_strain, 0, KERF_MAX_STRAIN, "tear_strain", error);
}

static kerf_status check_frame(const kerf_frame_def *def, kerf_error *error) {
    KERF_TRY(kerf_soft_check_points(def->nodes, def->node_count, "nodes", error));
    if (!def->beams || !def->beam_count) return kerf_fail(error, KERF_INVALID, "beams", "must hold at least 1");
    if (def->beam_count > KERF_MAX_SOFT_ELEMENTS)
        return kerf_fail(error, KERF_TOO_LARGE, "beams", "holds %zu, past the limit of %d", def->beam_count,
                         KERF_MAX_SOFT_ELEMENTS);
    for (size_t i = 0; i < def->beam_count; i++) {
        if (check_beam(def, &def->beams[i], error) == KERF_OK) continue;
        kerf_error_within(error, "beams[%zu]", i);
        return KERF_INVALID;
    }
    for (size_t i = 0; def->weights && i < def->node_count; i++) {
        if (kerf_check_range(def->weights[i], MIN_WEIGHT, MAX_WEIGHT, "", error) == KERF_OK) continue;
        kerf_error_within(error, "weights[%zu]", i);
        return KERF_INVALID;
    }
    return kerf_soft_check_triangles(def->triangles, def->triangle_count, def->node_count, error);
}

/* Until the nodes are weighed, a mass of 1 marks those that a beam holds. */
static kerf_status weigh_nodes(const kerf_frame_def *def, kerf_particle *nodes, kerf_error *error) {
    double total = 0;
    for (size_t i = 0; i < 2 * def->beam_count; i++) nodes[def->beams[i / 2].nodes[i % 2]].mass = 1;
    for (size_t i = 0; i < def->node_count; i++) total += def->weights ? def->weights[i] : 1;
    for (size_t i = 0; i < def->node_count; i++) {
        if (nodes[i].mass == 0)
            return kerf_fail(error, KERF_INVALID, "beams", "leave out node %zu; each must have one", i);
        nodes[i].mass = (float)((def->weights ? def->weights[i] : 1) / total);
    }
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status make_frame(const kerf_frame_def *def, kerf_soft_shape **shape,
                                                 kerf_error *error) {
    KERF_TRY(check_frame(def, error));
    kerf_soft_shape *made = kerf_soft_shape_start(KERF_FORM_FRAME, def->nodes, def->node_count);
    kerf_soft_set_triangles(&made->body, def->triangles, def->triangle_count);
    for (const kerf_beam_def *beam = def->beams; beam < def->beams + def->beam_count; beam++) {
        double length = vec3_distance(def->nodes[beam->nodes[0]], def->nodes[beam->nodes[1]]);
        kerf_array_push(made->body.segments, (kerf_segment){.particles = {beam->nodes[0], beam->nodes[1]},
                                                            .length = (float)length,
                                                            .stiffness = (float)beam->stiffness,
                                                            .yield_strain = (float)beam->yield_strain,
                                                            .break_strain = (float)beam->tear_strain});
    }
    kerf_status status = weigh_nodes(def, made->body.particles.items, error);
    if (status == KERF_OK)
        *shape = made;
    else
        kerf_soft_shape_release(made);
    return status;
}

kerf_status kerf_soft_shape_frame(const kerf_frame_def *def, kerf_soft_shape **shape, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make_frame(def, shape, error));
}
