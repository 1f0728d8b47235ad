#include "simulation/tracking.h"

#include "track/writer.h"

void kerf_tracking_feed(kerf_simulation *simulation) {
    if (!simulation->tracking) simulation->tracking = kerf_track_writer_create();
    kerf_track_writer_add(simulation->tracking, simulation->recorder, simulation->world, simulation->refusals.items,
                          simulation->refusals.count);
}

void kerf_tracking_finish(kerf_simulation *simulation) {
    if (simulation->tracking) kerf_track_writer_finish(simulation->tracking, simulation->recorder, simulation->world);
    simulation->tracking = NULL;
}
