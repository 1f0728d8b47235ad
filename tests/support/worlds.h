/* Short ways to build worlds through the public interface, for programs with or without cmocka. */
#ifndef KERF_TESTS_WORLDS_H
#define KERF_TESTS_WORLDS_H

#include "kerf/physics.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

/* For calls that only set the stage. */
static inline void must(kerf_status status) {
    if (status == KERF_OK) return;
    fprintf(stderr, "setting up a test failed: %s\n", kerf_status_name(status));
    abort();
}

static inline kerf_world *world_from(kerf_world_def def) {
    kerf_world *world = NULL;
    must(kerf_world_create(&def, (kerf_execution){0}, &world, NULL));
    return world;
}

static inline kerf_world *world_on_earth(void) { return world_from(kerf_world_def_default()); }

static inline kerf_world *world_in_space(void) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    return world_from(def);
}

static inline kerf_shape *box_shape(double x, double y, double z) {
    kerf_shape *shape = NULL;
    must(kerf_shape_box(vec3(x, y, z), &shape, NULL));
    return shape;
}

static inline kerf_shape *cube_shape(double side) { return box_shape(side, side, side); }

static inline kerf_shape *ball_shape(double radius) {
    kerf_shape *shape = NULL;
    must(kerf_shape_sphere(radius, &shape, NULL));
    return shape;
}

static inline kerf_shape *capsule_shape(double radius, double height) {
    kerf_shape *shape = NULL;
    must(kerf_shape_capsule(radius, height, &shape, NULL));
    return shape;
}

static inline kerf_shape *cylinder_shape(double radius, double height) {
    kerf_shape *shape = NULL;
    must(kerf_shape_cylinder(radius, height, &shape, NULL));
    return shape;
}

static inline kerf_shape *rock_shape(random_stream *random, double radius) {
    kerf_vec3 points[14];
    for (size_t i = 0; i < 14; i++) points[i] = vec3_scale(random_direction(random), radius);
    kerf_shape *shape = NULL;
    must(kerf_shape_hull(points, 14, &shape, NULL));
    return shape;
}

/* A bar along x with a ball at each end. */
static inline kerf_shape *dumbbell_shape(double radius) {
    kerf_shape *bar = box_shape(1.2 * radius, 0.3 * radius, 0.3 * radius), *ball = ball_shape(0.4 * radius),
               *shape = NULL;
    kerf_part_def parts[] = {{.shape = bar, .rotation = QUAT_IDENTITY},
                             {.shape = ball, .position = {0.6 * radius, 0, 0}, .rotation = QUAT_IDENTITY},
                             {.shape = ball, .position = {-0.6 * radius, 0, 0}, .rotation = QUAT_IDENTITY}};
    must(kerf_shape_compound(parts, 3, &shape, NULL));
    kerf_shape_release(bar);
    kerf_shape_release(ball);
    return shape;
}

/* One of six kinds, within the radius. */
static inline kerf_shape *any_shape(random_stream *random, double radius) {
    kerf_vec3 size = random_vector(random, 0.4 * radius, 1.1 * radius);
    switch (random_below(random, 6)) {
    case 0: return ball_shape(0.8 * size.x);
    case 1: return box_shape(size.x, size.y, size.z);
    case 2: return capsule_shape(0.4 * size.x, 1.8 * radius);
    case 3: return cylinder_shape(0.6 * size.x, size.y);
    case 4: return dumbbell_shape(radius);
    default: return rock_shape(random, radius);
    }
}

/* A square of level geometry around the origin, with two triangles to a cell. */
static inline kerf_shape *ground_shape(double width, uint32_t cells, double (*height)(double x, double z)) {
    uint32_t side = cells + 1, *triangles = calloc((size_t)cells * cells, sizeof(uint32_t[6]));
    kerf_vec3 *vertices = calloc((size_t)side * side, sizeof *vertices);
    size_t count = 0;
    for (uint32_t v = 0; v < side * side; v++) {
        uint32_t column = v % side, row = v / side, corners[6] = {v, v + side, v + 1, v + 1, v + side, v + side + 1};
        double x = width * column / cells - width / 2, z = width * row / cells - width / 2;
        vertices[v] = vec3(x, height(x, z), z);
        for (size_t k = 0; k < 6 && column < cells && row < cells; k++) triangles[count++] = corners[k];
    }
    kerf_mesh_def def = {.vertices = vertices,
                         .vertex_count = (size_t)side * side,
                         .triangles = triangles,
                         .triangle_count = count / 3,
                         .level = true};
    kerf_shape *shape = NULL;
    must(kerf_shape_mesh(&def, &shape, NULL));
    free(vertices);
    free(triangles);
    return shape;
}

static inline kerf_body_def body_at(kerf_shape *shape, double x, double y, double z) {
    kerf_body_def def = kerf_body_def_default();
    def.shape = shape;
    def.position = vec3(x, y, z);
    return def;
}

static inline kerf_body_def fixed_at(kerf_shape *shape, double x, double y, double z) {
    kerf_body_def def = body_at(shape, x, y, z);
    def.motion = KERF_STATIC;
    return def;
}

/* Its top is at y = 0. */
static inline kerf_body_def floor_def(void) { return fixed_at(box_shape(200, 2, 200), 0, -1, 0); }

/* Takes over the reference to the shape. */
static inline kerf_id add(kerf_world *world, kerf_body_def def) {
    kerf_id id = 0;
    must(kerf_body_spawn(world, &def, &id, NULL));
    kerf_shape_release((kerf_shape *)def.shape);
    return id;
}

static inline void run(kerf_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) kerf_world_step(world);
}

static inline kerf_body_state state_of(const kerf_world *world, kerf_id id) {
    kerf_body_state state = {0};
    must(kerf_body_get(world, id, &state) ? KERF_OK : KERF_NOT_FOUND);
    return state;
}

static inline kerf_quat turn_about(kerf_vec3 axis, double angle) {
    return (kerf_quat){axis.x * sin(angle / 2), axis.y * sin(angle / 2), axis.z * sin(angle / 2), cos(angle / 2)};
}

static inline void cut_with(kerf_world *world, kerf_vec3 point, kerf_vec3 normal) {
    kerf_cut_def cut = kerf_cut_def_default();
    cut.point = point;
    cut.normal = normal;
    must(kerf_world_cut(world, &cut, NULL));
}

/* Takes over the references to the parts' shapes. */
static inline kerf_shape *compound_of(kerf_part_def *parts, size_t count) {
    kerf_shape *shape = NULL;
    for (size_t i = 0; i < count; i++) parts[i].rotation = QUAT_IDENTITY;
    must(kerf_shape_compound(parts, count, &shape, NULL));
    for (size_t i = 0; i < count; i++) kerf_shape_release((kerf_shape *)parts[i].shape);
    return shape;
}

#endif
