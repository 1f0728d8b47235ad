/* What states and snapshots show of characters, vehicles and wings. */
#ifndef KERF_MESSAGES_EQUIPMENT_H
#define KERF_MESSAGES_EQUIPMENT_H

#include "kerf/world.h"
#include "schema/schema.h"

typedef enum kerf_detail {
    KERF_DETAIL_SHOWN, /* what a game needs to predict and draw */
    KERF_DETAIL_FULL
} kerf_detail;

extern const kerf_schema kerf_character_state_schema, kerf_vehicle_state_schema, kerf_wheel_pose_schema,
    kerf_wheel_state_schema, kerf_aero_state_schema, kerf_wing_state_schema;

/* Writes a body's `character` and `vehicle`, and in full detail its `aero`, as members of the map that is open. Returns
 * whether it has any. */
bool kerf_put_equipment(kerf_writer *writer, const kerf_world *world, kerf_id id, kerf_detail detail);

#endif
