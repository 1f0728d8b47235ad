#include "geometry/repair.h"

#include "base/error.h"
#include "base/sort.h"
#include "geometry/bvh.h"
#include "geometry/cracks.h"
#include "geometry/holes.h"
#include "geometry/mend.h"
#include "geometry/shells.h"
#include "geometry/twins.h"

enum { PROBED_TRIANGLES = 8, FEW_TRIANGLES = 64 /* need no tree */ };
/* In a heap of shells that all overlap, the search for cavities ends after it has looked at this many pairs. */
enum { SEARCH_WORK = 1 << 24 };

typedef struct shell {
    kerf_fragment surface; /* as the file has it: its volume is negative if it faces inwards */
    uint32_t around;       /* if it is a cavity, the shell that it is one in; or else KERF_NONE */
    bool to_turn;
    bool sheet;    /* repair chose its sides, so it is no cavity and has none */
    kerf_bvh tree; /* of its triangles, once it has been probed */
} shell;

typedef struct search {
    shell *shells;
    kerf_bvh tree; /* of the shells */
    kerf_indices near, crossed;
    kerf_arena scratch;
    int64_t work_left;
} search;

/* The winding is counted along x, so only the triangles on that line through the point matter. */
static bool holds(search *s, shell *outer, kerf_vec3 point) {
    const kerf_mesh *mesh = &outer->surface.mesh;
    if (mesh->triangle_count <= FEW_TRIANGLES) return kerf_mesh_winding(mesh, point) != 0;
    kerf_arena_reset(&s->scratch);
    if (!outer->tree.nodes) {
        kerf_bounds *bounds = KERF_ARENA_NEW(&s->scratch, kerf_bounds, mesh->triangle_count);
        for (size_t i = 0; i < mesh->triangle_count; i++) bounds[i] = triangle_bounds(mesh_triangle(mesh, i));
        outer->tree = kerf_bvh_build(bounds, mesh->triangle_count, &s->scratch);
    }
    kerf_bounds line = {point, point};
    line.low.x = outer->surface.bounds.low.x;
    line.high.x = outer->surface.bounds.high.x;
    s->crossed.count = 0;
    kerf_bvh_query(&outer->tree, line, &s->crossed);
    kerf_mesh on_line = kerf_mesh_reserve(0, s->crossed.count, &s->scratch);
    on_line.vertices = mesh->vertices;
    for (size_t i = 0; i < s->crossed.count; i++) {
        const uint32_t *c = mesh->triangles + 3 * (size_t)s->crossed.items[i];
        mesh_add_triangle(&on_line, c[0], c[1], c[2], 0);
    }
    return kerf_mesh_winding(&on_line, point) != 0;
}

static bool encloses(search *s, shell *outer, const kerf_fragment *inner) {
    if (!bounds_hold(outer->surface.bounds, inner->bounds)) return false;
    for (size_t i = 0; i < PROBED_TRIANGLES; i++) {
        kerf_triangle t = mesh_triangle(&inner->mesh, i * inner->mesh.triangle_count / PROBED_TRIANGLES);
        if (!holds(s, outer, vec3_lerp(t.a, vec3_lerp(t.b, t.c, 0.5), 2.0 / 3))) return false;
    }
    return true;
}

/* The smallest of the shells before one that encloses it, or KERF_NONE. They are sorted, largest first. */
static uint32_t shell_around(search *s, uint32_t index) {
    s->near.count = 0;
    if (s->work_left > 0) kerf_bvh_query(&s->tree, s->shells[index].surface.bounds, &s->near);
    s->work_left -= (int64_t)s->near.count;
    uint32_t best = KERF_NONE;
    for (size_t i = 0; i < s->near.count; i++) {
        uint32_t other = s->near.items[i];
        if (other >= index || s->shells[other].sheet || (best != KERF_NONE && other < best)) continue;
        if (encloses(s, &s->shells[other], &s->shells[index].surface)) best = other;
    }
    return best;
}

/* A cavity is a shell inside another that faces the other way. One that faces the same way just overlaps it. */
static void find_cavities(shell *shells, uint32_t count, kerf_arena *arena) {
    kerf_bounds *bounds = KERF_ARENA_NEW(arena, kerf_bounds, count);
    uint32_t inward_count = 0;
    for (size_t i = 0; i < count; i++) {
        bounds[i] = shells[i].surface.bounds;
        inward_count += shells[i].surface.volume < 0;
    }
    if (inward_count == 0 || inward_count == count) return;
    search s = {.shells = shells, .tree = kerf_bvh_build(bounds, count, arena), .work_left = SEARCH_WORK};
    double *left = KERF_ARENA_NEW(arena, double, count); /* of each one's volume, after its cavities */
    for (uint32_t i = 0; i < count; i++) {
        left[i] = fabs(shells[i].surface.volume);
        uint32_t outer = shells[i].sheet ? KERF_NONE : shell_around(&s, i);
        if (outer == KERF_NONE || shells[outer].around != KERF_NONE) continue;
        if ((shells[outer].surface.volume < 0) == (shells[i].surface.volume < 0)) continue;
        if (left[outer] - left[i] < 1e-6 * left[i]) continue;
        left[outer] -= left[i];
        shells[i].around = outer;
        shells[i].to_turn = shells[outer].to_turn;
    }
    for (size_t i = 0; i < count; i++) kerf_bvh_free(&shells[i].tree);
    kerf_array_free(s.near);
    kerf_array_free(s.crossed);
    kerf_arena_free(&s.scratch);
    kerf_bvh_free(&s.tree);
}

