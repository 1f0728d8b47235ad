/* The soft bodies' phases of a step. */
#ifndef KERF_SOFT_SOLVER_SOLVER_H
#define KERF_SOFT_SOLVER_SOLVER_H

#include "kerf/world.h"

/* Once contacts are updated: wakes what is near to anything awake, and lists the groups as guests of the substeps. */
void kerf_plan_soft_bodies(kerf_world *world);
/* Once islands have been put to sleep. Lists the bodies that were stepped, and their overstrains. */
void kerf_finish_soft_bodies(kerf_world *world);

/* Wakes those that feel the air. */
void kerf_soft_feel_wind(kerf_world *world);

#endif
