/* Meshes as OBJ files, and a torus around the y axis with its exact volume. */
#ifndef KERF_TESTS_TORUS_H
#define KERF_TESTS_TORUS_H

#include "support/meshes.h"

#include <stdio.h>

#define TORUS_RADIUS 1.0
#define TORUS_TUBE_RADIUS 0.3

static inline bool test_mesh_write_obj(const test_mesh *mesh, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        kerf_vec3 vertex = mesh->vertices.items[i];
        fprintf(file, "v %.9f %.9f %.9f\n", vertex.x, vertex.y, vertex.z);
    }
    for (size_t i = 0; i < mesh->corners.count; i++)
        fprintf(file, "%s %u%s", i % 3 == 0 ? "f" : "", mesh->corners.items[i] + 1, i % 3 == 2 ? "\n" : "");
    return fclose(file) == 0;
}

/* It has 2 × `rings` × `sides` triangles. */
static inline bool torus_write_obj(const char *path, uint32_t rings, uint32_t sides) {
    test_mesh mesh = test_mesh_torus(TORUS_RADIUS, TORUS_TUBE_RADIUS, rings, sides);
    bool written = test_mesh_write_obj(&mesh, path);
    test_mesh_free(&mesh);
    return written;
}

/* Pappus's theorem, with a regular polygon for both the section and the path. */
static inline double torus_volume(uint32_t rings, uint32_t sides) {
    double section = sides * test_sine(1.0 / sides) * TORUS_TUBE_RADIUS * TORUS_TUBE_RADIUS / 2;
    return section * rings * test_sine(1.0 / rings) * TORUS_RADIUS;
}

#endif
