#include "geometry/normals.h"

#include "base/disjoint_sets.h"
#include "geometry/weld.h"
#include "math/angles.h"

double kerf_edge_cosine(const kerf_mesh *mesh, const kerf_edge *edge) {
    kerf_vec3 one = vec3_normalize(triangle_normal(mesh_triangle(mesh, edge->corners[0] / 3)));
    return vec3_dot(one, vec3_normalize(triangle_normal(mesh_triangle(mesh, edge->corners[1] / 3))));
}

/* Joins the corners that meet at the two ends of each gentle edge. */
static void join_corners(const kerf_mesh *mesh, double least_cosine, uint32_t *sets, kerf_arena *arena) {
    uint32_t count = 3 * mesh->triangle_count;
    const uint32_t *matches = kerf_match_equal(mesh, arena);
    kerf_mesh welded = *mesh;
    welded.triangles = KERF_ARENA_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) welded.triangles[i] = matches[mesh->triangles[i]];
    kerf_edges edges = kerf_mesh_edges(&welded, arena);
    for (const kerf_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        if (edge->uses != 2 || edge->surplus || kerf_edge_cosine(mesh, edge) < least_cosine) continue;
        uint32_t a = edge->corners[0], b = edge->corners[1];
        kerf_sets_join(sets, a, next_corner(b));
        kerf_sets_join(sets, b, next_corner(a));
    }
}

kerf_vec3 kerf_corner_normal(const kerf_mesh *mesh, uint32_t corner) {
    kerf_vec3 at = mesh->vertices[mesh->triangles[corner]];
    kerf_vec3 out = vec3_sub(mesh->vertices[mesh->triangles[next_corner(corner)]], at);
    kerf_vec3 back = vec3_sub(mesh->vertices[mesh->triangles[next_corner(next_corner(corner))]], at);
    kerf_vec3 normal = vec3_cross(out, back);
    return vec3_scale(vec3_normalize(normal), kerf_atan2(vec3_length(normal), vec3_dot(out, back)));
}

kerf_normals kerf_mesh_normals(const kerf_mesh *mesh, double least_cosine, kerf_arena *arena) {
    uint32_t count = 3 * mesh->triangle_count;
    kerf_normals normals = {kerf_sets_make(arena, count), KERF_ARENA_ZEROED(arena, kerf_vec3, count)};
    join_corners(mesh, least_cosine, normals.of_corner, arena);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = normals.of_corner[i] = kerf_sets_root(normals.of_corner, i);
        normals.items[root] = vec3_add(normals.items[root], kerf_corner_normal(mesh, i));
    }
    for (size_t i = 0; i < count; i++) {
        normals.items[i] = vec3_normalize(normals.items[i]);
        if (vec3_length_squared(normals.items[i]) < 0.5) normals.items[i] = vec3(0, 1, 0); /* of no area */
    }
    return normals;
}
