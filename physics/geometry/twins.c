#include "geometry/twins.h"

#include "base/disjoint_sets.h"
#include "geometry/key_map.h"
#include "geometry/normals.h"

#define FOLDED_COSINE (-0.8) /* between two neighbours' normals: under it, they lie back to back */
#define POLYGON_FLATNESS 0.9 /* the least share of its area that a polygon shows along its normal */

/* A triangle is backed if one that faced the other way has been dropped for it. */
typedef enum fate { SINGLE, BACKED, DROPPED } fate;

typedef struct sifter {
    kerf_mesh *mesh;
    kerf_edges edges;
    uint8_t *fates;
    kerf_arena scratch;
} sifter;

/* Returns whether any was dropped. */
static bool sweep(sifter *s) {
    kerf_mesh *mesh = s->mesh;
    size_t count = mesh->triangle_count;
    mesh->triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (s->fates[i] == DROPPED) continue;
        const uint32_t *c = mesh->triangles + 3 * i;
        s->fates[mesh->triangle_count] = s->fates[i];
        mesh_add_triangle(mesh, c[0], c[1], c[2], mesh->faces[i]);
    }
    return mesh->triangle_count < count;
}

static void renumber_edges(sifter *s) {
    kerf_arena_reset(&s->scratch);
    s->edges = kerf_mesh_edges(s->mesh, &s->scratch);
}

/* Keeps the first of the triangles on the same three vertices. */
static void mark_repeats(sifter *s) {
    kerf_key_map seen = key_map_make(s->mesh->triangle_count, &s->scratch);
    for (uint32_t i = 0; i < s->mesh->triangle_count; i++) {
        const uint32_t *c = s->mesh->triangles + 3 * (size_t)i;
        uint32_t top = 3 * i + (c[0] > c[1] && c[0] > c[2] ? 0 : c[1] > c[2] ? 1 : 2), base = next_corner(top);
        uint32_t *first = key_map_at(&seen, pair_key(s->mesh->triangles[top], s->edges.of_corner[base]));
        if (*first == KERF_NONE) {
            *first = base;
            continue;
        }
        s->fates[i] = DROPPED;
        if (s->mesh->triangles[*first] != s->mesh->triangles[base]) s->fates[*first / 3] = BACKED;
    }
}

/* Triangles that are joined by edges which no third shares: one face of the file, where its edges have others too. */
typedef struct polygon {
    uint32_t triangles, sides;
    uint64_t outline, walk; /* sums over its sides' hashes: without their directions, and with them */
    kerf_vec3 normal;
    double area;
    bool crowded; /* over two triangles meet at one of its sides */
    uint8_t fate;
} polygon;

static polygon *gather_polygons(sifter *s, uint32_t *sets) {
    const kerf_mesh *mesh = s->mesh;
    for (const kerf_edge *edge = s->edges.items; edge < s->edges.items + s->edges.count; edge++) {
        if (edge->uses != 2 || edge->surplus || kerf_edge_cosine(mesh, edge) < FOLDED_COSINE) continue;
        kerf_sets_join(sets, edge->corners[0] / 3, edge->corners[1] / 3);
    }
    polygon *polygons = KERF_ARENA_ZEROED(&s->scratch, polygon, mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t root = kerf_sets_root(sets, corner / 3), opposite = opposite_corner(&s->edges, corner);
        polygon *p = &polygons[root];
        if (corner % 3 == 0) {
            kerf_vec3 normal = triangle_normal(mesh_triangle(mesh, corner / 3));
            p->triangles++;
            p->normal = vec3_add(p->normal, normal);
            p->area += vec3_length(normal);
        }
        if (opposite != KERF_NONE && kerf_sets_root(sets, opposite / 3) == root) continue;
        p->sides++;
        p->outline += kerf_hash_u64(0, s->edges.of_corner[corner]);
        p->walk += kerf_hash_u64(0, pair_key(s->edges.of_corner[corner], mesh->triangles[corner]));
        p->crowded |= s->edges.items[s->edges.of_corner[corner]].uses > 2;
    }
    return polygons;
}

/* A quad and its back are mostly split along different diagonals, so that none of their triangles repeats. */
static void mark_repeated_polygons(sifter *s) {
    uint32_t count = s->mesh->triangle_count, *sets = kerf_sets_make(&s->scratch, count);
    polygon *polygons = gather_polygons(s, sets);
    kerf_key_map seen = key_map_make(count, &s->scratch);
    for (uint32_t i = 0; i < count; i++) {
        polygon *p = &polygons[i];
        if (!p->crowded || p->sides != p->triangles + 2 || vec3_length(p->normal) < POLYGON_FLATNESS * p->area)
            continue;
        uint32_t *first = key_map_at(&seen, p->outline);
        if (*first == KERF_NONE) {
            *first = i;
            continue;
        }
        p->fate = DROPPED;
        if (polygons[*first].walk != p->walk) polygons[*first].fate = BACKED;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint8_t its = polygons[kerf_sets_root(sets, i)].fate;
        if (its != SINGLE) s->fates[i] = its;
    }
}

enum { MEETS_SINGLES = 1, IS_NEEDED = 2 };

/* Backed triangles that hang together are walls if they have no free edge, and the rest is closed without them. */
static void mark_walls(sifter *s) {
    uint32_t count = s->mesh->triangle_count, *sets = kerf_sets_make(&s->scratch, count);
    uint32_t *singles = KERF_ARENA_ZEROED(&s->scratch, uint32_t, s->edges.count);
    uint32_t *backed = KERF_ARENA_ZEROED(&s->scratch, uint32_t, s->edges.count); /* one of them, plus 1 */
    for (uint32_t corner = 0; corner < 3 * count; corner++)
        singles[s->edges.of_corner[corner]] += s->fates[corner / 3] == SINGLE;
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        uint32_t edge = s->edges.of_corner[corner];
        if (s->fates[corner / 3] != BACKED || singles[edge]) continue;
        if (backed[edge]) kerf_sets_join(sets, backed[edge] - 1, corner / 3);
        backed[edge] = corner / 3 + 1;
    }
    uint8_t *findings = KERF_ARENA_ZEROED(&s->scratch, uint8_t, count);
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        uint32_t edge = s->edges.of_corner[corner], root = kerf_sets_root(sets, corner / 3);
        if (singles[edge]) findings[root] |= MEETS_SINGLES;
        if (singles[edge] % 2 || s->edges.items[edge].uses == 1) findings[root] |= IS_NEEDED;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (s->fates[i] == BACKED && findings[kerf_sets_root(sets, i)] == MEETS_SINGLES) s->fates[i] = DROPPED;
    }
}

static bool has_crowded_edge(const kerf_edges *edges) {
    for (size_t i = 0; i < edges->count; i++) {
        if (edges->items[i].uses > 2) return true;
    }
    return false;
}

uint32_t kerf_drop_twins(kerf_mesh *mesh) {
    uint32_t count = mesh->triangle_count;
    kerf_arena arena = {0};
    sifter s = {.mesh = mesh, .fates = KERF_ARENA_ZEROED(&arena, uint8_t, count)};
    renumber_edges(&s);
    mark_repeats(&s);
    if (sweep(&s)) renumber_edges(&s);
    if (has_crowded_edge(&s.edges)) {
        mark_repeated_polygons(&s);
        if (sweep(&s)) renumber_edges(&s);
        mark_walls(&s);
        sweep(&s);
    }
    kerf_arena_free(&s.scratch);
    kerf_arena_free(&arena);
    return count - mesh->triangle_count;
}
