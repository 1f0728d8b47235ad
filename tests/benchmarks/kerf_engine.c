/* Runs a benchmark scene on Kerf, through its public interface. */
#include "engine.h"
#include "kerf/joint.h"
#include "kerf/soft.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static kerf_status add_cloth(kerf_world *world, const bench_body *body, kerf_error *error) {
    kerf_soft_shape *shape = NULL;
    kerf_status status = kerf_soft_shape_grid(body->size.x, body->size.z, body->weave, body->weave, &shape, error);
    if (status != KERF_OK) return status;
    kerf_soft_body_def def = kerf_soft_body_def_default();
    def.shape = shape;
    def.position = body->position;
    def.mass = BENCH_CLOTH_DENSITY * body->size.x * body->size.z;
    def.thickness = BENCH_CLOTH_THICKNESS;
    def.material.friction = BENCH_FRICTION;
    status = kerf_soft_body_spawn(world, &def, NULL, error);
    kerf_soft_shape_release(shape);
    return status;
}

static kerf_status make_ground(kerf_shape **shape, kerf_error *error) {
    static kerf_vec3 vertices[BENCH_GROUND_VERTICES];
    static uint32_t corners[3 * BENCH_GROUND_TRIANGLES];
    for (uint32_t i = 0; i < BENCH_GROUND_VERTICES; i++) vertices[i] = bench_ground_vertex(i);
    for (uint32_t i = 0; i < 3 * BENCH_GROUND_TRIANGLES; i++) corners[i] = bench_ground_corner(i);
    kerf_mesh_def def = {.vertices = vertices,
                         .vertex_count = BENCH_GROUND_VERTICES,
                         .triangles = corners,
                         .triangle_count = BENCH_GROUND_TRIANGLES,
                         .level = true};
    return kerf_shape_mesh(&def, shape, error);
}

static kerf_status make_shape(const bench_body *body, kerf_shape **shape, kerf_error *error) {
    if (body->ground) return make_ground(shape, error);
    if (body->hull) return kerf_shape_hull(body->points, BENCH_HULL_POINTS, shape, error);
    if (body->radius <= 0) return kerf_shape_box(body->size, shape, error);
    return body->size.y > 0 ? kerf_shape_capsule(body->radius, body->size.y, shape, error)
                            : kerf_shape_sphere(body->radius, shape, error);
}

static kerf_status join(kerf_world *world, const bench_body *bodies, size_t a, size_t b, kerf_error *error) {
    kerf_joint_def def = kerf_joint_def_default();
    def.type = KERF_JOINT_BALL;
    def.a = a + 1;
    def.b = b + 1;
    def.anchor = bench_anchor(&bodies[a], &bodies[b]);
    return kerf_joint_spawn(world, &def, NULL, error);
}

static kerf_status add_body(kerf_world *world, const bench_body *body, kerf_error *error) {
    if (body->weave) return add_cloth(world, body, error);
    kerf_shape *shape = NULL;
    kerf_status status = make_shape(body, &shape, error);
    if (status != KERF_OK) return status;
    kerf_body_def def = kerf_body_def_default();
    def.shape = shape;
    def.motion = body->fixed ? KERF_STATIC : KERF_DYNAMIC;
    def.position = body->position;
    def.rotation = bench_rotation(body);
    def.layers = body->loose ? 2 : 1;
    def.collides_with = body->loose ? 1 : 3;
    def.material.density = BENCH_DENSITY;
    def.material.friction = BENCH_FRICTION;
    status = kerf_body_spawn(world, &def, NULL, error);
    kerf_shape_release(shape);
    return status;
}

static void *create(const bench_body *bodies, size_t count, kerf_execution execution) {
    kerf_world_def def = kerf_world_def_default();
    def.tick_rate = BENCH_TICK_RATE;
    def.substeps = 4;
    def.gravity = (kerf_vec3){0, -BENCH_GRAVITY, 0};
    def.sleep = false;
    kerf_world *world = NULL;
    kerf_error error;
    kerf_status status = kerf_world_create(&def, execution, &world, &error);
    for (size_t i = 0; i < count && status == KERF_OK; i++) status = add_body(world, &bodies[i], &error);
    for (size_t side = 0; side < BENCH_JOINTS; side++)
        for (size_t i = 0; i < count && status == KERF_OK; i++)
            if (bodies[i].joined[side]) status = join(world, bodies, i - bodies[i].joined[side], i, &error);
    if (status == KERF_OK) return world;
    fprintf(stderr, "kerf: %s: %s\n", error.place, error.message);
    kerf_world_destroy(world);
    return NULL;
}

static bool step(void *world) {
    kerf_world_step(world);
    return true;
}

static double cloth_height(const kerf_world *world, kerf_id id) {
    kerf_soft_body_state state;
    kerf_vec3 *positions =
        kerf_soft_body_get(world, id, &state) ? calloc(state.particle_count, sizeof *positions) : NULL;
    if (!positions) return NAN;
    kerf_soft_body_particles(world, id, positions, NULL);
    double sum = 0;
    for (size_t i = 0; i < state.particle_count; i++) sum += positions[i].y;
    free(positions);
    return sum / (double)state.particle_count;
}

static double height(const void *world, size_t body) {
    kerf_body_state state;
    return kerf_body_get(world, body + 1, &state) ? state.position.y : cloth_height(world, body + 1);
}

static void destroy(void *world) { kerf_world_destroy(world); }

const bench_engine bench_kerf = {"kerf",
                                 "4 substeps; cloth at its defaults, which feel the air",
                                 true,
                                 true,
                                 BENCH_CLOTH | BENCH_ALL_RIGID,
                                 create,
                                 step,
                                 height,
                                 destroy};
