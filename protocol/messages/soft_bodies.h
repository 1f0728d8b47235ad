/* Soft bodies in states and snapshots. */
#ifndef KERF_MESSAGES_SOFT_BODIES_H
#define KERF_MESSAGES_SOFT_BODIES_H

#include "kerf/soft.h"
#include "schema/schema.h"

extern const kerf_schema kerf_soft_state_schema;

/* These write members of the map that is open. First, all that only a cut or a tear changes, but for its material. */
void kerf_put_soft_description(kerf_writer *writer, const kerf_soft_body_state *body, bool uvs);
void kerf_put_soft_positions(kerf_writer *writer, const kerf_world *world, const kerf_soft_body_state *body);
/* One of a state's list, as a map of its own. */
void kerf_put_soft_state(kerf_writer *writer, const kerf_world *world, const kerf_soft_body_state *body, bool uvs);
/* A state's list. It stops once the writer has written `max_bytes`. */
void kerf_put_soft_bodies(kerf_writer *writer, const kerf_world *world, bool uvs, size_t max_bytes);

#endif
