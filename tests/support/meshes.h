/* Closed meshes for tests and benchmarks, the same on every platform. Give each back with test_mesh_free. */
#ifndef KERF_TESTS_MESHES_H
#define KERF_TESTS_MESHES_H

#include "base/array.h"
#include "base/hash.h"
#include "kerf/shape.h"

typedef struct test_mesh {
    KERF_ARRAY(kerf_vec3) vertices;
    KERF_ARRAY(uint32_t) corners;
} test_mesh;

static inline void test_mesh_free(test_mesh *mesh) {
    kerf_array_free(mesh->vertices);
    kerf_array_free(mesh->corners);
}

static inline kerf_mesh_def test_mesh_def(const test_mesh *mesh) {
    return (kerf_mesh_def){.vertices = mesh->vertices.items,
                           .vertex_count = mesh->vertices.count,
                           .triangles = mesh->corners.items,
                           .triangle_count = mesh->corners.count / 3};
}

/* Frees the mesh, and returns its solid; or NULL if it is refused. */
static inline kerf_shape *test_mesh_shape(test_mesh mesh) {
    kerf_mesh_def def = test_mesh_def(&mesh);
    kerf_shape *shape = NULL;
    kerf_shape_mesh(&def, &shape, NULL);
    test_mesh_free(&mesh);
    return shape;
}

static inline void test_mesh_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    kerf_array_push(mesh->corners, a);
    kerf_array_push(mesh->corners, b);
    kerf_array_push(mesh->corners, c);
}

static inline void test_mesh_quad(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    test_mesh_triangle(mesh, a, b, c);
    test_mesh_triangle(mesh, a, c, d);
}

/* Scales it about its origin, then turns and moves it. */
static inline test_mesh test_mesh_placed(test_mesh mesh, double scale, kerf_pose pose) {
    for (size_t i = 0; i < mesh.vertices.count; i++) {
        mesh.vertices.items[i] = pose_apply(pose, vec3_scale(mesh.vertices.items[i], scale));
    }
    return mesh;
}

static inline test_mesh test_mesh_inside_out(test_mesh mesh) {
    for (size_t i = 0; i + 2 < mesh.corners.count; i += 3) {
        uint32_t first = mesh.corners.items[i];
        mesh.corners.items[i] = mesh.corners.items[i + 1];
        mesh.corners.items[i + 1] = first;
    }
    return mesh;
}

/* Both as one mesh, which takes their place. */
static inline test_mesh test_mesh_joined(test_mesh mesh, test_mesh other) {
    uint32_t first = (uint32_t)mesh.vertices.count;
    for (size_t i = 0; i < other.vertices.count; i++) kerf_array_push(mesh.vertices, other.vertices.items[i]);
    for (size_t i = 0; i < other.corners.count; i++) kerf_array_push(mesh.corners, first + other.corners.items[i]);
    test_mesh_free(&other);
    return mesh;
}

