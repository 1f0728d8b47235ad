/* Takes parts off a compound whole, without cutting any solid. */
#ifndef KERF_BALLISTICS_DETACH_H
#define KERF_BALLISTICS_DETACH_H

#include "cutting/shape_cut.h"

/* `detached` has a flag for each part, and becomes the result's `wounded`. What only they held comes loose too. */
kerf_cut_result kerf_shape_detach(const kerf_shape *shape, bool *detached, double density, kerf_arena *scratch);

#endif
