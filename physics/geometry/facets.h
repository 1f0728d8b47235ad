/* Primitives as meshes, for drawing and cutting. Each triangle is a face of its own. */
#ifndef KERF_GEOMETRY_FACETS_H
#define KERF_GEOMETRY_FACETS_H

#include "geometry/mapping.h"
#include "geometry/solid.h"

/* A round primitive's facets stray from it by less than this part of its radius. */
#define KERF_FACET_ERROR 0.01

/* The mesh has the primitive's exact volume. */
kerf_mesh kerf_facet_primitive(const kerf_solid *solid, kerf_arena *arena);
uint32_t kerf_facet_count(const kerf_solid *solid);
/* Of one facet's corners; `high` is that of the facets' bounds. A box shows the whole texture on each side, and a
 * cylinder on each end; a round side has it once around, and from bottom to top. */
void kerf_facet_uvs(const kerf_solid *solid, const kerf_mesh *facets, kerf_vec3 high, size_t facet, kerf_uv uvs[3]);

#endif
