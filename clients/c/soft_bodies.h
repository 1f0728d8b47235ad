/* Soft bodies as the server sends them. */
#ifndef KERF_CLIENT_SOFT_BODIES_H
#define KERF_CLIENT_SOFT_BODIES_H

#include "messages.h"

/* By kerf_soft_type. */
extern const char *const kerf_client_soft_names[KERF_SOFT_FRAME + 1];

void kerf_message_read_soft_bodies(kerf_message_reader *in, const kerf_value *map, kerf_client_state *state);
/* All but its positions. NULL for a type that only a later server knows. */
kerf_client_soft_body *kerf_message_read_soft_body(kerf_message_reader *in, const kerf_value *map);
/* The map's `positions`, which must be so many. */
const kerf_vec3 *kerf_message_read_particles(kerf_message_reader *in, const kerf_value *map, size_t particle_count);

#endif
