/* Joins the vertices that files split: at seams of texture or shading, or at every triangle. */
#ifndef KERF_GEOMETRY_WELD_H
#define KERF_GEOMETRY_WELD_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

/* The part of a solid's size across which open edges are always welded. */
#define KERF_SOLID_WELD 1e-5

/* Equal vertices become one. So do those within `tolerance`, but only along open edges, so that fine detail is safe.
 * Triangles that collapse are dropped; each other's face is its index in `def`. Counts its work in `repairs`. */
kerf_mesh kerf_weld(const kerf_mesh_def *def, double tolerance, kerf_repairs *repairs, kerf_arena *arena);

/* For each vertex, the first that equals it. */
uint32_t *kerf_match_equal(const kerf_mesh *mesh, kerf_arena *arena);
/* The same, where their two `uvs` must be equal too, unless those are NULL. */
uint32_t *kerf_match_mapped(const kerf_vec3 *vertices, const double *uvs, size_t count, kerf_arena *arena);

/* Gives each corner its vertex's match, and drops the triangles that collapse. */
void kerf_rename_corners(kerf_mesh *mesh, const uint32_t *matches);

/* Makes equal vertices one, and nothing more. The result may share the mesh's arrays. */
kerf_mesh kerf_weld_equal(kerf_mesh mesh, kerf_arena *arena);

#endif
