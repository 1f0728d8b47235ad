#include "geometry/cracks.h"

#include "base/memory.h"
#include "base/sort.h"
#include "geometry/bvh.h"
#include "geometry/edges.h"
#include "geometry/source.h"
#include "geometry/weld.h"

/* Parts of the model's size. The narrow gaps close first, so that a wide search can't take the wrong side for them. */
static const double widths[] = {KERF_SOLID_WELD, 2e-4, 4e-3};

/* T-junctions that are this exact, as floats leave them, close before any of those: slivers are then out of harm's way.
 */
#define EXACT_WIDTH 1e-6

/* A wider gap than the first closes only if it is under this part of the triangles beside it: else it is detail. */
#define GAP_SHARE 0.25

/* Searches are counted in vertices looked at. What they have not reached by then stays open, and is patched. */
enum { SEARCH_WORK = 1 << 22, SEARCH_WORK_PER_VERTEX = 256 };

/* The open edges of a mesh, and the vertices on them. */
typedef struct rim {
    kerf_mesh *mesh;
    uint32_t *corners, *vertices;
    uint32_t corner_count, vertex_count;
    double *reaches; /* for each of the mesh's vertices: how wide a gap it may cross */
    double least_width, greatest_width;
    kerf_bvh tree; /* of `vertices` */
    kerf_indices near;
    int64_t work_left;
    kerf_arena scratch;
} rim;

static void find_open_edges(rim *r) {
    const kerf_mesh *mesh = r->mesh;
    kerf_edges edges = kerf_mesh_edges(mesh, &r->scratch);
    bool *listed = KERF_ARENA_ZEROED(&r->scratch, bool, mesh->vertex_count);
    r->corners = KERF_ARENA_NEW(&r->scratch, uint32_t, edges.count);
    r->vertices = KERF_ARENA_NEW(&r->scratch, uint32_t, mesh->vertex_count);
    r->corner_count = r->vertex_count = 0;
    for (const kerf_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        if (edge->uses != 1) continue;
        r->corners[r->corner_count++] = edge->corners[0];
        listed[mesh->triangles[edge->corners[0]]] = listed[mesh->triangles[next_corner(edge->corners[0])]] = true;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (listed[i]) r->vertices[r->vertex_count++] = i;
    }
}

static double gap_beside(const rim *r, double length) {
    return real_clamp(GAP_SHARE * length, r->least_width, r->greatest_width);
}

/* Returns whether there is one. */
static bool find_rim(rim *r) {
    const kerf_mesh *mesh = r->mesh;
    kerf_arena_reset(&r->scratch);
    kerf_bvh_free(&r->tree);
    r->tree = (kerf_bvh){0};
    find_open_edges(r);
    if (!r->corner_count) return false;
    r->reaches = KERF_ARENA_NEW(&r->scratch, double, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) r->reaches[i] = r->greatest_width;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t from = mesh->triangles[corner], to = mesh->triangles[next_corner(corner)];
        double gap = gap_beside(r, vec3_distance(mesh->vertices[from], mesh->vertices[to]));
        r->reaches[from] = real_min(r->reaches[from], gap);
        r->reaches[to] = real_min(r->reaches[to], gap);
    }
    kerf_bounds *bounds = KERF_ARENA_NEW(&r->scratch, kerf_bounds, r->vertex_count);
    for (size_t i = 0; i < r->vertex_count; i++) bounds[i] = bounds_around(mesh->vertices[r->vertices[i]], VEC3_ZERO);
    r->tree = kerf_bvh_build(bounds, r->vertex_count, &r->scratch);
    r->work_left = SEARCH_WORK + SEARCH_WORK_PER_VERTEX * (int64_t)r->vertex_count;
    return true;
}

/* Leaves the rim's vertices that may lie within the bounds in `near`, as the mesh numbers them. */
static void search(rim *r, kerf_bounds bounds) {
    r->near.count = 0;
    if (r->work_left > 0) kerf_bvh_query(&r->tree, bounds, &r->near);
    r->work_left -= (int64_t)r->near.count;
    for (size_t i = 0; i < r->near.count; i++) r->near.items[i] = r->vertices[r->near.items[i]];
}

/* Each vertex goes to the nearest earlier one that has stayed. Returns how many went. */
static size_t weld_rim(rim *r, double width) {
    const kerf_vec3 *points = r->mesh->vertices;
    uint32_t *matches = KERF_ARENA_NEW(&r->scratch, uint32_t, r->mesh->vertex_count);
    for (uint32_t i = 0; i < r->mesh->vertex_count; i++) matches[i] = i;
    size_t welded = 0;
    for (const uint32_t *vertex = r->vertices; vertex < r->vertices + r->vertex_count; vertex++) {
        double least = real_min(r->reaches[*vertex], width);
        search(r, bounds_around(points[*vertex], vec3_splat(least)));
        for (size_t i = 0; i < r->near.count; i++) {
            uint32_t other = r->near.items[i];
            double distance = vec3_distance(points[*vertex], points[other]);
            if (other >= *vertex || matches[other] != other || distance > real_min(least, r->reaches[other])) continue;
            least = distance;
            matches[*vertex] = other;
        }
        welded += matches[*vertex] != *vertex;
    }
    kerf_rename_corners(r->mesh, matches);
    return welded;
}

/* Where a vertex lies on another triangle's edge. */
typedef struct junction {
    uint32_t corner; /* that starts the edge, or KERF_NONE */
    double share, distance;
} junction;

