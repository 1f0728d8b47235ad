/* Soft bodies as the server sends them, and the mirror's copy of one. */
#ifndef KERF_CLIENT_SOFT_BODIES_H
#define KERF_CLIENT_SOFT_BODIES_H

#include "messages.h"

/* By kerf_soft_type. */
extern const char *const kerf_client_soft_names[KERF_SOFT_FRAME + 1];

void kerf_message_read_soft_bodies(kerf_message_reader *in, const kerf_value *map, kerf_client_state *state);
/* Each must have as many positions as the mirror has been told of particles. */
void kerf_message_read_soft_poses(kerf_message_reader *in, const kerf_value *map, const kerf_mirror *mirror,
                                  kerf_mirror_snapshot *snapshot);
void kerf_message_feed_soft_body(kerf_message_reader *in, const kerf_value *map, kerf_mirror *mirror);

/* Without its positions and its material. */
kerf_client_soft_body *kerf_client_soft_body_copy(const kerf_client_soft_body *body);
void kerf_client_soft_body_free(void *copy);

#endif
