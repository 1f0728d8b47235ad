#include "cutting/slot.h"

#include "cutting/carve.h"

/* A narrower slot's two walls would count as one surface. */
#define LEAST_WIDTH_IN_HAIRS 20

enum { MAX_CORNERS = 4 + KERF_MAX_LEAF_SIDES };

typedef struct polygon {
    kerf_vec3 corners[MAX_CORNERS];
    uint32_t count;
} polygon;

/* A square in the plane that takes in all of a shape, so that a tool is never much larger than what it works on. */
static polygon square_over(kerf_bounds bounds, kerf_plane plane) {
    double half = 1.25 * vec3_length(bounds_half(bounds));
    kerf_vec3 center = bounds_center(bounds),
              middle = vec3_add_scaled(center, plane.normal, -plane_distance(plane, center));
    kerf_vec3 u = vec3_scale(vec3_perpendicular(plane.normal), half), v = vec3_cross(plane.normal, u);
    polygon square = {.count = 4};
    for (size_t i = 0; i < 4; i++)
        square.corners[i] = vec3_add_scaled(vec3_add_scaled(middle, u, i == 1 || i == 2 ? 1 : -1), v, i < 2 ? -1 : 1);
    return square;
}

static polygon behind(const polygon *p, kerf_plane side, double hair) {
    polygon kept = {0};
    for (size_t i = 0; i < p->count; i++) {
        kerf_vec3 from = p->corners[i], to = p->corners[(i + 1) % p->count];
        double start = plane_distance(side, from), end = plane_distance(side, to);
        if (start <= hair && kept.count < MAX_CORNERS) kept.corners[kept.count++] = from;
        if (real_min(start, end) < -hair && real_max(start, end) > hair && kept.count < MAX_CORNERS)
            kept.corners[kept.count++] = vec3_lerp(from, to, start / (start - end));
    }
    return kept;
}

/* Between two heights over the polygon. */
static kerf_mesh prism(const polygon *p, kerf_vec3 normal, const double heights[2], kerf_arena *arena) {
    uint32_t n = p->count;
    if (n < 3) return (kerf_mesh){0};
    kerf_mesh mesh = kerf_mesh_reserve(2 * n, 4 * n, arena);
    for (size_t i = 0; i < 2 * n; i++)
        mesh.vertices[mesh.vertex_count++] = vec3_add_scaled(p->corners[i % n], normal, heights[i / n]);
    for (uint32_t i = 0; i < n; i++) {
        uint32_t next = (i + 1) % n;
        mesh_add_triangle(&mesh, i, next, n + next, 0);
        mesh_add_triangle(&mesh, i, n + next, n + i, 0);
        if (!i || !next) continue;
        mesh_add_triangle(&mesh, n, n + i, n + next, 0);
        mesh_add_triangle(&mesh, 0, next, i, 0);
    }
    return mesh;
}

static double coarsest_hair(const kerf_shape *shape) {
    double hair = 0;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++)
        for (size_t i = 0; i < part->solid_count; i++) hair = real_max(hair, part->solids[i]->precision.hair);
    return hair;
}

kerf_cut_result kerf_burn_slot(const kerf_shape *shape, const kerf_blade *blade, const kerf_material *material,
                               double power, kerf_arena *scratch) {
    double hair = coarsest_hair(shape), half = real_max(blade->width, LEAST_WIDTH_IN_HAIRS * hair) / 2;
    kerf_vec3 normal = blade->plane.normal;
    double top = plane_distance(blade->plane, kerf_shape_furthest(shape, normal));
    double bottom = plane_distance(blade->plane, kerf_shape_furthest(shape, vec3_negate(normal)));
    if (top <= hair - half || bottom >= half - hair) return (kerf_cut_result){.outcome = KERF_CUT_MISSED};
    double spare = bounds_longest(shape->bounds);
    const double heights[2] = {real_max(-half, bottom - spare), real_min(half, top + spare)};

    kerf_carving carving = {.op = KERF_CSG_SUBTRACT, .material = material, .power = power};
    kerf_swath swath = kerf_blade_swath(blade);
    bool failed = false;
    for (const kerf_leaf *leaf = swath.leaves; leaf < swath.leaves + swath.leaf_count; leaf++) {
        polygon outline = square_over(shape->bounds, blade->plane);
        for (size_t i = 0; i < leaf->side_count; i++) outline = behind(&outline, leaf->sides[i], hair);
        carving.tool =
            kerf_fuse_meshes(carving.tool, prism(&outline, normal, heights, scratch), hair, &failed, scratch);
    }
    if (failed || !carving.tool.triangle_count)
        return (kerf_cut_result){.outcome = failed ? KERF_CUT_TOO_LARGE : KERF_CUT_MISSED};
    kerf_cut_result result = kerf_carve(shape, &carving, scratch);
    for (size_t i = 0; i < result.piece_count; i++)
        result.pieces[i].in_front = plane_distance(blade->plane, result.pieces[i].origin) > 0;
    return result;
}
