#include "packed/details.h"

#include "packed/motion.h"

#define FINE_STEPS 1000.0 /* of speeds, normals, angles and radii */
#define SLIP_STEPS 100.0
#define ENGINE_STEPS 4.0

size_t kerf_details_of(const kerf_entity *entity, int64_t *details) {
    const int64_t *start = details;
    const kerf_character_state *character = entity->character;
    if (character) {
        details[0] = character->sequence;
        details[1] = character->grounded;
        details[2] = (int64_t)character->ground;
        kerf_quantize_vec3(character->velocity, FINE_STEPS, details + 3);
        kerf_quantize_vec3(character->ground_normal, FINE_STEPS, details + 6);
        kerf_quantize_vec3(character->ground_velocity, FINE_STEPS, details + 9);
        details += KERF_CHARACTER_DETAILS;
    }
    const kerf_vehicle_state *vehicle = entity->vehicle;
    if (!vehicle) return (size_t)(details - start);
    *details++ = kerf_quantize(vehicle->speed, FINE_STEPS);
    *details++ = kerf_quantize(vehicle->engine_speed, ENGINE_STEPS);
    *details++ = vehicle->gear;
    *details++ = kerf_quantize(vehicle->steer_angle, FINE_STEPS);
    for (size_t i = 0; i < vehicle->wheel_count; i++) {
        const kerf_wheel_state *wheel = &entity->wheels[i];
        *details++ = (int64_t)wheel->index;
        *details++ = kerf_quantize(wheel->radius, FINE_STEPS);
        *details++ = (int64_t)wheel->ground;
        *details++ = kerf_quantize(wheel->slip, SLIP_STEPS);
        *details++ = kerf_quantize(wheel->slip_angle, SLIP_STEPS);
    }
    return (size_t)(details - start);
}

void kerf_details_to_character(const int64_t **details, kerf_character_state *character) {
    const int64_t *row = *details;
    character->sequence = (uint32_t)row[0];
    character->grounded = row[1] != 0;
    character->ground = (kerf_id)row[2];
    character->velocity = kerf_steps_vec3(row + 3, FINE_STEPS);
    character->ground_normal = kerf_steps_vec3(row + 6, FINE_STEPS);
    character->ground_velocity = kerf_steps_vec3(row + 9, FINE_STEPS);
    *details += KERF_CHARACTER_DETAILS;
}

void kerf_details_to_vehicle(const int64_t **details, kerf_vehicle_state *vehicle) {
    const int64_t *row = *details;
    vehicle->speed = (double)row[0] / FINE_STEPS;
    vehicle->engine_speed = (double)row[1] / ENGINE_STEPS;
    vehicle->gear = (int)real_clamp((double)row[2], -1, KERF_MAX_GEARS);
    vehicle->steer_angle = (double)row[3] / FINE_STEPS;
    *details += KERF_VEHICLE_DETAILS;
}

void kerf_details_to_wheel(const int64_t **details, kerf_wheel_state *wheel) {
    const int64_t *row = *details;
    wheel->index = (size_t)row[0];
    wheel->radius = (double)row[1] / FINE_STEPS;
    wheel->ground = (kerf_id)row[2];
    wheel->slip = (double)row[3] / SLIP_STEPS;
    wheel->slip_angle = (double)row[4] / SLIP_STEPS;
    *details += KERF_WHEEL_DETAILS;
}
