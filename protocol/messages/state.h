/* A world's whole state, as `run` prints it and clients get it. */
#ifndef KERF_MESSAGES_STATE_H
#define KERF_MESSAGES_STATE_H

#include "kerf/world.h"
#include "schema/schema.h"

typedef struct kerf_state_heading {
    uint64_t tick, hash;
    double time, time_scale;
    const char *track; /* or NULL */
} kerf_state_heading;

extern const kerf_schema kerf_state_heading_schema, kerf_body_state_schema, kerf_joint_state_schema;

/* Appends a framed `state`. Fails with KERF_TOO_LARGE, and appends nothing, if it would pass `max_bytes`. */
kerf_status kerf_write_state(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_world *world,
                             bool meshes, size_t max_bytes, kerf_error *error);

/* Its parts. The last fails as it does. */
kerf_writer kerf_state_begin(kerf_bytes *out, kerf_format format, const kerf_value *req,
                             const kerf_state_heading *heading);
kerf_writer kerf_state_open(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_world *world,
                            uint64_t hash);
void kerf_put_body_state(kerf_writer *writer, const kerf_world *world, const kerf_body_state *body, bool mesh);
kerf_status kerf_state_close(kerf_writer *writer, size_t max_bytes, kerf_error *error);

#endif