/* Mends each shell, and returns those with a volume, largest first. */
static shell *mend_shells(kerf_shells found, kerf_mending how, uint32_t *count, kerf_repairs *repairs,
                          kerf_arena *arena) {
    KERF_ARRAY(shell) mended = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        kerf_mended made = kerf_mend_shell(&found.items[i], how, repairs, arena);
        for (size_t k = 0; k < made.count; k++) {
            const kerf_mesh *mesh = &made.items[k];
            double volume = kerf_mesh_volume(mesh);
            kerf_fragment surface = {*mesh, kerf_points_bounds(mesh->vertices, mesh->vertex_count), volume, false};
            kerf_array_push(
                mended, (shell){.surface = surface, .around = KERF_NONE, .to_turn = volume < 0, .sheet = made.sheets});
        }
    }
    *count = (uint32_t)mended.count;
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, *count);
    for (uint32_t i = 0; i < *count; i++)
        order[i] = (kerf_keyed){kerf_sort_key(-fabs(mended.items[i].surface.volume)), i};
    kerf_sort(order, *count, arena);
    shell *shells = KERF_ARENA_NEW(arena, shell, *count);
    for (size_t i = 0; i < *count; i++) shells[i] = mended.items[order[i].index];
    kerf_array_free(mended);
    return shells;
}

static void turn_over(kerf_fragment *surface, kerf_repairs *repairs) {
    for (size_t i = 0; i < surface->mesh.triangle_count; i++) {
        mesh_flip_triangle(&surface->mesh, i);
        repairs->turned_triangles += surface->mesh.faces[i] < KERF_FIRST_PATCH;
    }
    surface->volume = kerf_mesh_volume(&surface->mesh);
}

static kerf_fragments gather_solids(shell *shells, uint32_t count, kerf_repairs *repairs, kerf_arena *arena) {
    kerf_fragments solids = {KERF_ARENA_NEW(arena, kerf_fragment, count), 0};
    kerf_fragments cavities = {KERF_ARENA_NEW(arena, kerf_fragment, count), 0};
    size_t *places = KERF_ARENA_NEW(arena, size_t, count), *homes = KERF_ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (shells[i].to_turn) turn_over(&shells[i].surface, repairs);
        if (shells[i].around == KERF_NONE) {
            places[i] = solids.count;
            solids.items[solids.count++] = shells[i].surface;
        } else {
            homes[cavities.count] = places[shells[i].around];
            cavities.items[cavities.count++] = shells[i].surface;
        }
    }
    kerf_add_cavities(solids, cavities, homes, arena);
    return solids;
}

static kerf_status check_shell_count(uint32_t count, kerf_error *error) {
    if (count <= KERF_MAX_SOLIDS) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "triangles", "form %lu separate surfaces; the limit for a solid is %d",
                     (unsigned long)count, KERF_MAX_SOLIDS);
}

kerf_status kerf_repair(kerf_mesh *mesh, double hair, double thickness, kerf_fragments *solids, kerf_repairs *repairs,
                        kerf_arena *arena, kerf_error *error) {
    double size = bounds_longest(kerf_points_bounds(mesh->vertices, mesh->vertex_count));
    repairs->dropped_triangles += kerf_drop_twins(mesh);
    if (kerf_close_cracks(mesh, size, repairs, arena)) repairs->dropped_triangles += kerf_drop_twins(mesh);
    kerf_shells found = kerf_find_shells(mesh, repairs, arena);
    KERF_TRY(check_shell_count(found.count, error));
    if (thickness == 0) found.count = kerf_join_ringed(found.items, found.count, arena);
    uint32_t count;
    shell *shells = mend_shells(found, (kerf_mending){hair, size, thickness}, &count, repairs, arena);
    KERF_TRY(check_shell_count(count, error));
    if (!count) {
        return kerf_fail(error, KERF_INVALID, "triangles", "have no area to speak of, so no solid can be made of them");
    }
    find_cavities(shells, count, arena);
    *solids = gather_solids(shells, count, repairs, arena);
    return KERF_OK;
}
