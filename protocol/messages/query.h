/* Raycasts, sweeps and overlaps: what a client asks, and the hits that answer it. They change nothing. */
#ifndef KERF_MESSAGES_QUERY_H
#define KERF_MESSAGES_QUERY_H

#include "kerf/query.h"
#include "messages/projectiles.h"
#include "scene/shape.h"

#define KERF_MAX_QUERY_HITS 65536

typedef enum kerf_query_type {
    KERF_QUERY_RAYCAST,
    KERF_QUERY_SWEEP,
    KERF_QUERY_OVERLAP,
    KERF_QUERY_ARC /* it has a table of its own */
} kerf_query_type;

typedef struct kerf_query {
    kerf_query_type type;
    kerf_shape_spec shape;
    kerf_sweep_def def; /* as much of it as the type needs; a ray's origin is its position */
    kerf_target ignore;
    uint32_t max_hits;
    kerf_arc_query arc;
} kerf_query;

extern const kerf_schema kerf_query_schema, kerf_hit_schema;

/* As kerf_command_prepare and kerf_command_is_slow. */
kerf_status kerf_query_prepare(kerf_query *query, const kerf_loader *loader, kerf_document *document,
                               kerf_error *error);
bool kerf_query_is_slow(const kerf_query *query);

/* Appends a framed `ok` with the hits or the forecast of a prepared query, or fails and appends nothing. */
kerf_status kerf_write_hits(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_query *query,
                            const kerf_world *world, kerf_error *error);

#endif
