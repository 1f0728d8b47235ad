/* The constructor of shapes that are made by carving. */
#include "base/error.h"
#include "cutting/carve.h"
#include "math/float_mode.h"

#include <stdio.h>
#include <string.h>

/* Checks an operand, and places it. */
static kerf_status place_operand(const kerf_part_def *def, const char *name, kerf_shape **shape, kerf_error *error) {
    if (!def) return kerf_fail(error, KERF_INVALID, name, "is missing");
    kerf_error own = {0};
    kerf_status status = kerf_shape_compound(def, 1, shape, &own);
    if (status == KERF_OK) return KERF_OK;
    const char *inner = strchr(own.place, '.');
    char place[sizeof own.place + 1];
    snprintf(place, sizeof place, "%s%s", name, inner ? inner : "");
    return kerf_fail(error, status, place, "%s", own.message);
}

KERF_IN_FLOAT_MODE static kerf_status combine(kerf_csg_op op, const kerf_shape *a, const kerf_shape *b,
                                              kerf_shape **shape, kerf_error *error) {
    if (op == KERF_CSG_UNION && bounds_longest(bounds_union(a->bounds, b->bounds)) > KERF_MAX_SIZE)
        return kerf_fail(error, KERF_INVALID, "b", "must span at most %g m together with a", KERF_MAX_SIZE);
    kerf_arena scratch = {0};
    kerf_material material = kerf_material_default();
    bool failed = false;
    kerf_carving carving = {kerf_fuse_shape(b, POSE_IDENTITY, &failed, &scratch), op, &material, HUGE_VAL, true};
    kerf_cut_result result =
        failed ? (kerf_cut_result){.outcome = KERF_CUT_TOO_LARGE} : kerf_carve(a, &carving, &scratch);
    if (result.outcome == KERF_CUT_CHANGED) *shape = result.pieces[0].shape;
    if (result.outcome == KERF_CUT_MISSED) *shape = kerf_shape_retain(a);
    kerf_arena_free(&scratch);
    if (result.outcome == KERF_CUT_TOO_LARGE)
        return kerf_fail(error, KERF_TOO_LARGE, "b", "crosses a too often, or the result has over %d triangles",
                         KERF_MAX_TRIANGLES);
    if (result.outcome != KERF_CUT_PARTED) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "op", "leaves nothing: %s",
                     op == KERF_CSG_SUBTRACT ? "b holds all of a" : "a and b don't overlap");
}

kerf_status kerf_shape_csg(kerf_csg_op op, const kerf_part_def *a, const kerf_part_def *b, kerf_shape **shape,
                           kerf_error *error) {
    if ((unsigned)op > KERF_CSG_UNION) return kerf_fail(error, KERF_INVALID, "op", "is not an operation");
    kerf_shape *placed[2] = {NULL, NULL};
    kerf_status status = place_operand(a, "a", &placed[0], error);
    if (status == KERF_OK) status = place_operand(b, "b", &placed[1], error);
    kerf_float_mode callers = kerf_float_mode_enter();
    if (status == KERF_OK) status = combine(op, placed[0], placed[1], shape, error);
    kerf_float_mode_leave(callers);
    kerf_shape_release(placed[0]);
    kerf_shape_release(placed[1]);
    return status;
}
