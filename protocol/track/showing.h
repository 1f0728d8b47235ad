/* What clients are shown of a track: its picture as a catalog and as a state, and who hears of its events. */
#ifndef KERF_TRACK_SHOWING_H
#define KERF_TRACK_SHOWING_H

#include "broadcast/notices.h"
#include "track/reader.h"

/* One whole update of the catalog, which is to be fed from no other picture. */
void kerf_track_feed_catalog(kerf_track_reader *reader, kerf_catalog *catalog);

/* As kerf_write_state. `hash` is the recorded one. */
kerf_status kerf_write_track_state(kerf_bytes *out, kerf_format format, const kerf_value *req,
                                   kerf_track_reader *reader, uint64_t hash, bool meshes, size_t max_bytes,
                                   kerf_error *error);

/* Appends one of a reader's events or errors, framed. */
void kerf_write_track_message(kerf_bytes *out, kerf_format format, const kerf_value *message);
kerf_notice kerf_track_notice_of(const kerf_value *event, const kerf_picture *picture);

#endif
