/* The cross-section of a solid under a blade that has ends: its outlines, and which of them the blade covers. */
#ifndef KERF_CUTTING_SECTION_H
#define KERF_CUTTING_SECTION_H

#include "cutting/blade.h"
#include "geometry/split.h"

/* An outline is a loop with its holes, and the caps that fill it on both sides. */
typedef struct kerf_section {
    kerf_fragments fragments; /* of a split along the whole plane */
    kerf_mesh caps;           /* the new ones of all the fragments, in order; each one's face is its fragment */
    uint32_t *outlines;       /* for each cap, the first of its outline */
    bool *whole;              /* for such a first cap: the outline is not cut */
    bool *uneven; /* and for those: its two sides' caps don't match, since a sliver was dropped, so they must stay */
    bool any_covered, all_covered;
} kerf_section;

kerf_section kerf_find_section(kerf_fragments fragments, const kerf_swath *swath, kerf_arena *arena);

/* Joins the fragments on each outline that is not cut. Fragment i is `first + i` in the sets. */
void kerf_join_uncut(const kerf_section *section, uint32_t *sets, uint32_t first);

/* Given sets of fragments that end up in one piece, closes each outline that parts nothing, and returns the solids that
 * this leaves. `homes` gets one of the fragments of each. */
kerf_fragments kerf_heal_section(kerf_section *section, uint32_t *sets, uint32_t first, uint32_t *homes,
                                 kerf_arena *arena);

#endif
