/* The table of characters. */
#include "scene/equipment.h"

#define ROW(member, ...) KERF_MEMBER_ROW(NUMBER, kerf_character_def, member, __VA_ARGS__)

static const kerf_field fields[] = {
    ROW(step_height, "The highest step that it walks up or down", .fallback = {0.35},
        .high = KERF_MAX_CHARACTER_HEIGHT),
    ROW(max_slope, "It slides down anything steeper", .fallback = {0.8}, .high = KERF_MAX_CHARACTER_SLOPE),
    ROW(jump_speed, "m/s", .fallback = {5}, .high = KERF_MAX_SPEED),
    ROW(acceleration, "m/s² towards the velocity wanted, on the ground", .fallback = {50},
        .high = KERF_MAX_CHARACTER_ACCELERATION),
    ROW(air_acceleration, "The same off it", .fallback = {10}, .high = KERF_MAX_CHARACTER_ACCELERATION),
    ROW(push_force, "N: the most with which it pushes what is in its way", .fallback = {500},
        .high = KERF_MAX_CHARACTER_FORCE),
};

const kerf_schema kerf_character_schema = {
    .name = "character", .size = sizeof(kerf_character_def), KERF_FIELDS(fields)};
