#include "ballistics/detach.h"

#include "base/disjoint_sets.h"
#include "cutting/lumps.h"
#include "geometry/halves.h"

static bool hold_each_other(void *context, uint32_t first, uint32_t second, kerf_arena *scratch) {
    const kerf_lump *lumps = context, *a = &lumps[first], *b = &lumps[second];
    return a->sides == b->sides && kerf_solids_touch(&a->placed, &b->placed, scratch);
}

kerf_cut_result kerf_shape_detach(const kerf_shape *shape, bool *detached, double density, kerf_arena *scratch) {
    kerf_lumps lumps = {0};
    for (uint32_t index = 0; index < shape->part_count; index++) {
        const kerf_part *part = &shape->parts[index];
        for (size_t i = 0; i < part->solid_count; i++) {
            kerf_lump lump = {.placed = {.solid = part->solids[i], .pose = part->pose},
                              .part = index,
                              .parent = (uint32_t)lumps.count,
                              .sides = detached[index] ? KERF_IN_FRONT : KERF_BEHIND};
            kerf_array_push(lumps, lump);
        }
    }
    uint32_t *sets = kerf_sets_make(scratch, lumps.count);
    kerf_join_lumps(shape, &lumps, sets, hold_each_other, lumps.items, scratch);
    kerf_cut_result result = kerf_pieces_of_lumps(shape, &lumps, sets, density, scratch);
    result.wounded = detached;
    kerf_array_free(lumps);
    return result;
}
