/* Imports a file, and measures what came of it. */
#ifndef KERF_TESTS_IMPORTED_H
#define KERF_TESTS_IMPORTED_H

#include "base/bytes.h"
#include "base/memory.h"
#include "import/mesh_import.h"
#include "math/bounds.h"
#include "support/random.h"
#include "support/scratch.h"

/* A corner of the unit cube, with a volume of 1/6. */
static const double tetrahedron_vertices[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint8_t tetrahedron_corners[12] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

typedef struct imported {
    size_t triangle_count;
    double volume, area;
    kerf_bounds bounds;
} imported;

static inline imported import_within(const char *path, const char *root) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    kerf_error error = {0};
    imported result = {0};
    if (kerf_mesh_import(path, root, &arena, &mesh, &error) != KERF_OK) fail_msg("%s: %s", path, error.message);
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        kerf_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            assert_true(mesh.triangles[3 * i + k] < mesh.vertex_count);
            corners[k] = mesh.vertices[mesh.triangles[3 * i + k]];
            result.bounds = i + k ? bounds_with(result.bounds, corners[k]) : (kerf_bounds){corners[0], corners[0]};
        }
        kerf_vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        result.area += vec3_length(normal) / 2;
        result.volume += vec3_dot(normal, vec3_sub(corners[0], mesh.vertices[0])) / 6;
    }
    result.triangle_count = mesh.triangle_count;
    kerf_arena_free(&arena);
    return result;
}

static inline imported import_file(const char *path) { return import_within(path, NULL); }

static inline void assert_tetrahedron(const char *path) {
    imported mesh = import_file(path);
    assert_int_equal(mesh.triangle_count, 4);
    assert_near(mesh.volume, 1.0 / 6, 1e-15);
}

static inline kerf_error try_import(const char *path, const char *root) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    kerf_error error = {0};
    kerf_status status = kerf_mesh_import(path, root, &arena, &mesh, &error);
    kerf_arena_free(&arena);
    assert_int_equal(status, error.status);
    assert_true(status == KERF_OK ? mesh.triangle_count > 0 : error.message[0] && !mesh.vertices);
    return error;
}

static inline void assert_refused(const char *path, const char *cause) {
    kerf_error error = try_import(path, NULL);
    assert_contains(error.message, cause);
}

/* Changes a few bytes at a time: each result must be a mesh or an error, as try_import checks. */
static inline void assert_damage_is_survived(const char *name, const void *bytes, size_t size) {
    static const char likely[] = "0123456789-.e \n";
    random_stream random = {.seed = size};
    for (int round = 0; round < 150; round++) {
        uint8_t *copy = kerf_duplicate(bytes, size, 1);
        for (int i = 0; i <= round % 3; i++) {
            uint8_t byte = (uint8_t)likely[random_below(&random, sizeof likely)];
            copy[random_below(&random, size)] = round % 2 ? byte : (uint8_t)random_bits(&random);
        }
        try_import(scratch_write_bytes(name, copy, size), NULL);
        free(copy);
    }
}

#endif
