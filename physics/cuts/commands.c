/* Checks a cut or a carve, and carries it out. */
#include "base/error.h"
#include "cuts/cuts.h"
#include "history/history.h"
#include "math/float_mode.h"
#include "soft/keeping/cuts.h"

#include <float.h>

kerf_cut_def kerf_cut_def_default(void) { return (kerf_cut_def){.normal = {0, 1, 0}, .power = 1}; }

kerf_carve_def kerf_carve_def_default(void) { return (kerf_carve_def){.rotation = QUAT_IDENTITY, .power = 1}; }

/* Only a target can be one that is not cuttable. */
static void keep_cuttable(kerf_world *world, kerf_meetings *meetings, kerf_id cutter, bool say_so) {
    size_t kept = 0;
    for (size_t i = 0; i < meetings->count; i++) {
        uint32_t slot = meetings->items[i].slot;
        if (world->identities.items[slot].cuttable)
            meetings->items[kept++] = meetings->items[i];
        else if (say_so)
            kerf_block_cut(world, world->dynamics.bodies.items[slot].id, cutter, "not_cuttable");
    }
    meetings->count = kept;
}

/* The bodies are listed first, so that the stroke doesn't go on to its own pieces. */
static void strike(kerf_world *world, const kerf_aim *aim) {
    kerf_meetings meetings = {0};
    kerf_rifts rifts = {0};
    kerf_find_meetings(world, aim, &meetings);
    bool met_a_joint = kerf_sever_joints(world, aim, &rifts);
    keep_cuttable(world, &meetings, aim->stroke.cutter, !met_a_joint);
    kerf_schedule_cuts(world, &meetings, &rifts);
    kerf_report_sections(world, &rifts);
    kerf_array_free(meetings);
}

/* Making room may cut the target, so what is left of it is looked up after that. */
static kerf_status strike_at(kerf_world *world, kerf_aim aim, kerf_id target, kerf_error *error) {
    kerf_indices targets = {0};
    if (target && !kerf_descendants(world, target, aim.tick, &targets))
        return kerf_world_find_slot(world, target, &(uint32_t){0}, error);
    kerf_make_room_for_cuts(world);
    targets.count = 0;
    if (target) kerf_descendants(world, target, aim.tick, &targets);
    aim.targets = target ? &targets : NULL;
    strike(world, &aim);
    kerf_array_free(targets);
    return KERF_OK;
}

static kerf_status check_corners(const kerf_cut_def *cut, kerf_blade *blade, kerf_error *error) {
    if (!cut->blade || cut->corner_count < 3 || cut->corner_count > KERF_MAX_BLADE_CORNERS)
        return kerf_fail(error, KERF_INVALID, "blade", "must have 3 or 4 corners");
    for (size_t i = 0; i < cut->corner_count; i++) {
        if (kerf_check_vector(cut->blade[i], KERF_MAX_COORDINATE, "", error) == KERF_OK) continue;
        kerf_error_within(error, "blade[%zu]", i);
        return KERF_INVALID;
    }
    if (kerf_blade_make(cut->blade, cut->corner_count, blade)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "blade", "its corners lie on one line, so it sweeps no area");
}

static kerf_status check_blade(const kerf_cut_def *cut, kerf_blade *blade, kerf_error *error) {
    if (cut->blade || cut->corner_count) return check_corners(cut, blade, error);
    kerf_vec3 normal = cut->normal;
    KERF_TRY(kerf_check_vector(cut->point, KERF_MAX_COORDINATE, "point", error));
    KERF_TRY(kerf_check_direction(&normal, "normal", error));
    *blade = kerf_blade_endless((kerf_plane){normal, vec3_dot(normal, cut->point)});
    return KERF_OK;
}

static kerf_status check_cutter(const kerf_world *world, kerf_id cutter, kerf_error *error) {
    if (!cutter || kerf_directory_slot(&world->directory, cutter) != KERF_NONE) return KERF_OK;
    return kerf_fail(error, KERF_NOT_FOUND, "cutter", "there is no such body");
}

KERF_IN_FLOAT_MODE static kerf_status cut_world(kerf_world *world, const kerf_cut_def *cut, kerf_error *error) {
    kerf_aim aim = {.stroke = {.power = cut->power, .push = cut->push, .cutter = cut->cutter}, .extend = cut->extend};
    KERF_TRY(check_blade(cut, &aim.stroke.blade, error));
    KERF_TRY(kerf_check_range(cut->power, 0, DBL_MAX, "power", error));
    KERF_TRY(kerf_check_range(cut->push, 0, KERF_MAX_SPEED, "push", error));
    KERF_TRY(kerf_check_range(cut->extend, 0, KERF_MAX_SIZE, "extend", error));
    KERF_TRY(kerf_check_range(cut->width, 0, KERF_MAX_SIZE, "width", error));
    KERF_TRY(kerf_seen_tick(world, cut->seen_tick, &aim.tick, error));
    KERF_TRY(check_cutter(world, cut->cutter, error));
    aim.stroke.blade.width = cut->width;
    if (kerf_cut_soft_bodies(world, &aim.stroke.blade, cut)) return KERF_OK;
    return strike_at(world, aim, cut->target, error);
}

kerf_status kerf_world_cut(kerf_world *world, const kerf_cut_def *cut, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, cut_world(world, cut, error));
}

KERF_IN_FLOAT_MODE static kerf_status carve_world(kerf_world *world, const kerf_carve_def *carve, kerf_error *error) {
    kerf_aim aim = {.stroke = {.tool = {carve->shape, {carve->position, carve->rotation}, carve->op},
                               .power = carve->power,
                               .cutter = carve->cutter}};
    if (!carve->shape) return kerf_fail(error, KERF_INVALID, "shape", "a carve needs a shape");
    if (!carve->shape->convex_count) return kerf_fail(error, KERF_INVALID, "shape", "level geometry can't carve");
    if ((unsigned)carve->op > KERF_CSG_UNION) return kerf_fail(error, KERF_INVALID, "op", "is not a kerf_csg_op");
    if (!carve->target && carve->op != KERF_CSG_SUBTRACT)
        return kerf_fail(error, KERF_INVALID, "target", "is required for an intersection or a union");
    KERF_TRY(kerf_check_vector(carve->position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(&aim.stroke.tool.pose.rotation, "rotation", error));
    KERF_TRY(kerf_check_range(carve->power, 0, DBL_MAX, "power", error));
    KERF_TRY(kerf_seen_tick(world, carve->seen_tick, &aim.tick, error));
    KERF_TRY(check_cutter(world, carve->cutter, error));
    return strike_at(world, aim, carve->target, error);
}

kerf_status kerf_world_carve(kerf_world *world, const kerf_carve_def *carve, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, carve_world(world, carve, error));
}
