/* A shape's triangles, as states and `shape` messages carry them. */
#ifndef KERF_MESSAGES_MESH_H
#define KERF_MESSAGES_MESH_H

#include "scene/painting.h"
#include "schema/schema.h"

extern const kerf_schema kerf_mesh_schema, kerf_group_schema, kerf_model_schema;

/* Writes members of the map that is open. `material` is the body's. */
void kerf_put_mesh(kerf_writer *writer, const kerf_shape *shape, const kerf_material *material);
/* Of those, all but `groups`; and `groups` alone. */
void kerf_put_triangles(kerf_writer *writer, const kerf_painting *painting);
void kerf_put_groups(kerf_writer *writer, kerf_painting *painting);

#endif
