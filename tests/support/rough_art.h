/* A model with UVs that needs most kinds of repair, for the golden world. */
#ifndef KERF_TESTS_ROUGH_ART_H
#define KERF_TESTS_ROUGH_ART_H

#include "support/meshes.h"

/* A cracked box with T-junctions, no bottom and a folded fin. */
static inline kerf_shape *rough_art_shape(void) {
    test_mesh mesh = {0};
    for (size_t side = 0; side < 6; side++) {
        if (side / 2 != 1) test_mesh_side(&mesh, VEC3_ZERO, vec3_splat(1), side);
    }
    test_mesh_side(&mesh, VEC3_ZERO, vec3(0.4, 1, 1), 3);
    test_mesh_side(&mesh, vec3(0.4, 0, 0), vec3_splat(1), 3);
    test_mesh_side(&mesh, vec3(0.9, 0.3, 0.2), vec3(1.4, 0.7, 0.8), 3);
    test_mesh_side(&mesh, vec3(0.9, 0.3, 0.2), vec3(1.4, 0.7, 0.8), 1);
    double uvs[2 * 32];
    for (size_t i = 0; i < 32; i++) {
        mesh.vertices.items[i].y += 1e-4 * test_sine((double)i / 7);
        uvs[2 * i] = (double)i / 32;
        uvs[2 * i + 1] = mesh.vertices.items[i].z;
    }
    kerf_mesh_def def = test_mesh_def(&mesh);
    def.uvs = uvs;
    kerf_shape *shape = NULL;
    kerf_shape_mesh(&def, &shape, NULL);
    test_mesh_free(&mesh);
    return shape;
}

#endif
