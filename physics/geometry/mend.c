#include "geometry/mend.h"

#include "base/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/outline.h"

#include <string.h>

/* A surface whose holes have more than this part of its own area is a sheet. A half sphere's hole has 0.5. */
#define GREATEST_HOLE_SHARE 0.75
/* Holes that stray from one plane by less than this part of their size are filled together, so one may ring another. */
#define HOLE_FLATNESS 1e-3

typedef struct border {
    kerf_link *links; /* as the triangles that would close it must walk them */
    uint32_t count;
} border;

static border find_border(const kerf_mesh *mesh, kerf_arena *arena) {
    kerf_edges edges = kerf_mesh_edges(mesh, arena);
    size_t room = 0;
    for (size_t i = 0; i < edges.count; i++) room += (size_t)abs(edges.items[i].surplus);
    border b = {KERF_ARENA_NEW(arena, kerf_link, room), 0};
    for (size_t e = 0; e < edges.count; e++) {
        const kerf_edge *edge = &edges.items[e];
        uint32_t from = mesh->triangles[edge->corners[0]], to = mesh->triangles[next_corner(edge->corners[0])];
        kerf_link link = (from < to) == (edge->surplus > 0) ? (kerf_link){to, from} : (kerf_link){from, to};
        for (int i = 0; i < abs(edge->surplus); i++) b.links[b.count++] = link;
    }
    return b;
}

/* Sorts the links by hole. Returns where each hole's end, and leaves how many there are. */
static uint32_t *sort_into_holes(const kerf_mesh *mesh, border *b, uint32_t *hole_count, kerf_arena *arena) {
    uint32_t *sets = kerf_sets_make(arena, mesh->vertex_count);
    uint32_t *numbers = KERF_ARENA_ZEROED(arena, uint32_t, mesh->vertex_count); /* from 1 */
    uint32_t *ends = KERF_ARENA_ZEROED(arena, uint32_t, b->count + 1);
    for (size_t i = 0; i < b->count; i++) kerf_sets_join(sets, b->links[i].from, b->links[i].to);
    *hole_count = 0;
    for (size_t i = 0; i < b->count; i++) {
        uint32_t *number = &numbers[kerf_sets_root(sets, b->links[i].from)];
        if (!*number) *number = ++*hole_count;
        ends[*number]++;
    }
    for (size_t i = 0; i < *hole_count; i++) ends[i + 1] += ends[i];
    kerf_link *sorted = KERF_ARENA_NEW(arena, kerf_link, b->count);
    for (size_t i = 0; i < b->count; i++)
        sorted[ends[numbers[kerf_sets_root(sets, b->links[i].from)] - 1]++] = b->links[i];
    b->links = sorted;
    return ends;
}

static kerf_vec3 border_normal(const kerf_mesh *mesh, border b) {
    kerf_vec3 origin = mesh->vertices[b.links[0].from], sum = VEC3_ZERO;
    for (const kerf_link *link = b.links; link < b.links + b.count; link++) {
        sum = vec3_add(sum,
                       triangle_normal((kerf_triangle){origin, mesh->vertices[link->from], mesh->vertices[link->to]}));
    }
    return vec3_normalize(sum);
}

static bool is_flat(const kerf_mesh *mesh, border b) {
    kerf_vec3 origin = mesh->vertices[b.links[0].from], normal = border_normal(mesh, b);
    double size = 0, height = 0;
    for (const kerf_link *link = b.links; link < b.links + b.count; link++) {
        kerf_vec3 offset = vec3_sub(mesh->vertices[link->from], origin);
        size = real_max(size, vec3_length(offset));
        height = real_max(height, fabs(vec3_dot(offset, normal)));
    }
    return !vec3_is_zero(normal) && height <= HOLE_FLATNESS * size;
}

/* Each patch is a face of its own, since a hole need not be flat. */
static void add_patch(kerf_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh_add_triangle(mesh, a, b, c, KERF_FIRST_PATCH + mesh->triangle_count);
}

