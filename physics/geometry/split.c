#include "geometry/split.h"

#include "base/disjoint_sets.h"
#include "geometry/halves.h"
#include "geometry/weld.h"

#include <string.h>

/* Adds a filling's triangles to a half, as they are or turned over. Returns an owner for each of its regions. */
static uint32_t *add_caps(kerf_half *half, const kerf_filling *filling, bool turned, kerf_arena *arena) {
    uint32_t *owners = KERF_ARENA_NEW(arena, uint32_t, filling->region_count);
    for (size_t i = 0; i < half->rim_count; i++) owners[filling->regions[i]] = half->rim_owners[i];
    uint32_t face = KERF_FIRST_CAP | half->mesh.cut_count++;
    for (size_t i = 0; i < filling->mesh.triangle_count; i++) {
        const uint32_t *corners = filling->mesh.triangles + 3 * i;
        half->owners[half->mesh.triangle_count] = owners[filling->mesh.faces[i]];
        mesh_add_triangle(&half->mesh, corners[0], corners[1 + turned], corners[2 - turned], face);
    }
    return owners;
}

/* Numbers the closed surfaces of a capped half, and overwrites each triangle's owner with its number. */
static uint32_t number_shells(const kerf_halves *halves, kerf_half *half, const kerf_filling *filling,
                              const uint32_t *region_owners, kerf_arena *arena) {
    uint32_t *sets = kerf_sets_make(arena, halves->owner_count);
    for (size_t i = 0; i < half->mesh.triangle_count; i++) {
        uint32_t root = kerf_sets_root(sets, half->owners[i]);
        for (size_t k = 3 * i; k < 3 * i + 3; k++) {
            uint32_t vertex = half->mesh.triangles[k];
            if (vertex >= halves->old_count || sets[vertex] == root || halves->places[vertex] == KERF_ON_PLANE)
                continue;
            kerf_sets_join(sets, root, vertex);
        }
    }
    for (size_t i = 0; i < half->seam_count; i++) kerf_sets_join(sets, half->seams[i].from, half->seams[i].to);
    for (size_t i = 0; i < half->rim_count; i++) {
        kerf_sets_join(sets, half->rim_owners[i], region_owners[filling->regions[i]]);
    }
    /* A parent always has the lower index, so one pass numbers every set. */
    uint32_t *numbers = KERF_ARENA_NEW(arena, uint32_t, halves->owner_count), count = 0;
    for (size_t i = 0; i < halves->owner_count; i++) sets[i] = sets[sets[i]];
    memset(numbers, 0xff, halves->owner_count * sizeof *numbers);
    for (size_t i = 0; i < half->mesh.triangle_count; i++) {
        uint32_t *number = &numbers[sets[half->owners[i]]];
        if (*number == KERF_NONE) *number = count++;
        half->owners[i] = *number;
    }
    return count;
}

size_t kerf_fragment_holding(const kerf_fragment *fragments, size_t count, const kerf_fragment *inner, double hair) {
    /* The largest of those whose bounds hold it is the answer if no other is, and so is never searched. */
    size_t largest = 0, candidates = 0;
    for (size_t i = 0; i < count && count > 1; i++) {
        if (!bounds_hold(bounds_grown(fragments[i].bounds, 4 * hair), inner->bounds)) continue;
        if (!candidates++ || fragments[i].mesh.triangle_count > fragments[largest].mesh.triangle_count) largest = i;
    }
    if (candidates < 2) return largest;
    kerf_vec3 point = kerf_mesh_point_behind(&inner->mesh, inner->volume);
    for (size_t i = 0; i < count; i++) {
        if (i == largest || !bounds_hold(bounds_grown(fragments[i].bounds, 4 * hair), inner->bounds)) continue;
        if (kerf_mesh_winding(&fragments[i].mesh, point)) return i;
    }
    return largest;
}

