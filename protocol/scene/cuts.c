#include "scene/cuts.h"

#include "base/error.h"
#include "cutting/blade.h"
#include "kerf/joint.h"
#include "kerf/soft.h"
#include "scene/target.h"

kerf_status kerf_cut_spec_check(const kerf_cut_spec *spec, kerf_error *error) {
    if (spec->def.blade && (spec->point || spec->normal))
        return kerf_fail(error, KERF_INVALID, spec->point ? "point" : "normal", "a cut with a blade has no plane");
    if (spec->def.blade && !kerf_blade_make(spec->def.blade, spec->def.corner_count, &(kerf_blade){0}))
        return kerf_fail(error, KERF_INVALID, "blade", "its corners lie on one line, so it sweeps no area");
    if (spec->def.blade || (spec->point && spec->normal)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, spec->point ? "normal" : "point", "is required for a cut with no blade");
}

kerf_status kerf_carve_spec_check(const kerf_carve_spec *spec, kerf_target target, kerf_error *error) {
    if (spec->shape.type == KERF_SPEC_HEIGHTFIELD)
        return kerf_fail(error, KERF_INVALID, "shape", "a heightfield is no solid, so it can't carve");
    if (spec->def.op == KERF_CSG_SUBTRACT || target.id || target.name) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "target", "is required for an intersection or a union");
}

kerf_status kerf_carve_spec_prepare(kerf_carve_spec *spec, const kerf_loader *loader, kerf_document *document,
                                    kerf_error *error) {
    size_t warned = document->warnings.count;
    kerf_status status = kerf_shape_build(&spec->shape, false, loader, document, &spec->def.shape, error);
    return kerf_document_within(document, warned, status, error, "shape");
}

/* An id may be that of a body that has been cut since, which the world judges. A name has passed to the largest piece,
 * and stands for the body that had it at the tick. */
static kerf_status find_as_seen(const kerf_world *world, kerf_target target, const uint64_t *seen_tick, kerf_id *id,
                                kerf_error *error) {
    *id = target.id;
    if (!target.name && !kerf_joint_get(world, target.id, &(kerf_joint_state){0})) return KERF_OK;
    KERF_TRY(kerf_target_any_body(world, target, "target", id, error));
    if (seen_tick && !kerf_soft_body_get(world, *id, &(kerf_soft_body_state){0}))
        *id = kerf_body_ancestor(world, *id, *seen_tick);
    return KERF_OK;
}

kerf_status kerf_cut_spec_apply(const kerf_cut_spec *spec, kerf_target target, kerf_world *world, kerf_error *error) {
    kerf_cut_def cut = spec->def;
    if (!cut.blade) {
        cut.point = *spec->point;
        cut.normal = *spec->normal;
    }
    KERF_TRY(find_as_seen(world, target, cut.seen_tick, &cut.target, error));
    KERF_TRY(kerf_target_body(world, spec->cutter, "cutter", &cut.cutter, error));
    return kerf_world_cut(world, &cut, error);
}

kerf_status kerf_carve_spec_apply(const kerf_carve_spec *spec, kerf_target target, kerf_world *world,
                                  kerf_error *error) {
    kerf_carve_def carve = spec->def;
    KERF_TRY(find_as_seen(world, target, carve.seen_tick, &carve.target, error));
    KERF_TRY(kerf_target_body(world, spec->cutter, "cutter", &carve.cutter, error));
    if (kerf_soft_body_get(world, carve.target, &(kerf_soft_body_state){0}))
        return kerf_fail(error, KERF_INVALID, "target", "a soft body can be cut, but not carved");
    return kerf_world_carve(world, &carve, error);
}
