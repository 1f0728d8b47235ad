/* What a snapshot shows of one body, soft body or projectile. */
#ifndef KERF_PACKED_ENTITY_H
#define KERF_PACKED_ENTITY_H

#include "kerf/character.h"
#include "kerf/vehicle.h"

typedef enum kerf_entity_kind {
    KERF_ENTITY_BODY,
    KERF_ENTITY_SOFT_BODY,
    KERF_ENTITY_PROJECTILE,
    KERF_ENTITY_KIND_COUNT
} kerf_entity_kind;

typedef struct kerf_entity {
    kerf_id id;
    kerf_entity_kind kind;
    uint64_t revision;  /* for an encoder: while it stays the same, and is not 0, so does the rest */
    kerf_vec3 position; /* of a body or a projectile */
    kerf_quat rotation; /* of a body; of unit length */
    kerf_vec3 velocity; /* of a projectile. A body's only helps the encoder's first guess, and may be zero. */
    const kerf_character_state *character; /* or NULL */
    const kerf_vehicle_state *vehicle;     /* or NULL */
    /* As many as the vehicle has, with their index, position, rotation, radius, ground, slip and slip angle. */
    const kerf_wheel_state *wheels;
    const kerf_vec3 *particles; /* of a soft body, in the world */
    size_t particle_count;
} kerf_entity;

#endif
