/* The state of a character, a vehicle and its wheels, but for their poses, as a row of whole numbers. */
#ifndef KERF_PACKED_DETAILS_H
#define KERF_PACKED_DETAILS_H

#include "packed/entity.h"

enum {
    KERF_CHARACTER_DETAILS = 12,
    KERF_VEHICLE_DETAILS = 4,
    KERF_WHEEL_DETAILS = 5,
    KERF_MAX_DETAILS = KERF_CHARACTER_DETAILS + KERF_VEHICLE_DETAILS + KERF_MAX_WHEELS * KERF_WHEEL_DETAILS
};

/* Fills in as many as the entity has, and returns that number. */
size_t kerf_details_of(const kerf_entity *entity, int64_t *details);

/* Each takes its own from `*details`, and moves that on. They leave poses and the number of wheels alone. */
void kerf_details_to_character(const int64_t **details, kerf_character_state *character);
void kerf_details_to_vehicle(const int64_t **details, kerf_vehicle_state *vehicle);
void kerf_details_to_wheel(const int64_t **details, kerf_wheel_state *wheel);

#endif
