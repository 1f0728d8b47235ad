/* Cuts with a blade that has a width. */
#ifndef KERF_CUTTING_SLOT_H
#define KERF_CUTTING_SLOT_H

#include "cutting/shape_cut.h"

kerf_cut_result kerf_burn_slot(const kerf_shape *shape, const kerf_blade *blade, const kerf_material *material,
                               double power, kerf_arena *scratch);

#endif
