/* Projectiles in states and plain snapshots, and the query that foretells an arc. */
#ifndef KERF_MESSAGES_PROJECTILES_H
#define KERF_MESSAGES_PROJECTILES_H

#include "scene/weapons.h"

typedef struct kerf_arc_query {
    uint32_t variant; /* of its table, which has one */
    kerf_fire_spec fire;
    kerf_target target;
    uint32_t point_count;
} kerf_arc_query;

extern const kerf_schema kerf_projectile_schema, kerf_arc_query_schema, kerf_forecast_schema;

/* Writes the member `projectiles`, oldest first, until the list has passed `max_bytes`. Then `more_projectiles` counts
 * the rest. */
void kerf_put_projectiles(kerf_writer *writer, const kerf_world *world, size_t max_bytes);

/* Appends a framed `ok` with the forecast, or fails and appends nothing. */
kerf_status kerf_write_forecast(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_arc_query *query,
                                const kerf_world *world, kerf_error *error);

#endif
