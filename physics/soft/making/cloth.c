/* Cloth, from a grid or from any triangles. */
#include "base/error.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "soft/making/soft_shape.h"

static kerf_status check_uses(const kerf_cloth_def *def, kerf_error *error) {
    bool *used = KERF_NEW(bool, def->vertex_count);
    for (size_t i = 0; i < 3 * def->triangle_count; i++) used[def->triangles[i]] = true;
    size_t unused = 0;
    while (unused < def->vertex_count && used[unused]) unused++;
    free(used);
    if (unused == def->vertex_count) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "triangles", "leave out vertex %zu; each must be in one", unused);
}

KERF_IN_FLOAT_MODE static kerf_status make_cloth(const kerf_cloth_def *def, kerf_soft_shape **shape,
                                                 kerf_error *error) {
    KERF_TRY(kerf_soft_check_points(def->vertices, def->vertex_count, "vertices", error));
    KERF_TRY(kerf_soft_check_triangles(def->triangles, def->triangle_count, def->vertex_count, error));
    KERF_TRY(check_uses(def, error));
    for (size_t i = 0; def->uvs && i < 2 * def->vertex_count; i++)
        KERF_TRY(kerf_check_range(def->uvs[i], -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE, "uvs", error));

    kerf_soft_shape *made = kerf_soft_shape_start(KERF_FORM_CLOTH, def->vertices, def->vertex_count);
    kerf_soft_set_triangles(&made->body, def->triangles, def->triangle_count);
    for (size_t i = 0; def->uvs && i < def->vertex_count; i++)
        kerf_array_push(made->uvs, (kerf_uv){(float)def->uvs[2 * i], (float)def->uvs[2 * i + 1]});
    if (!(kerf_soft_measure(&made->body) > 0)) {
        kerf_soft_shape_release(made);
        return kerf_fail(error, KERF_INVALID, "triangles", "have no area");
    }
    kerf_soft_spread_mass(&made->body, 1);
    *shape = made;
    return KERF_OK;
}

kerf_status kerf_soft_shape_cloth(const kerf_cloth_def *def, kerf_soft_shape **shape, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make_cloth(def, shape, error));
}

/* The triangles face +y. Their diagonals alternate, so that the cloth folds alike to either side. */
static void weave(uint32_t count_x, uint32_t count_z, uint32_t *corner) {
    for (uint32_t j = 0; j + 1 < count_z; j++) {
        for (uint32_t i = 0; i + 1 < count_x; i++) {
            uint32_t first = j * count_x + i, ring[4] = {first, first + count_x, first + count_x + 1, first + 1};
            static const uint8_t halves[6] = {0, 1, 2, 2, 3, 0};
            for (size_t k = 0; k < 6; k++) *corner++ = ring[(halves[k] + (i + j) % 2) % 4];
        }
    }
}

KERF_IN_FLOAT_MODE static kerf_status make_grid(double size_x, double size_z, uint32_t count_x, uint32_t count_z,
                                                kerf_soft_shape **shape, kerf_error *error) {
    KERF_TRY(kerf_check_range(size_x, KERF_MIN_SIZE, KERF_MAX_SOFT_SIZE, "size[0]", error));
    KERF_TRY(kerf_check_range(size_z, KERF_MIN_SIZE, KERF_MAX_SOFT_SIZE, "size[1]", error));
    if (count_x < 2 || count_z < 2) return kerf_fail(error, KERF_INVALID, "resolution", "must be at least 2 by 2");
    if ((uint64_t)count_x * count_z > KERF_MAX_PARTICLES)
        return kerf_fail(error, KERF_TOO_LARGE, "resolution", "makes %.0f particles, past the limit of %d",
                         (double)count_x * count_z, KERF_MAX_PARTICLES);
    size_t count = (size_t)count_x * count_z, triangle_count = 2 * (size_t)(count_x - 1) * (count_z - 1);
    kerf_vec3 *vertices = KERF_NEW(kerf_vec3, count);
    double *uvs = KERF_NEW(double, 2 * count);
    uint32_t *triangles = KERF_NEW(uint32_t, 3 * triangle_count);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / count_x;
        double u = uvs[2 * i] = (double)(i % count_x) / (count_x - 1), v = uvs[2 * i + 1] = (double)row / (count_z - 1);
        vertices[i] = vec3((u - 0.5) * size_x, 0, (v - 0.5) * size_z);
    }
    weave(count_x, count_z, triangles);
    kerf_status status = make_cloth(&(kerf_cloth_def){vertices, count, triangles, triangle_count, uvs}, shape, error);
    free(vertices);
    free(uvs);
    free(triangles);
    return status;
}

kerf_status kerf_soft_shape_grid(double size_x, double size_z, uint32_t count_x, uint32_t count_z,
                                 kerf_soft_shape **shape, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make_grid(size_x, size_z, count_x, count_z, shape, error));
}
