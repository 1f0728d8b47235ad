/* Feeds the track of a simulation that is being recorded. */
#ifndef KERF_SIMULATION_TRACKING_H
#define KERF_SIMULATION_TRACKING_H

#include "simulation/simulation.h"

/* Adds the world's present tick, with its events. Ticks come in a row; the first may be any, and opens a seek point.
 * A block ends at least at each multiple of KERF_FLUSH_TICKS. */
void kerf_tracking_feed(kerf_simulation *simulation);
/* Hands the recorder what is left, and frees `simulation->tracking`. There may have been no tick. */
void kerf_tracking_finish(kerf_simulation *simulation);

#endif
