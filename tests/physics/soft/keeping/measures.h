/* What can be measured on a world's soft bodies. */
#ifndef KERF_TESTS_SOFT_MEASURES_H
#define KERF_TESTS_SOFT_MEASURES_H

#include "geometry/edges.h"
#include "soft/keeping/keeper.h"
#include "support/restored.h"
#include "support/softs.h"

/* In a vacuum, with no gravity, and with no piece too small to keep. */
static inline kerf_world *empty_world(void) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.air.density = def.debris.min_volume = 0;
    return world_from(def);
}

static inline const kerf_soft_body *soft_at(const kerf_world *world, size_t index) {
    assert_true(index < kerf_soft_body_count(world));
    return world->softs->bodies.items[index];
}

static inline const kerf_soft_body *soft_called(const kerf_world *world, const char *name) {
    const kerf_soft_entity *entity = kerf_soft_entity_with(world, kerf_soft_body_find(world, name));
    assert_non_null(entity);
    return &entity->body;
}

static inline kerf_bounds extent_of(const kerf_soft_body *body) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < body->particles.count; i++) bounds = bounds_with(bounds, kerf_particle_place(body, i));
    return bounds;
}

static inline double mass_of(const kerf_soft_body *body) {
    double mass = 0;
    for (size_t i = 0; i < body->particles.count; i++) mass += body->particles.items[i].mass;
    assert_near(mass, kerf_entity_of(body)->mass, 1e-5 * mass + 1e-20);
    return mass;
}

static inline kerf_vec3 momentum_of(const kerf_soft_body *body) {
    kerf_vec3 sum = VEC3_ZERO;
    for (size_t i = 0; i < body->particles.count; i++)
        sum = vec3_add_scaled(sum, vec3_widen(body->particles.items[i].velocity), body->particles.items[i].mass);
    return sum;
}

static inline double total_mass(const kerf_world *world) {
    double mass = 0;
    for (size_t i = 0; i < kerf_soft_body_count(world); i++) mass += mass_of(soft_at(world, i));
    return mass;
}

static inline kerf_vec3 total_momentum(const kerf_world *world) {
    kerf_vec3 sum = VEC3_ZERO;
    for (size_t i = 0; i < kerf_soft_body_count(world); i++) sum = vec3_add(sum, momentum_of(soft_at(world, i)));
    return sum;
}

/* Its triangles, at rest or as they stand. */
static inline kerf_mesh surface_of(const kerf_soft_body *body, bool at_rest, kerf_arena *arena) {
    kerf_mesh mesh = {.vertices = KERF_ARENA_NEW(arena, kerf_vec3, body->particles.count),
                      .triangles = (uint32_t *)body->triangles.items,
                      .vertex_count = (uint32_t)body->particles.count,
                      .triangle_count = (uint32_t)body->triangles.count};
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        mesh.vertices[i] = at_rest ? vec3_widen(body->particles.items[i].rest) : kerf_particle_place(body, i);
    return mesh;
}

/* Asserts that the surface is closed. */
static inline double volume_inside(const kerf_soft_body *body, bool at_rest) {
    kerf_arena arena = {0};
    kerf_mesh mesh = surface_of(body, at_rest, &arena);
    kerf_edges edges = kerf_mesh_edges(&mesh, &arena);
    assert_true(kerf_edges_are_closed(&edges));
    double volume = kerf_mesh_volume(&mesh);
    kerf_arena_free(&arena);
    return volume;
}

/* At rest, over the body's grain. Below 0 if a tetrahedron is inside out. */
static inline double thinness_of(const kerf_soft_body *body, size_t element) {
    kerf_vec3 points[4] = {0};
    for (uint32_t k = 0; k < kerf_soft_order(body); k++)
        points[k] = vec3_widen(body->particles.items[kerf_soft_element(body, element)[k]].rest);
    return kerf_simplex_altitude(points, kerf_soft_order(body)) / kerf_entity_of(body)->grain;
}

static inline double least_thinness(const kerf_soft_body *body) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < kerf_soft_element_count(body); i++) least = real_min(least, thinness_of(body, i));
    return least;
}

static inline size_t count_events(const kerf_world *world, kerf_event_type type) {
    size_t count = 0;
    for (size_t i = 0; i < kerf_event_count(world); i++) count += kerf_event_at(world, i).type == type;
    return count;
}

static inline kerf_event last_event(const kerf_world *world) {
    assert_true(kerf_event_count(world) > 0);
    return kerf_event_at(world, kerf_event_count(world) - 1);
}

#endif
