#include "simulation/tracking.h"

void kerf_tracking_feed(kerf_simulation *simulation) { (void)simulation; }

void kerf_tracking_finish(kerf_simulation *simulation) { (void)simulation; }
