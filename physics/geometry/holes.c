#include "geometry/holes.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "geometry/edges.h"
#include "geometry/shells.h"

#include <string.h>

/* A hole that strays from a plane by less than this part of its size is flat. */
#define HOLE_FLATNESS 1e-3

enum { SEARCHED_HOLES = 64 }; /* the largest, for one that rings another */

kerf_border kerf_find_border(const kerf_mesh *mesh, kerf_arena *arena) {
    kerf_arena scratch = {0};
    kerf_edges edges = kerf_mesh_edges(mesh, &scratch);
    size_t room = 0;
    for (size_t i = 0; i < edges.count; i++) room += (size_t)abs(edges.items[i].surplus);
    kerf_border b = {KERF_ARENA_NEW(arena, kerf_link, room), 0};
    for (size_t e = 0; e < edges.count; e++) {
        const kerf_edge *edge = &edges.items[e];
        uint32_t from = mesh->triangles[edge->corners[0]], to = mesh->triangles[next_corner(edge->corners[0])];
        kerf_link link = (from < to) == (edge->surplus > 0) ? (kerf_link){to, from} : (kerf_link){from, to};
        for (int i = 0; i < abs(edge->surplus); i++) b.links[b.count++] = link;
    }
    kerf_arena_free(&scratch);
    return b;
}

typedef struct hole {
    kerf_border border;
    kerf_vec3 point, normal; /* the normal's length is twice its area */
    kerf_bounds bounds;
} hole;

typedef struct holes {
    hole *items;
    uint32_t count;
} holes;

static void measure(const kerf_mesh *mesh, hole *h) {
    h->point = mesh->vertices[h->border.links[0].from];
    h->bounds = BOUNDS_EMPTY;
    for (const kerf_link *link = h->border.links; link < h->border.links + h->border.count; link++) {
        kerf_triangle t = {h->point, mesh->vertices[link->from], mesh->vertices[link->to]};
        h->normal = vec3_add(h->normal, triangle_normal(t));
        h->bounds = bounds_with(h->bounds, t.b);
    }
}

/* One for each set of vertices. `sets` must join the two ends of each link. */
static holes gather(const kerf_mesh *mesh, kerf_border border, uint32_t *sets, kerf_arena *arena) {
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, border.count);
    for (uint32_t i = 0; i < border.count; i++) order[i] = (kerf_keyed){kerf_sets_root(sets, border.links[i].from), i};
    kerf_sort(order, border.count, arena);
    kerf_link *links = KERF_ARENA_NEW(arena, kerf_link, border.count);
    size_t count = 0;
    for (size_t i = 0; i < border.count; i++) count += !i || order[i].key != order[i - 1].key;
    holes found = {KERF_ARENA_ZEROED(arena, hole, count), 0};
    for (size_t i = 0; i < border.count; i++) {
        links[i] = border.links[order[i].index];
        if (!i || order[i].key != order[i - 1].key) found.items[found.count++].border.links = links + i;
        found.items[found.count - 1].border.count++;
    }
    for (size_t i = 0; i < found.count; i++) measure(mesh, &found.items[i]);
    return found;
}

static bool lies_in_plane_of(const kerf_mesh *mesh, const hole *h, const hole *outer) {
    kerf_vec3 normal = vec3_normalize(outer->normal);
    double slack = HOLE_FLATNESS * bounds_longest(outer->bounds);
    for (const kerf_link *link = h->border.links; link < h->border.links + h->border.count; link++) {
        if (fabs(vec3_dot(vec3_sub(mesh->vertices[link->from], outer->point), normal)) > slack) return false;
    }
    return !vec3_is_zero(normal);
}

/* By the crossings of a ray from it, in the hole's plane. */
static bool surrounds(const kerf_mesh *mesh, const hole *outer, kerf_vec3 point) {
    kerf_vec3 normal = vec3_normalize(outer->normal), across = vec3_perpendicular(normal);
    bool inside = false;
    for (const kerf_link *link = outer->border.links; link < outer->border.links + outer->border.count; link++) {
        kerf_vec3 from = vec3_sub(mesh->vertices[link->from], point), to = vec3_sub(mesh->vertices[link->to], point);
        bool rises = vec3_dot(to, across) > 0;
        inside ^= rises != (vec3_dot(from, across) > 0) && rises == (vec3_dot(vec3_cross(from, to), normal) > 0);
    }
    return inside;
}

