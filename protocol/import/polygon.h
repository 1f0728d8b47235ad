/* Splits a face into triangles. Assimp's own step leaves holes where it finds no ear, and differs between releases. */
#ifndef KERF_IMPORT_POLYGON_H
#define KERF_IMPORT_POLYGON_H

#include "base/arena.h"
#include "math/vector.h"

/* Writes exactly `count` - 2 triangles that keep every edge of the face, so a closed mesh stays closed even where the
 * face is bent or crosses itself. A convex face becomes a fan from its first corner. */
void kerf_polygon_triangulate(kerf_vec3 *vertices, const uint32_t *corners, uint32_t count, kerf_arena *scratch,
                              uint32_t *triangles);

#endif
