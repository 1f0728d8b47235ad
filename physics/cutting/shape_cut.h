/* Cuts a whole shape along a plane, into shapes that are ready for bodies. */
#ifndef KERF_CUTTING_SHAPE_CUT_H
#define KERF_CUTTING_SHAPE_CUT_H

#include "geometry/shape.h"

typedef struct kerf_piece {
    kerf_shape *shape; /* one reference, which passes to the caller */
    kerf_vec3 origin;  /* its centre of mass in the parent's frame, and its own frame's origin; the axes are the same */
    bool in_front;     /* on the side that the plane's normal points to */
} kerf_piece;

typedef enum kerf_cut_outcome {
    KERF_CUT_MISSED, /* or only grazed */
    KERF_CUT_PARTED,
    KERF_CUT_TOO_HARD, /* the plane crosses a part that is harder than the power */
    KERF_CUT_TOO_LARGE /* a piece would pass a limit */
} kerf_cut_outcome;

typedef struct kerf_cut_result {
    kerf_cut_outcome outcome;
    kerf_piece *pieces; /* if parted, at least two: one for each connected part, in a fixed order */
    size_t piece_count;
} kerf_cut_result;

/* The plane is in the shape's frame. `material` is that of the parts with none of their own. The list of pieces lives
 * in `scratch`. */
kerf_cut_result kerf_shape_cut(const kerf_shape *shape, kerf_plane plane, const kerf_material *material, double power,
                               kerf_arena *scratch);

#endif