void kerf_add_cavities(kerf_fragments solids, kerf_fragments cavities, const size_t *homes, kerf_arena *arena) {
    kerf_mesh *rooms = KERF_ARENA_ZEROED(arena, kerf_mesh, solids.count);
    for (size_t i = 0; i < cavities.count; i++) {
        rooms[homes[i]].vertex_count += cavities.items[i].mesh.vertex_count;
        rooms[homes[i]].triangle_count += cavities.items[i].mesh.triangle_count;
    }
    for (size_t i = 0; i < solids.count; i++) {
        if (!rooms[i].triangle_count) continue;
        kerf_mesh outside = solids.items[i].mesh, *mesh = &solids.items[i].mesh;
        *mesh = kerf_mesh_reserve(outside.vertex_count + rooms[i].vertex_count,
                                  outside.triangle_count + rooms[i].triangle_count, arena);
        mesh->cut_count = outside.cut_count;
        kerf_mesh_append(mesh, &outside);
    }
    for (size_t i = 0; i < cavities.count; i++) kerf_mesh_append(&solids.items[homes[i]].mesh, &cavities.items[i].mesh);
    for (size_t i = 0; i < solids.count; i++) {
        if (!rooms[i].triangle_count) continue;
        /* Where a cavity touches the outside, later caps must see one vertex, not two. */
        kerf_mesh welded = kerf_weld_equal(solids.items[i].mesh, arena);
        solids.items[i] = kerf_mesh_fragment(&welded, solids.items[i].in_front);
    }
}

/* Less than this is what rounding leaves of a surface with nothing inside it. */
static double least_volume(const kerf_fragment *fragment, double hair) {
    double length = bounds_longest(fragment->bounds) + hair;
    return 1e-4 * hair * length * length;
}

size_t kerf_fragments_of_shells(const kerf_mesh *shells, size_t count, bool in_front, double hair, kerf_fragment *out,
                                kerf_arena *arena) {
    kerf_fragments solids = {out, 0}, cavities = {KERF_ARENA_NEW(arena, kerf_fragment, count), 0};
    for (const kerf_mesh *shell = shells; shell < shells + count; shell++) {
        kerf_fragment fragment = kerf_mesh_fragment(shell, in_front);
        if (fragment.volume > least_volume(&fragment, hair)) solids.items[solids.count++] = fragment;
        if (fragment.volume < -least_volume(&fragment, hair)) cavities.items[cavities.count++] = fragment;
    }
    if (!solids.count || !cavities.count) return solids.count;
    size_t *homes = KERF_ARENA_NEW(arena, size_t, cavities.count);
    for (size_t i = 0; i < cavities.count; i++) {
        homes[i] = kerf_fragment_holding(solids.items, solids.count, &cavities.items[i], hair);
    }
    kerf_add_cavities(solids, cavities, homes, arena);
    size_t kept = 0;
    for (size_t i = 0; i < solids.count; i++) {
        if (out[i].volume > least_volume(&out[i], hair)) out[kept++] = out[i];
    }
    return kept;
}

kerf_fragments kerf_mesh_split(const kerf_mesh *mesh, kerf_plane plane, double hair, kerf_arena *arena) {
    kerf_halves halves;
    if (!kerf_mesh_halve(mesh, plane, hair, &halves, arena)) return (kerf_fragments){0};
    kerf_filling filling = {0};
    kerf_mesh *shells[2];
    uint32_t counts[2];
    for (size_t side = 0; side < 2; side++) {
        kerf_half *half = &halves.sides[side];
        bool shared = side && halves.clean;
        kerf_vec3 outwards = side ? plane.normal : vec3_negate(plane.normal);
        if (!shared) filling = kerf_fill_outline(half->mesh.vertices, half->rim, half->rim_count, outwards, arena);
        const uint32_t *region_owners = add_caps(half, &filling, shared, arena);
        /* Each part of a connected solid ends in a cap of its own. */
        bool single = halves.clean && filling.region_count == 1;
        counts[side] = single ? 1 : number_shells(&halves, half, &filling, region_owners, arena);
        shells[side] = kerf_mesh_separate(&half->mesh, counts[side] == 1 ? NULL : half->owners, counts[side], arena);
    }
    kerf_fragment *items = KERF_ARENA_NEW(arena, kerf_fragment, (size_t)counts[0] + counts[1]);
    size_t in_front = kerf_fragments_of_shells(shells[0], counts[0], true, hair, items, arena);
    size_t behind = kerf_fragments_of_shells(shells[1], counts[1], false, hair, items + in_front, arena);
    return (kerf_fragments){items, in_front + behind};
}
