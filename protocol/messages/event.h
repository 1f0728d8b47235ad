/* A world's events, as `run` prints them and clients get them. */
#ifndef KERF_MESSAGES_EVENT_H
#define KERF_MESSAGES_EVENT_H

#include "kerf/world.h"
#include "schema/schema.h"

extern const kerf_schema kerf_event_schema, kerf_cloud_schema;

/* Appends a framed `event`. */
void kerf_write_event(kerf_bytes *out, kerf_format format, kerf_event event);
/* And one for each of the last step's. */
void kerf_write_events(kerf_bytes *out, kerf_format format, const kerf_world *world);

#endif
