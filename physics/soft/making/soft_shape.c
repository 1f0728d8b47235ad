#include "soft/making/soft_shape.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh.h"

kerf_soft_shape *kerf_soft_shape_start(kerf_soft_form form, const kerf_vec3 *points, size_t count) {
    kerf_soft_shape *shape = KERF_NEW(kerf_soft_shape, 1);
    atomic_init(&shape->references, 1);
    shape->volume_ratio = 1;
    shape->body.form = form;
    shape->body.origin = bounds_center(kerf_points_bounds(points, count));
    kerf_array_resize(shape->body.particles, count);
    for (size_t i = 0; i < count; i++) {
        vec3f offset = vec3_narrow(vec3_sub(points[i], shape->body.origin));
        shape->body.particles.items[i] = (kerf_particle){.position = offset, .rest = offset};
    }
    return shape;
}

double kerf_soft_shape_volume_ratio(const kerf_soft_shape *shape) { return shape->volume_ratio; }

kerf_soft_shape *kerf_soft_shape_retain(const kerf_soft_shape *shape) {
    kerf_soft_shape *shared = (kerf_soft_shape *)shape;
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void kerf_soft_shape_release(kerf_soft_shape *shape) {
    if (!shape || atomic_fetch_sub(&shape->references, 1) > 1) return;
    kerf_soft_free_arrays(&shape->body);
    kerf_array_free(shape->uvs);
    free(shape);
}

kerf_status kerf_soft_check_points(const kerf_vec3 *points, size_t count, const char *place, kerf_error *error) {
    if (!points || count < 2) return kerf_fail(error, KERF_INVALID, place, "must hold at least 2");
    if (count > KERF_MAX_PARTICLES)
        return kerf_fail(error, KERF_TOO_LARGE, place, "holds %zu, past the limit of %d", count, KERF_MAX_PARTICLES);
    for (size_t i = 0; i < count; i++) {
        if (kerf_check_vector(points[i], KERF_MAX_COORDINATE, "", error) == KERF_OK) continue;
        kerf_error_within(error, "%s[%zu]", place, i);
        return KERF_INVALID;
    }
    double size = bounds_longest(kerf_points_bounds(points, count));
    if (size >= KERF_MIN_SIZE && size <= KERF_MAX_SOFT_SIZE) return KERF_OK;
    return kerf_fail(error, size < 1 ? KERF_INVALID : KERF_TOO_LARGE, place, "must be from %g to %g m across, not %g",
                     KERF_MIN_SIZE, KERF_MAX_SOFT_SIZE, size);
}

static kerf_status check_triangle(const uint32_t corners[3], size_t point_count, kerf_error *error) {
    for (size_t k = 0; k < 3; k++) {
        if (corners[k] >= point_count)
            return kerf_fail(error, KERF_INVALID, "", "names particle %u, but the particles are 0 to %zu", corners[k],
                             point_count - 1);
        if (corners[k] == corners[(k + 1) % 3])
            return kerf_fail(error, KERF_INVALID, "", "names particle %u twice", corners[k]);
    }
    return KERF_OK;
}

kerf_status kerf_soft_check_triangles(const uint32_t *triangles, size_t count, size_t point_count, kerf_error *error) {
    if (count && !triangles) return kerf_fail(error, KERF_INVALID, "triangles", "is missing");
    if (count > KERF_MAX_SOFT_ELEMENTS)
        return kerf_fail(error, KERF_TOO_LARGE, "triangles", "holds %zu, past the limit of %d", count,
                         KERF_MAX_SOFT_ELEMENTS);
    for (size_t i = 0; i < count; i++) {
        if (check_triangle(triangles + 3 * i, point_count, error) == KERF_OK) continue;
        kerf_error_within(error, "triangles[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}
