/* Cuts and tears of the soft bodies in a world. */
#ifndef KERF_SOFT_KEEPING_CUTS_H
#define KERF_SOFT_KEEPING_CUTS_H

#include "cutting/blade.h"
#include "kerf/cut.h"

/* Carries out a checked cut, whose blade is given, on the soft bodies as they stand. Raises KERF_EVENT_CUT or
 * KERF_EVENT_CUT_BLOCKED for each. Returns whether its target is one of them, so that nothing is left to do. */
bool kerf_cut_soft_bodies(kerf_world *world, const kerf_blade *blade, const kerf_cut_def *cut);

/* Ends a step: tears what it has left overstrained, and raises KERF_EVENT_TORN. */
void kerf_tear_soft_bodies(kerf_world *world);

#endif
