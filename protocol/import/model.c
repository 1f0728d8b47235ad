/* What the formats share as they write a model for Assimp. */
#include "import/model.h"

#include "kerf/shape.h"
#include "math/bounds.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

kerf_status kerf_model_count(kerf_model *model, size_t triangles, size_t vertices, kerf_error *error) {
    model->triangle_count += triangles;
    model->vertex_count += vertices;
    if (model->triangle_count > KERF_MAX_TRIANGLES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "has more than %d triangles", KERF_MAX_TRIANGLES);
    if (model->vertex_count > KERF_MAX_VERTICES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "has more than %d vertices", KERF_MAX_VERTICES);
    return KERF_OK;
}

void kerf_model_print(kerf_bytes *document, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof text);
    kerf_write_bytes(document, text, (size_t)length);
}

/* A model that lies near its origin keeps it, so that its round coordinates stay round. */
static double origin_along(double center, double half) { return fabs(center) > 2 * half ? center : 0; }

kerf_affine kerf_model_recentre(kerf_vec3 *points, size_t count) {
    if (count == 0) return affine_identity();
    kerf_bounds bounds = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) bounds = bounds_with(bounds, points[i]);
    kerf_vec3 center = bounds_center(bounds), half = bounds_half(bounds);
    kerf_vec3 origin =
        vec3(origin_along(center.x, half.x), origin_along(center.y, half.y), origin_along(center.z, half.z));

    int exponent = 0;
    frexp(real_max(3 * vec3_largest(half), 1 / KERF_MAX_MESH_COORDINATE), &exponent);
    double unit = ldexp(1, exponent - 60);
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 moved = vec3_scale(vec3_sub(points[i], origin), 1 / unit);
        points[i] = vec3(round(moved.x), round(moved.y), round(moved.z));
    }
    return (kerf_affine){mat3_diagonal(vec3_splat(unit)), origin};
}

void kerf_model_free(kerf_model *model) {
    for (size_t i = 0; i < model->buffers.count; i++) kerf_array_free(model->buffers.items[i]);
    kerf_array_free(model->buffers);
    kerf_array_free(model->document);
    kerf_array_free(model->placements);
    kerf_array_free(model->corner_uvs);
}
