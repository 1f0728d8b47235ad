/* Cuts and carves a whole shape, into shapes that are ready for bodies. */
#ifndef KERF_CUTTING_SHAPE_CUT_H
#define KERF_CUTTING_SHAPE_CUT_H

#include "cutting/blade.h"
#include "geometry/shape.h"

typedef struct kerf_piece {
    kerf_shape *shape; /* one reference, which passes to the caller */
    kerf_vec3 origin;  /* its centre of mass in the parent's frame, and its own frame's origin; the axes are the same */
    bool in_front;     /* where it was parted, it is on the side that the blade's normal points to */
} kerf_piece;

typedef enum kerf_cut_outcome {
    KERF_CUT_MISSED,   /* or only grazed */
    KERF_CUT_PARTED,   /* there is a piece for each connected part; or none, if nothing is left */
    KERF_CUT_CHANGED,  /* there is one piece, in the parent's frame: its origin is zero */
    KERF_CUT_TOO_HARD, /* a part that is harder than the power has stopped it */
    KERF_CUT_TOO_LARGE /* a piece would pass a limit */
} kerf_cut_outcome;

typedef struct kerf_cut_result {
    kerf_cut_outcome outcome;
    kerf_piece *pieces; /* in a fixed order */
    size_t piece_count;
    bool *wounded; /* if it is parted or changed: for each of the parent's parts, whether its own solid was cut into */
    bool resisted; /* a slot or a carve has changed some parts, but left one that is too hard */
} kerf_cut_result;

/* The blade is in the shape's frame. `material` is that of the parts with none of their own. The result's lists live
 * in `scratch`. */
kerf_cut_result kerf_shape_cut(const kerf_shape *shape, const kerf_blade *blade, const kerf_material *material,
                               double power, kerf_arena *scratch);

/* A shape that another is carved with. It is no level, and need not be convex. */
typedef struct kerf_tool {
    const kerf_shape *shape;
    kerf_pose pose; /* in the other's frame */
    kerf_csg_op op;
} kerf_tool;

/* An intersection with a tool that misses leaves nothing. A union with one that doesn't touch is a miss. */
kerf_cut_result kerf_shape_carve(const kerf_shape *shape, const kerf_tool *tool, const kerf_material *material,
                                 double power, kerf_arena *scratch);

#endif
