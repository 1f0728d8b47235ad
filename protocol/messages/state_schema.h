/* The whole of what states and answers hold, where their writers join several tables or write keys by hand. */
#ifndef KERF_MESSAGES_STATE_SCHEMA_H
#define KERF_MESSAGES_STATE_SCHEMA_H

#include "schema/schema.h"

extern const kerf_schema kerf_state_schema, kerf_whole_body_schema, kerf_whole_soft_body_schema, kerf_soft_form_schema,
    kerf_soft_cap_schema;
extern const kerf_schema kerf_vehicle_pose_schema, kerf_shown_material_schema, kerf_whole_ok_schema;

#endif