static kerf_mesh patched(const kerf_mesh *shell, border b, uint32_t *hole_count, kerf_arena *arena) {
    kerf_mesh mesh = kerf_mesh_reserve(shell->vertex_count, shell->triangle_count + 2 * (size_t)b.count, arena);
    kerf_mesh_append(&mesh, shell);
    const uint32_t *ends = sort_into_holes(shell, &b, hole_count, arena);
    bool together = is_flat(shell, b);
    for (uint32_t hole = 0, start = 0; start < b.count; hole++) {
        border part = {b.links + start, (together ? b.count : ends[hole]) - start};
        kerf_mesh fill =
            kerf_fill_outline(mesh.vertices, part.links, part.count, border_normal(shell, part), arena).mesh;
        for (const uint32_t *c = fill.triangles; c < fill.triangles + 3 * (size_t)fill.triangle_count; c += 3) {
            add_patch(&mesh, c[0], c[1], c[2]);
        }
        start += part.count;
    }
    return mesh;
}

/* The sheet moves half the thickness forwards, and a copy as far backwards; a band joins their borders. */
static kerf_mesh thickened(const kerf_mesh *sheet, border b, double thickness, kerf_arena *arena) {
    uint32_t count = sheet->vertex_count;
    kerf_mesh mesh = kerf_mesh_reserve(2 * (size_t)count, 2 * ((size_t)sheet->triangle_count + b.count), arena);
    kerf_mesh_append(&mesh, sheet);
    kerf_vec3 *normals = KERF_ARENA_ZEROED(arena, kerf_vec3, count);
    for (size_t i = 0; i < sheet->triangle_count; i++) {
        const uint32_t *c = sheet->triangles + 3 * i;
        kerf_vec3 normal = triangle_normal(mesh_triangle(sheet, i));
        for (size_t k = 0; k < 3; k++) normals[c[k]] = vec3_add(normals[c[k]], normal);
        add_patch(&mesh, count + c[0], count + c[2], count + c[1]);
    }
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 step = vec3_scale(vec3_normalize(normals[i]), thickness / 2);
        mesh.vertices[i] = vec3_add(sheet->vertices[i], step);
        mesh.vertices[mesh.vertex_count++] = vec3_sub(sheet->vertices[i], step);
    }
    for (const kerf_link *link = b.links; link < b.links + b.count; link++) {
        add_patch(&mesh, link->from, link->to, count + link->to);
        add_patch(&mesh, link->from, count + link->to, count + link->from);
    }
    return mesh;
}

/* One side of a sheet that was modelled with two. */
static kerf_mesh one_side(const kerf_mesh *shell, kerf_arena *arena) {
    kerf_vec3 largest = VEC3_ZERO;
    for (size_t i = 0; i < shell->triangle_count; i++) {
        kerf_vec3 normal = triangle_normal(mesh_triangle(shell, i));
        if (vec3_length_squared(normal) > vec3_length_squared(largest)) largest = normal;
    }
    /* Off true, so that a fold at a right angle still has a side that faces it. */
    kerf_vec3 facing = vec3_add(vec3_normalize(largest), vec3(0.011, 0.017, 0.023));
    uint32_t *groups = KERF_ARENA_NEW(arena, uint32_t, shell->triangle_count);
    for (size_t i = 0; i < shell->triangle_count; i++) {
        groups[i] = vec3_dot(triangle_normal(mesh_triangle(shell, i)), facing) > 0 ? 0 : KERF_NONE;
    }
    return *kerf_mesh_separate(shell, groups, 1, arena);
}

bool kerf_mend_shell(kerf_mesh *shell, kerf_mending how, kerf_repairs *repairs, kerf_arena *arena) {
    double hair = how.hair, thickness = how.thickness, area = kerf_mesh_area(shell);
    if (area <= hair * (hair + bounds_longest(kerf_points_bounds(shell->vertices, shell->vertex_count)))) return false;
    border b = find_border(shell, arena);
    if (!b.count) {
        if (fabs(kerf_mesh_volume(shell)) > hair * area) return true;
        *shell = one_side(shell, arena);
        b = find_border(shell, arena);
        if (!b.count) return false;
    }
    uint32_t hole_count;
    kerf_mesh solid = patched(shell, b, &hole_count, arena);
    if (!how.only_sheets && kerf_mesh_area(&solid) <= (1 + GREATEST_HOLE_SHARE) * area &&
        fabs(kerf_mesh_volume(&solid)) > hair * area) {
        repairs->patched_holes += hole_count;
        *shell = solid;
        return true;
    }
    repairs->thickened_sheets++;
    *shell = thickened(shell, b, thickness, arena);
    return fabs(kerf_mesh_volume(shell)) > hair * area;
}
