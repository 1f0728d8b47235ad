/* Whether joints still hold the parts of an aircraft together. */
#ifndef KERF_VEHICLES_TIES_H
#define KERF_VEHICLES_TIES_H

#include "world/world.h"

/* Whether a chain of joints leads from one slot to the other, through bodies that aren't static. The search looks no
 * further once KERF_MAX_AIRCRAFT_BODIES lie nearer. */
bool kerf_joints_connect(const kerf_world *world, uint32_t from, uint32_t to);

#endif
