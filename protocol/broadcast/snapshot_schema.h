/* The tables of snapshots and of what leads up to them. Their writers join encoded parts, so no row names a member. */
#ifndef KERF_BROADCAST_SNAPSHOT_SCHEMA_H
#define KERF_BROADCAST_SNAPSHOT_SCHEMA_H

#include "schema/schema.h"

extern const kerf_schema kerf_snapshot_schema, kerf_missed_schema, kerf_body_pose_schema, kerf_soft_pose_schema;
extern const kerf_schema kerf_shape_message_schema, kerf_material_message_schema, kerf_bodies_message_schema,
    kerf_joints_message_schema, kerf_projectiles_message_schema, kerf_soft_body_message_schema;
extern const kerf_schema kerf_projectile_description_schema;

#endif
