/* A fan where that fills the face, as most tools would make it; else the filling that the caps of cuts get. */
#include "import/polygon.h"

#include "geometry/outline.h"

#include <string.h>

/* Twice the area of the fan's triangle that ends at corner `last`, along its normal. */
static kerf_vec3 fan_area(const kerf_vec3 *vertices, const uint32_t *corners, size_t last) {
    kerf_vec3 first = vertices[corners[0]];
    return vec3_cross(vec3_sub(vertices[corners[last - 1]], first), vec3_sub(vertices[corners[last]], first));
}

void kerf_polygon_triangulate(kerf_vec3 *vertices, const uint32_t *corners, uint32_t count, kerf_arena *scratch,
                              uint32_t *triangles) {
    kerf_vec3 normal = vec3_splat(0);
    for (size_t i = 2; i < count; i++) normal = vec3_add(normal, fan_area(vertices, corners, i));
    bool fan_fills = true;
    for (size_t i = 2; i < count; i++) {
        fan_fills &= vec3_dot(fan_area(vertices, corners, i), normal) > 0;
        memcpy(triangles + 3 * (i - 2), (uint32_t[]){corners[0], corners[i - 1], corners[i]}, 3 * sizeof *triangles);
    }
    if (fan_fills || vec3_length(normal) == 0) return;

    kerf_link *links = KERF_ARENA_NEW(scratch, kerf_link, count);
    for (size_t i = 0; i < count; i++) links[i] = (kerf_link){corners[i], corners[(i + 1) % count]};
    kerf_mesh filled = kerf_fill_outline(vertices, links, count, vec3_normalize(normal), scratch).mesh;
    if (filled.triangle_count == count - 2)
        memcpy(triangles, filled.triangles, 3 * (size_t)(count - 2) * sizeof *triangles);
}
