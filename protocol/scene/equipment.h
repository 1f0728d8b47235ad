/* The tables of what a body may be given beside its shape: legs, wheels and wings. */
#ifndef KERF_SCENE_EQUIPMENT_H
#define KERF_SCENE_EQUIPMENT_H

#include "kerf/aero.h"
#include "kerf/character.h"
#include "schema/schema.h"

typedef struct kerf_aero_spec {
    kerf_aero_def def;
    kerf_target controlled_by;
} kerf_aero_spec;

extern const kerf_schema kerf_character_schema;
extern const kerf_schema kerf_vehicle_schema, kerf_wheel_schema, kerf_suspension_schema, kerf_tire_schema,
    kerf_engine_schema;
extern const kerf_schema kerf_aero_schema, kerf_wing_schema, kerf_thruster_schema, kerf_deflection_schema,
    kerf_power_schema;

/* For a number that the physics works out when it is 0. */
#define KERF_DERIVED(how) .presence = KERF_OPTIONAL, .otherwise = (how)

#endif
