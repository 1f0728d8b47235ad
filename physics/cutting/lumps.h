/* What is left of a shape's solids, sorted into the pieces that hang together. */
#ifndef KERF_CUTTING_LUMPS_H
#define KERF_CUTTING_LUMPS_H

#include "cutting/shape_cut.h"
#include "cutting/touch.h"

/* One of a shape's solids, or a fragment of one. */
typedef struct kerf_lump {
    kerf_placed_solid placed; /* with no solid, it has become part of an earlier lump */
    uint32_t part;
    uint32_t parent; /* counts the shape's solids; lumps with the same one are known to be apart */
    uint8_t sides;   /* KERF_IN_FRONT, KERF_BEHIND or both */
} kerf_lump;

typedef KERF_ARRAY(kerf_lump) kerf_lumps;

/* Stands for a fragment in tests of touching, until it is sure to become a solid. It lives in `scratch`. */
kerf_solid *kerf_stand_in(const kerf_fragment *fragment, kerf_precision precision, kerf_arena *scratch);

/* Whether two lumps whose bounds meet hold each other. `scratch` lasts for the one call. */
typedef bool kerf_bond_test(void *context, uint32_t a, uint32_t b, kerf_arena *scratch);

/* Joins in `sets` the lumps that hold each other. Those that are joined already are not tested. */
void kerf_join_lumps(const kerf_shape *shape, kerf_lumps *lumps, uint32_t *sets, kerf_bond_test *test, void *context,
                     kerf_arena *scratch);

/* Makes a piece of each set of lumps, which are in the order of their parts. A piece is in front if its first lump is.
 * With no `sets`, makes one in the shape's own frame. */
kerf_cut_result kerf_pieces_of_lumps(const kerf_shape *shape, const kerf_lumps *lumps, uint32_t *sets, double density,
                                     kerf_arena *scratch);

static inline bool part_is_too_hard(const kerf_part *part, const kerf_material *bodys, double power) {
    return (part->material ? part->material : bodys)->hardness > power;
}

#endif