/* One side of a box, with vertices of its own: 0 to 5 for -x, +x, -y, +y, -z and +z. */
static inline void test_mesh_side(test_mesh *mesh, kerf_vec3 low, kerf_vec3 high, size_t side) {
    static const uint8_t corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                          {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    uint32_t first = (uint32_t)mesh->vertices.count;
    for (size_t k = 0; k < 4; k++) {
        uint8_t c = corners[side][k];
        kerf_array_push(mesh->vertices, vec3(c & 1 ? high.x : low.x, c & 2 ? high.y : low.y, c & 4 ? high.z : low.z));
    }
    test_mesh_quad(mesh, first, first + 1, first + 2, first + 3);
}

static inline test_mesh test_mesh_box(kerf_vec3 low, kerf_vec3 high) {
    test_mesh mesh = {0};
    for (size_t side = 0; side < 6; side++) test_mesh_side(&mesh, low, high, side);
    return mesh;
}

/* A cube around the origin, with a sealed cubic cavity. Both are given by their sides. */
static inline test_mesh test_mesh_hollow_box(double outer, double inner) {
    test_mesh cavity = test_mesh_inside_out(test_mesh_box(vec3_splat(-inner / 2), vec3_splat(inner / 2)));
    return test_mesh_joined(test_mesh_box(vec3_splat(-outer / 2), vec3_splat(outer / 2)), cavity);
}

/* Unit cubes from the origin up: `solid` has one flag for each, x changing fastest and z slowest. */
static inline test_mesh test_mesh_voxels(const bool *solid, int nx, int ny, int nz) {
    test_mesh mesh = {0};
    const int sizes[3] = {nx, ny, nz}, strides[3] = {1, nx, nx * ny};
    for (int i = 0; i < nx * ny * nz; i++) {
        const int at[3] = {i % nx, i / nx % ny, i / (nx * ny)};
        kerf_vec3 low = vec3(at[0], at[1], at[2]);
        for (size_t side = 0; solid[i] && side < 6; side++) {
            int step = side % 2 ? 1 : -1, next = at[side / 2] + step;
            if (next >= 0 && next < sizes[side / 2] && solid[i + step * strides[side / 2]]) continue;
            test_mesh_side(&mesh, low, vec3_add(low, vec3_splat(1)), side);
        }
    }
    return mesh;
}

/* Unit cubes with z from 0 to 1, from a picture such as "#.#/###", in which # is solid and the last row is y = 0. */
static inline test_mesh test_mesh_extruded(const char *picture) {
    int width = (int)strcspn(picture, "/"), height = ((int)strlen(picture) + 1) / (width + 1);
    KERF_ARRAY(bool) solid = {0};
    for (int i = 0; i < width * height; i++) {
        kerf_array_push(solid, picture[(height - 1 - i / width) * (width + 1) + i % width] == '#');
    }
    test_mesh mesh = solid.items ? test_mesh_voxels(solid.items, width, height, 1) : (test_mesh){0};
    kerf_array_free(solid);
    return mesh;
}

/* The sine of a number of whole turns, from its series: the C library's differs between platforms. */
static inline double test_sine(double turns) {
    double x = 2 * KERF_PI * (turns - floor(turns + 0.5)), term = x, sum = x;
    for (int n = 2; n < 30; n += 2) {
        term *= -x * x / (n * (n + 1));
        sum += term;
    }
    return sum;
}

static inline double test_cosine(double turns) { return test_sine(turns + 0.25); }

/* Around the y axis, with 2 × rings × sides triangles. */
static inline test_mesh test_mesh_torus(double radius, double tube_radius, uint32_t rings, uint32_t sides) {
    test_mesh mesh = {0};
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t side = 0; side < sides; side++) {
            double around = (double)ring / rings, out = radius + tube_radius * test_cosine((double)side / sides);
            double y = tube_radius * test_sine((double)side / sides);
            kerf_array_push(mesh.vertices, vec3(out * test_sine(around), y, out * test_cosine(around)));
            uint32_t here = ring * sides, next = (ring + 1) % rings * sides, up = (side + 1) % sides;
            test_mesh_quad(&mesh, here + side, next + side, next + up, here + up);
        }
    }
    return mesh;
}

/* A ball around the origin whose radius swells and dips by up to `lumpiness` of itself, in a pattern that the seed
 * picks. It has 4 × rings² triangles. */
static inline test_mesh test_mesh_lumpy_ball(double radius, double lumpiness, uint32_t rings, uint64_t seed) {
    test_mesh mesh = {0};
    uint32_t around = 2 * rings, poles = rings * around;
    double phase = (double)(kerf_hash_u64(0, seed) >> 11) * 0x1p-53;
    for (uint32_t i = 0; i < poles + 2; i++) {
        uint32_t ring = i / around;
        double down = i < poles ? (ring + 1.0) / (2 * rings + 2) : (i - poles) / 2.0, turn = (double)i / around;
        kerf_vec3 p = vec3(test_sine(down) * test_cosine(turn), test_cosine(down), test_sine(down) * test_sine(turn));
        double lump =
            test_sine(0.8 * p.x + phase) * test_sine(0.7 * p.y + 3 * phase) * test_sine(0.9 * p.z + 7 * phase);
        kerf_array_push(mesh.vertices, vec3_scale(p, radius * (1 + lumpiness * lump)));
    }
    for (uint32_t i = 0; i < around; i++) {
        uint32_t next = (i + 1) % around, last = poles - around;
        test_mesh_triangle(&mesh, poles, next, i);
        for (uint32_t row = 0; row < last; row += around) {
            test_mesh_quad(&mesh, row + i, row + next, row + around + next, row + around + i);
        }
        test_mesh_triangle(&mesh, poles + 1, last + i, last + next);
    }
    return mesh;
}

#endif
