/* The small messages that answer requests, and the summary of a run. */
#ifndef KERF_MESSAGES_REPLY_H
#define KERF_MESSAGES_REPLY_H

#include "schema/schema.h"

typedef struct kerf_ok {
    uint64_t tick, id, interval;
    const char *encoding, *warning;
    bool unrecorded;
} kerf_ok;

typedef struct kerf_welcome {
    uint64_t protocol, simulation, client, tick, tick_rate;
    const char *room, *role;
    bool paused;
} kerf_welcome;

typedef struct kerf_summary {
    uint64_t ticks, hash, threads;
    double step_ms, max_step_ms;
    const char *simd;
} kerf_summary;

extern const kerf_schema kerf_ok_schema, kerf_welcome_schema, kerf_error_schema, kerf_summary_schema;

/* Starts a framed message that repeats `req`, unless that is NULL. */
kerf_writer kerf_reply_open(kerf_bytes *out, kerf_format format, const char *type, const kerf_value *req);
/* A whole one, of the schema's type. */
void kerf_write_reply(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_schema *schema,
                      const void *object);
void kerf_write_error(kerf_bytes *out, kerf_format format, const kerf_value *req, uint64_t tick,
                      const kerf_error *error);

#endif
