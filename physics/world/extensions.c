#include "world/extensions.h"

#include "ballistics/ballistics.h"
#include "character/characters.h"
#include "cuts/cuts.h"
#include "cuts/hazards.h"
#include "cuts/limbs.h"
#include "history/history.h"
#include "joints/joints.h"
#include "queries/nearby.h"
#include "queries/sensors.h"
#include "soft/keeping/keeper.h"
#include "vehicles/vehicles.h"
#include "world/world.h"

const kerf_extension *const kerf_extensions[] = {
    &kerf_joint_extension,     &kerf_nearby_extension,     &kerf_sensor_extension,
    &kerf_character_extension, &kerf_controls_extension,   &kerf_airframes_extension,
    &kerf_vehicles_extension,  &kerf_history_extension,    &kerf_lineage_extension,
    &kerf_hazard_extension,    &kerf_ballistics_extension, &kerf_limb_extension,
    &kerf_waiting_extension,   &kerf_soft_extension,       NULL,
};

uint32_t kerf_succession_heir(const kerf_world *world, const kerf_succession *succession, kerf_vec3 point) {
    uint32_t heir = KERF_NONE;
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < succession->piece_count; i++) {
        const kerf_body *piece = &world->dynamics.bodies.items[succession->pieces[i]];
        double distance = kerf_shape_distance(piece->shape, pose_unapply(kerf_body_pose(piece), point));
        heir = distance < nearest ? succession->pieces[i] : heir;
        nearest = real_min(distance, nearest);
    }
    return heir;
}

/* How far a cut may move a surface that it leaves: a round solid becomes facets. */
static double surface_error(const kerf_shape *shape) {
    double error = 0;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++)
        for (size_t i = 0; i < part->solid_count; i++)
            error = real_max(error, part->solids[i]->precision.hair + part->solids[i]->precision.facet_error);
    return error;
}

/* A point that stood off the body holds while some matter is within twice that distance. */
double kerf_holding_distance(const kerf_shape *whole, kerf_vec3 point, const kerf_shape *piece) {
    return 2 * (kerf_shape_distance(whole, point) + surface_error(piece));
}

uint32_t kerf_succession_holder(const kerf_world *world, const kerf_succession *succession, kerf_vec3 point) {
    uint32_t heir = kerf_succession_heir(world, succession, point);
    if (heir == KERF_NONE) return KERF_NONE;
    const kerf_body *piece = &world->dynamics.bodies.items[heir];
    kerf_pose whole = kerf_body_pose(&world->dynamics.bodies.items[succession->parent]);
    double reach = kerf_holding_distance(succession->shape, pose_unapply(whole, point), piece->shape);
    return kerf_shape_distance(piece->shape, pose_unapply(kerf_body_pose(piece), point)) <= reach ? heir : KERF_NONE;
}
