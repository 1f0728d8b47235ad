/* What states and snapshots show of characters, vehicles and wings. */
#ifndef KERF_MESSAGES_EQUIPMENT_H
#define KERF_MESSAGES_EQUIPMENT_H

#include "packed/entity.h"
#include "schema/schema.h"

extern const kerf_schema kerf_character_state_schema, kerf_vehicle_state_schema, kerf_wheel_pose_schema,
    kerf_wheel_state_schema, kerf_aero_state_schema, kerf_wing_state_schema;

/* Writes a body's `character`, `vehicle` and `aero`, as members of the map that is open. */
void kerf_put_equipment(kerf_writer *writer, const kerf_world *world, kerf_id id);
/* The same, with only what a game needs to predict and draw. */
void kerf_put_shown_equipment(kerf_writer *writer, const kerf_entity *body);
/* The same with all the keys that a state has. */
void kerf_put_stated_equipment(kerf_writer *writer, const kerf_entity *body);

#endif
