#include "soft/topology/simplices.h"

#include <string.h>

const uint8_t kerf_tetrahedron_faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};

kerf_stars kerf_simplices_stars(const kerf_simplices *simplices, kerf_arena *arena) {
    uint32_t total = simplices->count * simplices->order;
    kerf_stars stars = {.starts = KERF_ARENA_ZEROED(arena, uint32_t, (size_t)simplices->vertex_count + 1)};
    stars.items = KERF_ARENA_NEW(arena, uint32_t, total);
    for (uint32_t corner = 0; corner < total; corner++) stars.starts[simplices->corners[corner]]++;
    for (uint32_t vertex = 0; vertex < simplices->vertex_count; vertex++)
        stars.starts[vertex + 1] += stars.starts[vertex];
    for (uint32_t corner = total; corner--;)
        stars.items[--stars.starts[simplices->corners[corner]]] = corner / simplices->order;
    return stars;
}

/* The corner of `other` that lies opposite the same facet as corner `apex` of `own`; `order` if there is none. */
static uint32_t facing_corner(const uint32_t *own, uint32_t apex, const uint32_t *other, uint32_t order) {
    uint32_t left = order * (order - 1) / 2;
    for (uint32_t k = 0; k < order; k++) {
        if (k == apex) continue;
        uint32_t at = corner_holding(other, order, own[k]);
        if (at == order) return order;
        left -= at;
    }
    return left < order ? left : order;
}

/* Of a facet's vertices, the one with the fewest simplices around it: a fan may have thousands at its hub. */
static uint32_t quietest_vertex(const kerf_stars *stars, const uint32_t *own, uint32_t apex, uint32_t order) {
    uint32_t best = 0, fewest = UINT32_MAX;
    for (uint32_t k = 0; k < order; k++) {
        uint32_t size = stars->starts[own[k] + 1] - stars->starts[own[k]];
        if (k == apex || size >= fewest) continue;
        best = own[k];
        fewest = size;
    }
    return best;
}

uint32_t *kerf_simplices_across(const kerf_simplices *simplices, kerf_arena *arena) {
    uint32_t order = simplices->order, total = simplices->count * order;
    kerf_stars stars = kerf_simplices_stars(simplices, arena);
    uint32_t *across = KERF_ARENA_NEW(arena, uint32_t, total);
    memset(across, 0xff, total * sizeof *across);
    for (uint32_t corner = 0; corner < total; corner++) {
        if (across[corner] != KERF_NONE) continue;
        const uint32_t *own = simplex_corners(simplices, simplex_of(corner, order));
        uint32_t vertex = quietest_vertex(&stars, own, place_in_simplex(corner, order), order), last = corner;
        for (uint32_t i = stars.starts[vertex]; i < stars.starts[vertex + 1]; i++) {
            uint32_t other = stars.items[i];
            if (other <= simplex_of(corner, order)) continue;
            uint32_t facing =
                facing_corner(own, place_in_simplex(corner, order), simplex_corners(simplices, other), order);
            if (facing < order) last = across[last] = other * order + facing;
        }
        across[last] = corner;
    }
    return across;
}

kerf_simplices kerf_tetrahedra_surface(const kerf_simplices *tetrahedra, kerf_arena *arena) {
    const uint32_t *across = kerf_simplices_across(tetrahedra, arena);
    size_t count = 0;
    for (uint32_t corner = 0; corner < 4 * tetrahedra->count; corner++) count += across[corner] == corner;
    kerf_simplices surface = {KERF_ARENA_NEW(arena, uint32_t, 3 * count), 0, 3, tetrahedra->vertex_count};
    for (uint32_t corner = 0; corner < 4 * tetrahedra->count; corner++) {
        if (across[corner] != corner) continue;
        const uint32_t *own = simplex_corners(tetrahedra, corner / 4);
        uint32_t *face = simplex_corners(&surface, surface.count++);
        for (size_t k = 0; k < 3; k++) face[k] = own[kerf_tetrahedron_faces[corner % 4][k]];
    }
    return surface;
}

uint32_t *kerf_simplices_compact(kerf_simplices *simplices, kerf_arena *arena) {
    uint32_t total = simplices->count * simplices->order, kept = 0;
    uint32_t *numbers = KERF_ARENA_ZEROED(arena, uint32_t, simplices->vertex_count);
    uint32_t *origins = KERF_ARENA_NEW(arena, uint32_t, simplices->vertex_count);
    for (uint32_t corner = 0; corner < total; corner++) numbers[simplices->corners[corner]] = 1;
    for (uint32_t vertex = 0; vertex < simplices->vertex_count; vertex++) {
        if (!numbers[vertex]) continue;
        origins[kept] = vertex;
        numbers[vertex] = kept++;
    }
    for (uint32_t corner = 0; corner < total; corner++)
        simplices->corners[corner] = numbers[simplices->corners[corner]];
    simplices->vertex_count = kept;
    return origins;
}

static double area_of(kerf_vec3 a, kerf_vec3 b, kerf_vec3 c) {
    return vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2;
}

double kerf_simplex_measure(const kerf_vec3 *points, uint32_t order) {
    if (order == 2) return vec3_distance(points[0], points[1]);
    return order == 3 ? area_of(points[0], points[1], points[2])
                      : tetrahedron_volume(points[0], points[1], points[2], points[3]);
}

double kerf_simplex_altitude(const kerf_vec3 *points, uint32_t order) {
    double measure = kerf_simplex_measure(points, order), widest = 0;
    if (order == 2) return measure;
    for (uint32_t k = 0; k < order; k++) {
        kerf_vec3 a = points[k], b = points[(k + 1) % order];
        widest = real_max(widest, order == 3 ? vec3_distance(a, b) : area_of(a, b, points[(k + 2) % order]));
    }
    return widest > 0 ? (order - 1) * measure / widest : 0;
}
