#include "cutting/lumps.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "geometry/halves.h"

/* In a heap of shells that all overlap, the search for those that touch is quadratic. It ends after this much work,
 * counted in pairs looked at, and the rest of each side then count as touching. */
enum { SEARCH_WORK = 1 << 20, SEARCH_WORK_PER_LUMP = 512, WORK_OF_A_TEST = 16 };

kerf_solid *kerf_stand_in(const kerf_fragment *fragment, kerf_precision precision, kerf_arena *scratch) {
    kerf_solid *solid = KERF_ARENA_ZEROED(scratch, kerf_solid, 1);
    solid->mesh = fragment->mesh;
    solid->precision = precision;
    solid->bounds = fragment->bounds;
    solid->moments.center = fragment->mesh.vertices[0]; /* any point of its hull serves */
    return solid;
}

static kerf_bvh index_lumps(const kerf_shape *shape, kerf_lumps *lumps, kerf_arena *scratch) {
    kerf_bounds *bounds = KERF_ARENA_NEW(scratch, kerf_bounds, lumps->count);
    for (size_t i = 0; i < lumps->count; i++) {
        kerf_placed_solid *placed = &lumps->items[i].placed;
        bounds[i] = kerf_placed_bounds(&shape->parts[lumps->items[i].part], placed->solid);
        placed->bounds = bounds[i] = bounds_grown(bounds[i], kerf_touch_margin(placed->solid));
    }
    return kerf_bvh_build(bounds, lumps->count, scratch);
}

static void join_by_sides(const kerf_lumps *lumps, uint32_t first, uint32_t *sets) {
    for (unsigned side = KERF_IN_FRONT; side <= KERF_BEHIND; side++) {
        for (uint32_t i = first, last = KERF_NONE; i < lumps->count; i++) {
            if (!(lumps->items[i].sides & side)) continue;
            if (last != KERF_NONE) kerf_sets_join(sets, i, last);
            last = i;
        }
    }
}

void kerf_join_lumps(const kerf_shape *shape, kerf_lumps *lumps, uint32_t *sets, kerf_bond_test *test, void *context,
                     kerf_arena *scratch) {
    if (!lumps->count || lumps->items[0].parent == lumps->items[lumps->count - 1].parent) return;
    kerf_bvh tree = index_lumps(shape, lumps, scratch);
    kerf_indices near = {0};
    kerf_arena for_a_test = {0};
    int64_t work_left = SEARCH_WORK + SEARCH_WORK_PER_LUMP * (int64_t)lumps->count;
    uint32_t i = 0;
    for (; i < lumps->count && work_left >= 0; i++) {
        near.count = 0;
        kerf_bvh_query(&tree, lumps->items[i].placed.bounds, &near);
        work_left -= (int64_t)near.count;
        for (size_t k = 0; k < near.count; k++) {
            uint32_t other = near.items[k];
            if (other <= i || lumps->items[i].parent == lumps->items[other].parent) continue;
            if (kerf_sets_root(sets, i) == kerf_sets_root(sets, other)) continue;
            work_left -= WORK_OF_A_TEST;
            kerf_arena_reset(&for_a_test);
            if (test(context, i, other, &for_a_test)) kerf_sets_join(sets, i, other);
        }
    }
    join_by_sides(lumps, i, sets);
    kerf_bvh_free(&tree);
    kerf_array_free(near);
    kerf_arena_free(&for_a_test);
}

typedef struct maker {
    const kerf_shape *shape;
    const kerf_lump *lumps;
    double density;
    bool recentres;
    kerf_arena *scratch;
} maker;

/* Its shape is NULL if it would pass a limit. */
static kerf_piece make_piece(const maker *m, const kerf_keyed *members, size_t count) {
    kerf_solid **solids = KERF_ARENA_NEW(m->scratch, kerf_solid *, count);
    kerf_part *parts = KERF_ARENA_NEW(m->scratch, kerf_part, count);
    size_t part_count = 0, triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        const kerf_lump *l = &m->lumps[members[i].index];
        if (i == 0 || l->part != m->lumps[members[i - 1].index].part) {
            parts[part_count] = m->shape->parts[l->part];
            parts[part_count].solids = solids + i;
            parts[part_count++].solid_count = 0;
        }
        solids[i] = l->placed.solid;
        parts[part_count - 1].solid_count++;
        triangle_count += solids[i]->mesh.triangle_count;
    }
    if (count > KERF_MAX_SOLIDS || triangle_count > KERF_MAX_TRIANGLES) return (kerf_piece){0};
    kerf_vec3 origin = m->recentres ? kerf_parts_mass(parts, part_count, m->density).center : VEC3_ZERO;
    for (size_t i = 0; i < part_count; i++) parts[i].pose.position = vec3_sub(parts[i].pose.position, origin);
    return (kerf_piece){kerf_shape_assemble(parts, part_count, m->shape->source_count, m->scratch), origin,
                        m->lumps[members[0].index].sides == KERF_IN_FRONT};
}

kerf_cut_result kerf_pieces_of_lumps(const kerf_shape *shape, const kerf_lumps *lumps, uint32_t *sets, double density,
                                     kerf_arena *scratch) {
    maker m = {shape, lumps->items, density, sets != NULL, scratch};
    size_t count = 0;
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, lumps->count);
    for (uint32_t i = 0; i < lumps->count; i++)
        if (lumps->items[i].placed.solid) order[count++] = (kerf_keyed){sets ? kerf_sets_root(sets, i) : 0, i};
    kerf_sort(order, count, scratch);
    kerf_cut_result result = {.outcome = sets || !count ? KERF_CUT_PARTED : KERF_CUT_CHANGED,
                              .pieces = KERF_ARENA_NEW(scratch, kerf_piece, count)};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key) end++;
        kerf_piece piece = make_piece(&m, order + first, end - first);
        if (!piece.shape) {
            for (size_t i = 0; i < result.piece_count; i++) kerf_shape_release(result.pieces[i].shape);
            return (kerf_cut_result){.outcome = KERF_CUT_TOO_LARGE};
        }
        result.pieces[result.piece_count++] = piece;
    }
    return result;
}
