/* What names and describes a body, beside the kerf_body that is simulated. */
#ifndef KERF_WORLD_IDENTITY_H
#define KERF_WORLD_IDENTITY_H

#include "kerf/types.h"

typedef struct kerf_identity {
    char *name, *data; /* these three are shared blocks, or NULL */
    kerf_vec3 *anchors;
    size_t anchor_count;
    bool cuttable;
    bool is_piece;
    uint64_t born_tick; /* of the first state that shows it, or the uncut body that it comes from */
    double born_clock;  /* the world's clock as it was spawned or cut */
    double cut_margin;
    bool cut_extend;
} kerf_identity;

#endif
