/* Fills a closed shape with tetrahedra that meet face to face. */
#ifndef KERF_SOFT_MAKING_TETRAHEDRA_H
#define KERF_SOFT_MAKING_TETRAHEDRA_H

#include "kerf/shape.h"
#include "soft/topology/simplices.h"

typedef struct kerf_tetrahedra {
    kerf_simplices simplices;
    kerf_vec3 *points;
    double volume_ratio; /* theirs, over the shape's */
} kerf_tetrahedra;

/* `resolution` is the number of cells along the longest side. With 0 the shape gets about `cells` in all, and more
 * if it needs them to be followed. The result lives in `arena`. */
kerf_status kerf_fill_with_tetrahedra(const kerf_shape *shape, uint32_t resolution, double cells, kerf_arena *arena,
                                      kerf_tetrahedra *filled, kerf_error *error);

#endif
