/* Drops what a model has twice: repeated faces, the backs of double-sided ones, and the walls between its blocks. */
#ifndef KERF_GEOMETRY_TWINS_H
#define KERF_GEOMETRY_TWINS_H

#include "geometry/mesh.h"

/* The mesh must be welded. Returns how many triangles it has dropped. */
uint32_t kerf_drop_twins(kerf_mesh *mesh);

#endif