static bool rings(const kerf_mesh *mesh, const hole *outer, const hole *inner) {
    double slack = HOLE_FLATNESS * bounds_longest(outer->bounds);
    return vec3_dot(outer->normal, inner->normal) < 0 &&
           bounds_hold(bounds_grown(outer->bounds, slack), inner->bounds) && lies_in_plane_of(mesh, inner, outer) &&
           lies_in_plane_of(mesh, outer, outer) && surrounds(mesh, outer, inner->point);
}

/* Sets of vertices, in which those of one hole are joined, and those of a hole and the smallest that rings it. */
static uint32_t *join_holes(const kerf_mesh *mesh, kerf_border border, kerf_arena *arena) {
    uint32_t *sets = kerf_sets_make(arena, mesh->vertex_count);
    for (size_t i = 0; i < border.count; i++) kerf_sets_join(sets, border.links[i].from, border.links[i].to);
    holes found = gather(mesh, border, sets, arena);
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, found.count);
    for (uint32_t i = 0; i < found.count; i++)
        order[i] = (kerf_keyed){kerf_sort_key(-vec3_length(found.items[i].normal)), i};
    kerf_sort(order, found.count, arena);
    bool *is_inner = KERF_ARENA_ZEROED(arena, bool, found.count);
    for (size_t i = 1; i < found.count; i++) {
        const hole *inner = &found.items[order[i].index];
        for (size_t k = i < SEARCHED_HOLES ? i : SEARCHED_HOLES; k-- > 0;) {
            const hole *outer = &found.items[order[k].index];
            if (!rings(mesh, outer, inner)) continue;
            is_inner[i] = !is_inner[k];
            if (is_inner[i]) kerf_sets_join(sets, outer->border.links[0].from, inner->border.links[0].from);
            break;
        }
    }
    return sets;
}

kerf_mesh kerf_patch_holes(const kerf_mesh *mesh, kerf_border border, uint32_t *hole_count, kerf_arena *arena) {
    kerf_mesh closed = kerf_mesh_reserve(mesh->vertex_count, mesh->triangle_count + 2 * (size_t)border.count, arena);
    kerf_mesh_append(&closed, mesh);
    holes found = gather(mesh, border, join_holes(mesh, border, arena), arena);
    for (const hole *h = found.items; h < found.items + found.count; h++) {
        kerf_vec3 normal = vec3_normalize(h->normal);
        kerf_mesh fill = kerf_fill_outline(closed.vertices, h->border.links, h->border.count, normal, arena).mesh;
        for (const uint32_t *c = fill.triangles; c < fill.triangles + 3 * (size_t)fill.triangle_count; c += 3)
            mesh_add_patch(&closed, c[0], c[1], c[2]);
    }
    *hole_count = found.count;
    return closed;
}

uint32_t kerf_join_ringed(kerf_mesh *surfaces, uint32_t count, kerf_arena *arena) {
    if (count < 2) return count;
    size_t vertex_count = 0, triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += surfaces[i].vertex_count;
        triangle_count += surfaces[i].triangle_count;
    }
    kerf_arena scratch = {0};
    kerf_mesh all = kerf_mesh_reserve(vertex_count, triangle_count, &scratch);
    for (size_t i = 0; i < count; i++) kerf_mesh_append(&all, &surfaces[i]);
    uint32_t *sets = join_holes(&all, kerf_find_border(&all, &scratch), &scratch), left = 0;
    for (uint32_t i = 0, first = 0; i < count; first += surfaces[i++].vertex_count) {
        for (uint32_t k = 1; k < surfaces[i].vertex_count; k++) kerf_sets_join(sets, first, first + k);
    }
    const uint32_t *groups = kerf_number_sets(&all, sets, &left, &scratch);
    if (left < count) memcpy(surfaces, kerf_mesh_separate(&all, groups, left, arena), left * sizeof *surfaces);
    kerf_arena_free(&scratch);
    return left;
}
