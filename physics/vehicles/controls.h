/* The controls of cars and aircraft, which hold from one kerf_body_drive to the next. */
#ifndef KERF_VEHICLES_CONTROLS_H
#define KERF_VEHICLES_CONTROLS_H

#include "kerf/vehicle.h"
#include "world/extensions.h"

extern const kerf_extension kerf_controls_extension;

/* Lets a body take controls, if it doesn't yet. They start at zero. */
void kerf_controls_fit(kerf_world *world, uint32_t slot);
/* All zero for a body that takes none. */
kerf_drive_input kerf_controls_of(const kerf_world *world, kerf_id id);

#endif
