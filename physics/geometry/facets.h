/* Primitives as meshes, for drawing and cutting. Each triangle is a face of its own. */
#ifndef KERF_GEOMETRY_FACETS_H
#define KERF_GEOMETRY_FACETS_H

#include "geometry/solid.h"

/* A round primitive's facets stray from it by less than this part of its radius. */
#define KERF_FACET_ERROR 0.01

/* The mesh has the primitive's exact volume. */
kerf_mesh kerf_facet_primitive(const kerf_solid *solid, kerf_arena *arena);
uint32_t kerf_facet_count(const kerf_solid *solid);

#endif
