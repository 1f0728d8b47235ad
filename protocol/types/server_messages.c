#include "types/server_messages.h"

#include "broadcast/snapshot_schema.h"
#include "messages/reply.h"
#include "messages/state_schema.h"

const kerf_schema *const kerf_replies[] = {
    &kerf_welcome_schema, &kerf_whole_ok_schema, &kerf_error_schema, &kerf_state_schema, NULL,
};

const kerf_schema *const kerf_notices[] = {
    &kerf_heartbeat_schema,         &kerf_goodbye_schema,
    &kerf_snapshot_schema,          &kerf_shape_message_schema,
    &kerf_material_message_schema,  &kerf_bodies_message_schema,
    &kerf_joints_message_schema,    &kerf_projectiles_message_schema,
    &kerf_soft_body_message_schema, NULL,
};