static void find_junctions_on(rim *r, uint32_t corner, double width, junction *junctions) {
    const kerf_mesh *mesh = r->mesh;
    const uint32_t *own = mesh->triangles + (corner - corner % 3);
    kerf_vec3 from = mesh->vertices[mesh->triangles[corner]], to = mesh->vertices[mesh->triangles[next_corner(corner)]];
    kerf_vec3 along = vec3_sub(to, from);
    if (vec3_length_squared(along) == 0) return;
    double height = vec3_length(triangle_normal(mesh_triangle(mesh, corner / 3))) / vec3_length(along);
    double gap = real_min(gap_beside(r, height), width);
    search(r, bounds_grown(bounds_with((kerf_bounds){from, from}, to), gap));
    for (size_t i = 0; i < r->near.count; i++) {
        uint32_t vertex = r->near.items[i];
        if (vertex == own[0] || vertex == own[1] || vertex == own[2]) continue;
        kerf_vec3 offset = vec3_sub(mesh->vertices[vertex], from);
        double share = vec3_dot(offset, along) / vec3_length_squared(along);
        double distance = vec3_length(vec3_add_scaled(offset, along, -share));
        /* It may yet be welded to the end. */
        double to_end = real_min(vec3_length(offset), vec3_distance(mesh->vertices[vertex], to));
        if (width < r->greatest_width && to_end <= r->reaches[vertex] && distance > 1e-3 * to_end) continue;
        if (share > 0 && share < 1 && distance <= gap && distance < junctions[vertex].distance)
            junctions[vertex] = (junction){corner, share, distance};
    }
}

/* The vertices to put into one edge, in its direction. */
typedef struct span {
    const kerf_keyed *items;
    size_t count;
} span;

static void add_split(kerf_mesh *mesh, uint32_t face, const uint32_t c[3], const span spans[3]) {
    for (size_t k = 0; k < 3; k++) {
        if (!spans[k].count) continue;
        size_t half = spans[k].count / 2, next = (k + 1) % 3, last = (k + 2) % 3;
        uint32_t middle = spans[k].items[half].index;
        span before = {spans[k].items, half}, after = {spans[k].items + half + 1, spans[k].count - half - 1};
        add_split(mesh, face, (uint32_t[]){c[k], middle, c[last]}, (span[]){before, {0}, spans[last]});
        add_split(mesh, face, (uint32_t[]){middle, c[next], c[last]}, (span[]){after, spans[next], {0}});
        return;
    }
    mesh_add_triangle(mesh, c[0], c[1], c[2], face);
}

/* Puts each vertex into the nearest open edge that it lies on. Returns how many. */
static size_t split_rim(rim *r, double width, kerf_arena *arena) {
    kerf_mesh old = *r->mesh;
    junction *junctions = KERF_ARENA_NEW(&r->scratch, junction, old.vertex_count);
    for (size_t i = 0; i < old.vertex_count; i++) junctions[i] = (junction){KERF_NONE, 0, r->reaches[i]};
    for (size_t i = 0; i < r->corner_count; i++) find_junctions_on(r, r->corners[i], width, junctions);
    kerf_keyed *order = KERF_ARENA_NEW(&r->scratch, kerf_keyed, r->vertex_count);
    size_t count = 0, taken = 0;
    for (uint32_t i = 0; i < old.vertex_count; i++) {
        if (junctions[i].corner == KERF_NONE) continue;
        order[count++] = (kerf_keyed){pair_key(junctions[i].corner, (uint32_t)(junctions[i].share * UINT32_MAX)), i};
    }
    if (!count) return 0;
    kerf_sort(order, count, &r->scratch);
    *r->mesh = kerf_mesh_reserve(0, old.triangle_count + count, arena);
    r->mesh->vertices = old.vertices;
    r->mesh->vertex_count = old.vertex_count;
    for (size_t i = 0; i < old.triangle_count; i++) {
        span spans[3];
        for (size_t k = 0; k < 3; k++) {
            spans[k] = (span){order + taken, 0};
            for (; taken < count && order[taken].key >> 32 == 3 * i + k; taken++) spans[k].count++;
        }
        add_split(r->mesh, old.faces[i], old.triangles + 3 * i, spans);
    }
    return count;
}

/* The parts of a split triangle follow each other, and need not lie in one plane. Sheets' backs take the odd variants.
 */
static void number_variants(kerf_mesh *mesh) {
    for (size_t i = 1; i < mesh->triangle_count; i++) {
        if (mesh->faces[i] == face_source(mesh->faces[i - 1])) mesh->faces[i] = face_variant(mesh->faces[i - 1], 2);
    }
}

bool kerf_close_cracks(kerf_mesh *mesh, double size, kerf_repairs *repairs, kerf_arena *arena) {
    rim r = {.mesh = mesh, .least_width = widths[0] * size, .greatest_width = widths[KERF_COUNT_OF(widths) - 1] * size};
    size_t welded = 0, split = 0, count = mesh->triangle_count;
    bool open = find_rim(&r);
    if (open) split = split_rim(&r, EXACT_WIDTH * size, arena);
    if (split) open = find_rim(&r);
    for (size_t i = 0; i < KERF_COUNT_OF(widths) && open; i++) {
        size_t went = weld_rim(&r, widths[i] * size);
        welded += went;
        if (went) open = find_rim(&r);
    }
    if (open) split += split_rim(&r, r.greatest_width, arena);
    if (split) number_variants(mesh);
    repairs->welded_vertices += welded;
    repairs->closed_junctions += split;
    repairs->dropped_triangles += count + split - mesh->triangle_count;
    kerf_bvh_free(&r.tree);
    kerf_array_free(r.near);
    kerf_arena_free(&r.scratch);
    return welded || split;
}
