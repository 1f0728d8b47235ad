/* Divides a solid into cells that are nearly convex. */
#ifndef KERF_GEOMETRY_DECOMPOSE_H
#define KERF_GEOMETRY_DECOMPOSE_H

#include "geometry/cell.h"
#include "geometry/split.h"

/* No cell of a solid is split once it has this many. One split can add several, and so can a cut. */
#define KERF_MAX_CELLS 64
/* No split leaves more than this. */
#define KERF_GREATEST_CELL_COUNT 256

/* The cell of a region of a solid whose longest side is `size`; `whole` if the region is all of it. */
kerf_cell *kerf_cell_of_region(const kerf_fragment *region, bool whole, double size, kerf_arena *scratch);

/* Replaces one of a solid's cells by its parts, without searching for the best plane: one takes its place, and the
 * others go last. Returns false if it has left the cell as it was. */
bool kerf_split_cell(kerf_cells *cells, size_t index, const kerf_fragment *solid, double hair, kerf_arena *scratch);
bool kerf_split_cell_along(kerf_cells *cells, size_t index, kerf_plane plane, const kerf_fragment *solid, double hair,
                           kerf_arena *scratch);

/* The cells of a new solid. `share` is its part of its model's volume: a small one gets fewer. */
kerf_cells kerf_decompose(const kerf_fragment *solid, double share, double hair);

#endif
