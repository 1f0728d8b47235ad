#include "soft/making/notches.h"

#include "geometry/key_map.h"

#define SLIVER 0.12  /* altitude, over the length of the edge that spans the notch */
#define DEPTH 0.7    /* of the way from the fold to that edge: there it must still be inside */
#define MAX_WORK 2e8 /* triangles that points are tested against */

/* Notes each edge, and returns whether it was there already. */
static bool note_edge(kerf_key_map *edges, uint32_t a, uint32_t b) {
    uint32_t *known = key_map_at(edges, a < b ? pair_key(a, b) : pair_key(b, a));
    bool old = *known != KERF_NONE;
    *known = 0;
    return old;
}

kerf_simplices kerf_fill_notches(const kerf_simplices *tetrahedra, const kerf_vec3 *points, const kerf_mesh *mesh,
                                 kerf_arena *arena) {
    kerf_simplices surface = kerf_tetrahedra_surface(tetrahedra, arena), filled = *tetrahedra;
    const uint32_t *across = kerf_simplices_across(&surface, arena), *corners = surface.corners;
    filled.corners = KERF_ARENA_NEW(arena, uint32_t, 4 * ((size_t)filled.count + surface.count / 2));
    memcpy(filled.corners, tetrahedra->corners, 4 * (size_t)filled.count * sizeof *filled.corners);
    kerf_key_map edges = key_map_make(6 * (size_t)filled.count + surface.count, arena);
    for (size_t i = 0; i < 4 * (size_t)filled.count; i++)
        for (size_t k = 0; k < i % 4; k++) note_edge(&edges, filled.corners[i], filled.corners[i - 1 - k]);

    bool *covered = KERF_ARENA_ZEROED(arena, bool, surface.count);
    double work = 0;
    for (uint32_t corner = 0; corner < 3 * surface.count && work < MAX_WORK; corner++) {
        if (across[corner] <= corner || covered[corner / 3] || covered[across[corner] / 3]) continue;
        uint32_t at[4] = {corners[next_corner(corner)], corners[next_corner(next_corner(corner))], corners[corner],
                          corners[across[corner]]};
        kerf_vec3 p[4] = {points[at[0]], points[at[1]], points[at[2]], points[at[3]]};
        if (kerf_simplex_altitude(p, 4) < SLIVER * vec3_distance(p[2], p[3])) continue;
        work += mesh->triangle_count;
        if (!kerf_mesh_winding(mesh, vec3_lerp(vec3_lerp(p[0], p[1], 0.5), vec3_lerp(p[2], p[3], 0.5), DEPTH)) ||
            note_edge(&edges, at[2], at[3]))
            continue;
        covered[corner / 3] = covered[across[corner] / 3] = true;
        memcpy(simplex_corners(&filled, filled.count++), at, sizeof at);
    }
    return filled;
}
