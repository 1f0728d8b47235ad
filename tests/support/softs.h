/* Short ways to make soft bodies through the public interface, and those of the busy world. */
#ifndef KERF_TESTS_SOFTS_H
#define KERF_TESTS_SOFTS_H

#include "support/worlds.h"

/* Each definition holds a reference to its shape, which add_soft gives up. */
static inline kerf_soft_body_def soft_def_of(kerf_soft_shape *shape, kerf_vec3 position) {
    kerf_soft_body_def def = kerf_soft_body_def_default();
    def.shape = shape;
    def.position = position;
    return def;
}

static inline kerf_soft_body_def sheet_at(double side, uint32_t count, kerf_vec3 position) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_grid(side, side, count, count, &shape, NULL));
    return soft_def_of(shape, position);
}

static inline kerf_soft_body_def rope_between(kerf_vec3 from, kerf_vec3 to, uint32_t segments) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_rope(from, to, segments, 0, &shape, NULL));
    return soft_def_of(shape, VEC3_ZERO);
}

/* These two take over the reference to the closed shape. */
static inline kerf_soft_body_def jelly_at(kerf_shape *closed, uint32_t resolution, kerf_vec3 position) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_solid(closed, resolution, &shape, NULL));
    kerf_soft_body_def def = soft_def_of(shape, position);
    def.mass = 1000 * kerf_shape_volume(closed);
    def.youngs_modulus = 5e4;
    kerf_shape_release(closed);
    return def;
}

static inline kerf_soft_body_def balloon_at(kerf_shape *closed, uint32_t resolution, kerf_vec3 position) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_balloon(closed, resolution, &shape, NULL));
    kerf_shape_release(closed);
    kerf_soft_body_def def = soft_def_of(shape, position);
    def.pressure = 50;
    return def;
}

/* A triangular girder along x, of up to 8 bays of one metre. Nodes 3i to 3i + 2 are at x = i. */
static inline kerf_soft_body_def girder_at(uint32_t bays, double tear_strain, kerf_vec3 position) {
    kerf_vec3 nodes[27];
    kerf_beam_def beams[81];
    uint32_t count = 0, node_count = 3 * (bays + 1);
    for (uint32_t node = 0; node < node_count; node++) {
        uint32_t bay = node / 3, beside = 3 * bay + (node + 1) % 3, others[3] = {beside, node + 3, beside + 3};
        nodes[node] = vec3(bay, node % 3 == 2 ? 0.8 : 0, node % 3 == 2 ? 0 : node % 3 - 0.5);
        for (size_t k = 0; k < (bay < bays ? 3U : 1U); k++)
            beams[count++] = (kerf_beam_def){{node, others[k]}, 2e4, 0, tear_strain};
    }
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_frame(
        &(kerf_frame_def){.nodes = nodes, .node_count = node_count, .beams = beams, .beam_count = count}, &shape,
        NULL));
    kerf_soft_body_def def = soft_def_of(shape, position);
    def.mass = node_count;
    return def;
}

static inline kerf_id add_soft(kerf_world *world, kerf_soft_body_def def) {
    kerf_id id = 0;
    must(kerf_soft_body_spawn(world, &def, &id, NULL));
    kerf_soft_shape_release((kerf_soft_shape *)def.shape);
    return id;
}

/* The upright blade over a line on the ground. */
static inline void slit_along(kerf_world *world, kerf_vec3 from, kerf_vec3 to, kerf_cut_def cut) {
    kerf_vec3 corners[4] = {
        {from.x, from.y - 5, from.z}, {to.x, to.y - 5, to.z}, {to.x, to.y + 5, to.z}, {from.x, from.y + 5, from.z}};
    cut.blade = corners;
    cut.corner_count = 4;
    must(kerf_world_cut(world, &cut, NULL));
}

/* One of each kind, at (0, 0, -40): small enough for an emulator, and loaded until some of them give way. */
static inline void add_busy_soft_bodies(kerf_world *world) {
    static const uint32_t corners[] = {0, 5, 30, 35};
    kerf_soft_body_def sheet = sheet_at(1.5, 6, vec3(0, 1, -40));
    sheet.pins = corners;
    sheet.pin_count = 4;
    sheet.stretch = 300;
    sheet.tear_strain = 0.3;
    add_soft(world, sheet);
    kerf_id weight = add(world, body_at(ball_shape(0.25), 0.1, 2, -40));
    kerf_soft_body_def rope = rope_between(vec3(0.1, 2.3, -40), vec3(2, 2.3, -40), 6);
    rope.attachments = &(kerf_attachment_def){{.particles = corners, .particle_count = 1}, weight};
    rope.attachment_count = 1;
    add_soft(world, rope);
    kerf_soft_body_def jelly = jelly_at(ball_shape(0.4), 3, vec3(3, 0.5, -40));
    jelly.yield_strain = 0.05;
    add_soft(world, jelly);
    add_soft(world, balloon_at(cube_shape(0.6), 2, vec3(-2, 0.5, -40)));
    add_soft(world, girder_at(2, 0.02, vec3(5, 1, -40)));
}

static inline void handle_busy_soft_bodies(kerf_world *world, uint64_t tick) {
    kerf_cut_def cut = kerf_cut_def_default();
    cut.push = 0.5;
    cut.width = tick == 70 ? 0.05 : 0;
    if (tick == 15 || tick == 70) slit_along(world, vec3(-3, 0, -40.2), vec3(tick == 15 ? 0.1 : 8, 0, -39.8), cut);
}

#endif
