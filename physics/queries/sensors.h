/* Sensors: which bodies are in them, and the events as those come and go. Only what has moved is looked at. */
#ifndef KERF_QUERIES_SENSORS_H
#define KERF_QUERIES_SENSORS_H

#include "world/extensions.h"

extern const kerf_extension kerf_sensor_extension;

/* Before the pairs are found, while the bodies that were placed are still listed. */
void kerf_note_placed_sensors(kerf_world *world);
/* Before the substeps, once all that will move is awake. */
void kerf_note_sensor_visitors(kerf_world *world);
/* Once everything has moved. Raises events in order of the sensor's id, then of the other body's. */
void kerf_update_sensors(kerf_world *world);

#endif
