/* One cut or carve, in the world's frame or in a body's. */
#ifndef KERF_CUTS_STROKE_H
#define KERF_CUTS_STROKE_H

#include "cutting/shape_cut.h"

typedef struct kerf_stroke {
    kerf_blade blade;
    kerf_tool tool; /* of a carve; a cut's has no shape */
    double power, push;
    uint64_t cutter; /* the id that its events name, or 0 */
} kerf_stroke;

static inline bool kerf_stroke_carves(const kerf_stroke *stroke) { return stroke->tool.shape; }
/* Whether it changes a body's volume. */
static inline bool kerf_stroke_burns(const kerf_stroke *stroke) {
    return stroke->tool.shape || stroke->blade.width > 0;
}
/* For events. */
static inline const char *kerf_stroke_reason(const kerf_stroke *stroke) {
    return stroke->tool.shape ? "carved" : "cut";
}

/* As it is seen from a frame. It shares the tool's shape. */
kerf_stroke kerf_stroke_within(const kerf_stroke *stroke, kerf_pose frame);
/* Holds the blade or the tool. */
kerf_bounds kerf_stroke_bounds(const kerf_stroke *stroke);
/* False only if it surely changes nothing within the bounds. */
bool kerf_stroke_may_meet(const kerf_stroke *stroke, kerf_bounds bounds);

/* What it takes to run it, in triangles under a plane. */
uint64_t kerf_stroke_work(const kerf_stroke *stroke, const kerf_shape *shape);
kerf_cut_result kerf_stroke_run(const kerf_stroke *stroke, const kerf_shape *shape, const kerf_material *material,
                                kerf_arena *scratch);

/* A copy with its own reference to the tool's shape, and the way to give that up. */
kerf_stroke kerf_stroke_keep(const kerf_stroke *stroke);
void kerf_stroke_release(const kerf_stroke *stroke);

/* Strokes with equal hashes can stand for each other. */
uint64_t kerf_stroke_hash(const kerf_stroke *stroke);

void kerf_stroke_write(kerf_bytes *out, const kerf_stroke *stroke);
/* Release the result, even if the reader fails. */
kerf_stroke kerf_stroke_read(kerf_reader *in);

#endif
