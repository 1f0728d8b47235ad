#include "geometry/clearance.h"

#include "geometry/bvh.h"
#include "geometry/edges.h"

/* At a sharp tip, moving every face by 1 would take the vertex much further. */
#define LONGEST_WAY 4.0

enum { FACES_SAME_WAY = 1, FACES_OTHER_WAY = 2, PASSES = 4, PAIRS_PER_TRIANGLE = 256 };

/* Zero for a needle, whose normal is only rounding. */
static kerf_vec3 sure_normal(kerf_triangle t) {
    kerf_vec3 normal = triangle_normal(t);
    double longest = bounds_longest(triangle_bounds(t));
    return vec3_length(normal) > 1e-9 * longest * longest ? vec3_normalize(normal) : VEC3_ZERO;
}

static bool lies_in(kerf_triangle t, kerf_vec3 point, kerf_vec3 normal, double slack) {
    return fabs(vec3_dot(normal, vec3_sub(t.a, point))) <= slack &&
           fabs(vec3_dot(normal, vec3_sub(t.b, point))) <= slack &&
           fabs(vec3_dot(normal, vec3_sub(t.c, point))) <= slack;
}

void kerf_number_flat_faces(kerf_mesh *tool, kerf_arena *arena) {
    kerf_edges edges = kerf_mesh_edges(tool, arena);
    uint32_t *waiting = KERF_ARENA_NEW(arena, uint32_t, tool->triangle_count);
    kerf_bounds bounds = kerf_points_bounds(tool->vertices, tool->vertex_count);
    double slack = 1e-12 * bounds_longest(bounds) + 1e-15 * vec3_largest(vec3_abs(bounds.low));
    tool->faces = KERF_ARENA_NEW(arena, uint32_t, tool->triangle_count);
    for (size_t i = 0; i < tool->triangle_count; i++) tool->faces[i] = KERF_NONE;
    tool->cut_count = 0;
    for (uint32_t seed = 0; seed < tool->triangle_count; seed++) {
        if (tool->faces[seed] != KERF_NONE) continue;
        kerf_triangle first = mesh_triangle(tool, seed);
        kerf_vec3 normal = sure_normal(first);
        size_t count = 0;
        tool->faces[waiting[count++] = seed] = tool->cut_count;
        while (count) {
            uint32_t triangle = waiting[--count];
            for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
                uint32_t other = opposite_corner(&edges, corner);
                if (other == KERF_NONE || tool->faces[other / 3] != KERF_NONE) continue;
                kerf_triangle t = mesh_triangle(tool, other / 3);
                if (vec3_dot(triangle_normal(t), normal) > 0 && lies_in(t, first.a, normal, slack))
                    tool->faces[waiting[count++] = other / 3] = tool->cut_count;
            }
        }
        tool->cut_count++;
    }
}

/* Whether an edge of `a` has all of `b` on its outer side, or on it. They lie in one plane, and `normal` is a's. */
static bool edge_parts(kerf_triangle a, kerf_vec3 normal, kerf_triangle b, double hair) {
    const kerf_vec3 corners[4] = {a.a, a.b, a.c, a.a};
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 inwards = vec3_normalize(vec3_cross(normal, vec3_sub(corners[k + 1], corners[k])));
        if (vec3_dot(inwards, vec3_sub(b.a, corners[k])) <= hair &&
            vec3_dot(inwards, vec3_sub(b.b, corners[k])) <= hair &&
            vec3_dot(inwards, vec3_sub(b.c, corners[k])) <= hair)
            return true;
    }
    return false;
}

static uint8_t shared_area(kerf_triangle own, kerf_triangle tools, kerf_vec3 normal, double hair) {
    if (vec3_is_zero(normal) || !lies_in(own, tools.a, normal, 1.5 * hair)) return 0;
    bool same_way = vec3_dot(triangle_normal(own), normal) > 0;
    if (edge_parts(tools, normal, own, hair) || edge_parts(own, vec3_scale(normal, same_way ? 1 : -1), tools, hair))
        return 0;
    return same_way ? FACES_SAME_WAY : FACES_OTHER_WAY;
}

/* For each of the tool's faces, the ways in which triangles of the mesh lie in it. */
static uint8_t *find_contacts(const kerf_mesh *mesh, const kerf_mesh *tool, const kerf_vec3 *normals, double hair,
                              kerf_arena *arena) {
    uint8_t *contacts = KERF_ARENA_ZEROED(arena, uint8_t, tool->cut_count);
    kerf_bounds *bounds = KERF_ARENA_NEW(arena, kerf_bounds, tool->triangle_count), all = BOUNDS_EMPTY;
    for (size_t i = 0; i < tool->triangle_count; i++) {
        bounds[i] = bounds_grown(triangle_bounds(mesh_triangle(tool, i)), 2 * hair);
        all = bounds_union(all, bounds[i]);
    }
    kerf_bvh tree = kerf_bvh_build(bounds, tool->triangle_count, arena);
    kerf_indices near = {0};
    int64_t work_left = PAIRS_PER_TRIANGLE * ((int64_t)mesh->triangle_count + tool->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count && work_left > 0; i++) {
        kerf_triangle t = mesh_triangle(mesh, i);
        if (!bounds_overlap(triangle_bounds(t), all)) continue;
        near.count = 0;
        kerf_bvh_query(&tree, triangle_bounds(t), &near);
        work_left -= (int64_t)near.count;
        for (size_t k = 0; k < near.count; k++) {
            uint32_t other = near.items[k];
            contacts[tool->faces[other]] |= shared_area(t, mesh_triangle(tool, other), normals[other], hair);
        }
    }
    kerf_array_free(near);
    kerf_bvh_free(&tree);
    return contacts;
}

/* A face goes the way that leaves nothing thin. Where either way does, it goes the one that spares the mesh's own
 * triangles. */
static double way_of_face(kerf_csg_op op, uint8_t contacts) {
    if (op == KERF_CSG_SUBTRACT) return contacts == FACES_OTHER_WAY ? -1 : 1;
    return (contacts == FACES_SAME_WAY) == (op == KERF_CSG_INTERSECT) ? 1 : -1;
}

kerf_vec3 *kerf_clear_ways(const kerf_mesh *mesh, const kerf_mesh *tool, kerf_csg_op op, double hair,
                           kerf_arena *arena) {
    kerf_vec3 *normals = KERF_ARENA_NEW(arena, kerf_vec3, tool->triangle_count);
    for (size_t i = 0; i < tool->triangle_count; i++) normals[i] = sure_normal(mesh_triangle(tool, i));
    const uint8_t *contacts = find_contacts(mesh, tool, normals, hair, arena);
    kerf_vec3 *ways = KERF_ARENA_ZEROED(arena, kerf_vec3, tool->vertex_count);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < 3 * (size_t)tool->triangle_count; i++) {
            kerf_vec3 *way = &ways[tool->triangles[i]];
            kerf_vec3 normal = vec3_scale(normals[i / 3], way_of_face(op, contacts[tool->faces[i / 3]]));
            *way = vec3_add_scaled(*way, normal, real_max(1 - vec3_dot(*way, normal), 0));
        }
    }
    for (size_t i = 0; i < tool->vertex_count; i++)
        ways[i] = vec3_scale(ways[i], LONGEST_WAY / real_max(vec3_length(ways[i]), LONGEST_WAY));
    return ways;
}
