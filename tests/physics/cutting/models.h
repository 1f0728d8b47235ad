/* Random models, and random planes that are hard on them. */
#ifndef KERF_TESTS_CUTTING_MODELS_H
#define KERF_TESTS_CUTTING_MODELS_H

#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

typedef struct placing {
    double scale;
    kerf_pose pose;
} placing;

/* Makes a model of 2 m one of 1 cm, 2 m or 100 m, that may be turned, and may lie far from its origin. */
static inline placing random_placing(random_stream *random) {
    const double scales[3] = {1, 0.005, 50};
    placing at = {scales[random->seed % 3], POSE_IDENTITY};
    if (random->seed % 2) at.pose.rotation = random_rotation(random);
    if (random->seed % 5 == 0) at.pose.position = random_vector(random, -1e5 * at.scale, 1e5 * at.scale);
    return at;
}

static inline test_mesh random_voxels(random_stream *random) {
    bool solid[64];
    for (size_t i = 0; i < 64; i++) solid[i] = i == 0 || random_below(random, 10) < 7;
    return test_mesh_placed(test_mesh_voxels(solid, 4, 4, 4), 0.5, POSE_IDENTITY);
}

/* About 2 m long. */
static inline test_mesh random_model(random_stream *random) {
    switch (random_below(random, 6)) {
    case 0: return test_mesh_torus(0.75, 0.25, 12, 8);
    case 1: return test_mesh_lumpy_ball(1, 0.4, 7, random_bits(random));
    case 2: return test_mesh_hollow_box(2, random_between(random, 0.5, 1.99));
    case 3: return test_mesh_placed(test_mesh_extruded("#####/#.#.#/#####/#...#"), 0.4, POSE_IDENTITY);
    default: return random_voxels(random);
    }
}

/* Through a vertex, along an edge or along a face; or, half the time, anywhere. */
static inline kerf_plane random_plane(random_stream *random, const kerf_shape *shape) {
    kerf_surface *surface = kerf_shape_surface(shape);
    size_t triangle = random_below(random, surface->triangle_count);
    kerf_vec3 point = surface_corner(surface, triangle, 0), normal = random_direction(random), special = normal;
    kerf_vec3 edge = vec3_sub(surface_corner(surface, triangle, 1), point);
    kerf_vec3 other = vec3_sub(surface->vertices[random_below(random, surface->vertex_count)], point);
    switch (random_below(random, 8)) {
    case 0: break;
    case 1: special = vec3_cross(edge, normal); break;
    case 2: special = vec3_cross(edge, other); break;
    case 3: special = surface_normal(surface, triangle); break;
    default: point = vec3_add_scaled(point, other, random_between(random, 0, 1));
    }
    kerf_surface_free(surface);
    return plane_through(point, vec3_is_zero(special) ? normal : special);
}

/* Triangles are rewired, turned and lost, and vertices thrown about, so that the surface crosses itself. */
static inline void damage(test_mesh *mesh, random_stream *random) {
    for (uint32_t faults = 1 + random_below(random, 30); faults && mesh->corners.count > 3; faults--) {
        uint32_t *c = mesh->corners.items + 3 * random_below(random, mesh->corners.count / 3), first = c[0];
        kerf_vec3 *vertex = &mesh->vertices.items[first];
        switch (random_below(random, 5)) {
        case 0: c[0] = random_below(random, mesh->vertices.count); break;
        case 1: c[0] = c[1], c[1] = first; break;
        case 2: memmove(c, mesh->corners.items + (mesh->corners.count -= 3), 3 * sizeof *c); break;
        case 3: *vertex = mesh->vertices.items[random_below(random, mesh->vertices.count)]; break;
        default: *vertex = random_vector(random, -1, 1);
        }
    }
}

#endif
