#include "geometry/weld.h"

#include "geometry/edges.h"
#include "geometry/key_map.h"

static bool have_equal_uvs(const double *uvs, size_t a, size_t b) {
    return !uvs || (uvs[2 * a] == uvs[2 * b] && uvs[2 * a + 1] == uvs[2 * b + 1]);
}

uint32_t *kerf_match_mapped(const kerf_vec3 *vertices, const double *uvs, size_t count, kerf_arena *arena) {
    uint32_t *matches = KERF_ARENA_NEW(arena, uint32_t, count);
    kerf_arena scratch = {0};
    kerf_key_map firsts = key_map_make(count, &scratch);
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 vertex = vec3_add(vertices[i], VEC3_ZERO); /* the sum turns -0 into 0 */
        uint64_t key = kerf_hash_vec3(0, vertex);
        if (uvs) key = kerf_hash_f64(kerf_hash_f64(key, uvs[2 * i] + 0), uvs[2 * i + 1] + 0);
        uint32_t *first = key_map_at(&firsts, key);
        while (*first != KERF_NONE &&
               !(vec3_is_zero(vec3_sub(vertices[*first], vertex)) && have_equal_uvs(uvs, *first, i))) {
            first = key_map_at(&firsts, ++key);
        }
        if (*first == KERF_NONE) *first = (uint32_t)i;
        matches[i] = *first;
    }
    kerf_arena_free(&scratch);
    return matches;
}

uint32_t *kerf_match_equal(const kerf_mesh *mesh, kerf_arena *arena) {
    return kerf_match_mapped(mesh->vertices, NULL, mesh->vertex_count, arena);
}

void kerf_rename_corners(kerf_mesh *mesh, const uint32_t *matches) {
    size_t count = mesh->triangle_count;
    mesh->triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * i;
        uint32_t a = matches[corners[0]], b = matches[corners[1]], c = matches[corners[2]];
        if (a != b && b != c && c != a) mesh_add_triangle(mesh, a, b, c, mesh->faces[i]);
    }
}

kerf_mesh kerf_weld_equal(kerf_mesh mesh, kerf_arena *arena) {
    const uint32_t *matches = kerf_match_equal(&mesh, arena);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        if (matches[i] == i) continue;
        kerf_rename_corners(&mesh, matches);
        return *kerf_mesh_separate(&mesh, NULL, 1, arena);
    }
    return mesh;
}

/* Marks the vertices on open edges, and counts them. */
static size_t mark_open(const kerf_mesh *mesh, bool *open) {
    kerf_arena scratch = {0};
    kerf_edges edges = kerf_mesh_edges(mesh, &scratch);
    size_t count = 0;
    for (size_t e = 0; e < edges.count; e++) {
        const kerf_edge *edge = &edges.items[e];
        if (edge->uses % 2 == 0) continue;
        const uint32_t ends[2] = {mesh->triangles[edge->corners[0]], mesh->triangles[next_corner(edge->corners[0])]};
        for (size_t k = 0; k < 2; k++) {
            count += !open[ends[k]];
            open[ends[k]] = true;
        }
    }
    kerf_arena_free(&scratch);
    return count;
}

/* The vertices that others are welded to, in cubes twice as wide as the tolerance. */
typedef struct weld_grid {
    const kerf_vec3 *vertices;
    kerf_vec3 origin;
    double tolerance;
    kerf_key_map heads;
    uint32_t *next;
} weld_grid;

static uint32_t *grid_head(weld_grid *grid, kerf_vec3 offset) {
    kerf_vec3 scaled = vec3_scale(offset, 0.5 / grid->tolerance);
    kerf_vec3 cube = vec3_add(vec3(floor(scaled.x), floor(scaled.y), floor(scaled.z)), VEC3_ZERO);
    return key_map_at(&grid->heads, kerf_hash_vec3(0, cube));
}

/* An earlier vertex within the tolerance; or else this one, which is added. */
static uint32_t grid_match(weld_grid *grid, uint32_t vertex) {
    kerf_vec3 point = grid->vertices[vertex], offset = vec3_sub(point, grid->origin);
    for (size_t corner = 0; corner < 8; corner++) {
        kerf_vec3 step = vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        uint32_t other = *grid_head(grid, vec3_add_scaled(offset, step, grid->tolerance));
        for (; other != KERF_NONE; other = grid->next[other]) {
            if (vec3_distance(point, grid->vertices[other]) <= grid->tolerance) return other;
        }
    }
    uint32_t *head = grid_head(grid, offset);
    grid->next[vertex] = *head;
    *head = vertex;
    return vertex;
}

static size_t weld_open_edges(kerf_mesh *mesh, double tolerance, uint32_t *matches, kerf_arena *scratch) {
    bool *open = KERF_ARENA_ZEROED(scratch, bool, mesh->vertex_count);
    size_t open_count = mark_open(mesh, open), welded = 0;
    if (!open_count) return 0;
    weld_grid grid = {mesh->vertices, mesh->vertices[mesh->triangles[0]], tolerance, key_map_make(open_count, scratch),
                      NULL};
    grid.next = KERF_ARENA_NEW(scratch, uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        matches[i] = open[i] ? grid_match(&grid, i) : i;
        welded += matches[i] != i;
    }
    kerf_rename_corners(mesh, matches);
    return welded;
}

kerf_mesh kerf_weld(const kerf_mesh_def *def, double tolerance, kerf_repairs *repairs, kerf_arena *arena) {
    kerf_arena scratch = {0};
    kerf_mesh mesh = kerf_mesh_reserve(0, def->triangle_count, &scratch);
    mesh.vertices = (kerf_vec3 *)def->vertices;
    mesh.vertex_count = (uint32_t)def->vertex_count;
    for (uint32_t i = 0; i < def->triangle_count; i++) {
        const uint32_t *corners = def->triangles + 3 * (size_t)i;
        mesh_add_triangle(&mesh, corners[0], corners[1], corners[2], i);
    }
    uint32_t *matches = kerf_match_equal(&mesh, &scratch);
    kerf_rename_corners(&mesh, matches);
    repairs->welded_vertices += weld_open_edges(&mesh, tolerance, matches, &scratch);
    repairs->dropped_triangles += def->triangle_count - mesh.triangle_count;
    kerf_mesh welded = *kerf_mesh_separate(&mesh, NULL, 1, arena);
    kerf_arena_free(&scratch);
    return welded;
}
