/* A mesh as the server sends it, and the mirror's copy of one. */
#ifndef KERF_CLIENT_MESH_H
#define KERF_CLIENT_MESH_H

#include "messages.h"
#include "packed/mesh.h"

const kerf_client_mesh *kerf_message_read_mesh(kerf_message_reader *in, const kerf_value *map);
/* The map gives its groups. */
const kerf_client_mesh *kerf_message_read_packed_mesh(kerf_message_reader *in, const kerf_value *map,
                                                      const kerf_packed_mesh *packed, kerf_mesh_frame frame);

kerf_client_mesh *kerf_client_mesh_copy(const kerf_client_mesh *mesh);
void kerf_client_mesh_free(void *copy);

#endif
