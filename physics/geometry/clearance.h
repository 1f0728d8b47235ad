/* Moves a tool's surface by a hair or two, so that none of it lies in the surface that it is to work on. */
#ifndef KERF_GEOMETRY_CLEARANCE_H
#define KERF_GEOMETRY_CLEARANCE_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

/* Gives each flat face of a mesh one number, from 0 on, and leaves their count in `cut_count`. */
void kerf_number_flat_faces(kerf_mesh *tool, kerf_arena *arena);

/* For each vertex of a tool whose faces are numbered so, a way to move that shifts its faces by about 1. Each goes the
 * way that leaves no sheet or gap where it lies in the mesh's surface. */
kerf_vec3 *kerf_clear_ways(const kerf_mesh *mesh, const kerf_mesh *tool, kerf_csg_op op, double hair,
                           kerf_arena *arena);

#endif
