/* A soft body as it stands, as a glTF mesh. */
#ifndef KERF_EXPORT_SOFT_MESH_H
#define KERF_EXPORT_SOFT_MESH_H

#include "export/glb.h"
#include "kerf/soft.h"

/* Its triangles, and a tube for each segment. The vertices are from `*origin`, in the world. Returns its index. */
size_t kerf_glb_add_soft_mesh(kerf_glb *glb, const kerf_world *world, const kerf_soft_body_state *body,
                              const char *name, size_t material, kerf_vec3 *origin);

#endif
