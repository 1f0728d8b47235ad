/* What the world asks of cars and aircraft. */
#ifndef KERF_VEHICLES_VEHICLES_H
#define KERF_VEHICLES_VEHICLES_H

#include "vehicles/controls.h"

/* In the world's list, both follow kerf_controls_extension. */
extern const kerf_extension kerf_airframes_extension, kerf_vehicles_extension;

/* Each wakes what must move, and lists the drivers for the coming substeps. Wheels come last, so that they answer the
 * air's forces within the same substep. */
void kerf_prepare_airframes(kerf_world *world);
void kerf_prepare_vehicles(kerf_world *world);

#endif
