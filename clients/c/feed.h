/* Hands snapshots of either encoding, and what leads up to them, to the mirror. It trusts nothing in them. */
#ifndef KERF_CLIENT_FEED_H
#define KERF_CLIENT_FEED_H

#include "messages.h"
#include "mirror.h"
#include "packed/snapshot_data.h"

/* Zero it, and set `max_bytes`. */
typedef struct kerf_feed {
    size_t max_bytes; /* of the mirror's shapes and descriptions, and again of the decoder */
    kerf_mirror mirror;
    kerf_snapshot_decoder decoder;
} kerf_feed;

/* Other types change nothing, and a bad snapshot moves nothing. */
void kerf_feed_message(kerf_feed *feed, kerf_message_reader *in, const char *type, const kerf_value *map);
bool kerf_feed_overflows(const kerf_feed *feed);
void kerf_feed_free(kerf_feed *feed);

#endif
