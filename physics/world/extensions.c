#include "world/extensions.h"

#include "character/characters.h"
#include "joints/joints.h"
#include "queries/nearby.h"
#include "queries/sensors.h"
#include "vehicles/vehicles.h"
#include "world/world.h"

const kerf_extension *const kerf_extensions[] = {
    &kerf_joint_extension,    &kerf_nearby_extension,    &kerf_sensor_extension,   &kerf_character_extension,
    &kerf_controls_extension, &kerf_airframes_extension, &kerf_vehicles_extension, NULL,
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
