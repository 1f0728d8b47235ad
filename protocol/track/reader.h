/* Plays a track: a picture at any tick, and the events of each. It needs no world, and no version of the simulation. */
#ifndef KERF_TRACK_READER_H
#define KERF_TRACK_READER_H

#include "track/marks.h"
#include "track/sample.h"

/* It must not move. Others may read the first four, and the source's ticks. */
typedef struct kerf_track_reader {
    kerf_picture picture;      /* each seek or advance is its last round */
    bool sampled;              /* whether its tick has a sample; else its poses lie between two */
    kerf_value events, errors; /* lists of the messages that the last advance brought */

    kerf_track_source source;
    kerf_library library;
    kerf_track_block block;
    kerf_bytes payload;
    kerf_reader rest; /* of the payload */
    uint32_t tick_rate;
    kerf_sample next;
    kerf_error trouble; /* why there is no next sample, if there is none */
    kerf_bytes told[2]; /* the events and the errors, encoded */
    size_t told_counts[2];
    kerf_marks marks;
    bool has_marks;
} kerf_track_reader;

/* Leaves it at the source's first tick. Close it after a failure too. */
kerf_status kerf_track_open(kerf_track_reader *reader, kerf_track_source source, kerf_error *error);
/* The same for a recording's track, at a tick. */
kerf_status kerf_track_open_at(kerf_track_reader *reader, kerf_recording *recording, uint64_t tick, kerf_error *error);
void kerf_track_close(kerf_track_reader *reader);

/* Its time does not depend on the track's length. A tick outside the track stands for the nearer end. After a failure,
 * the picture is empty. */
kerf_status kerf_track_seek(kerf_track_reader *reader, uint64_t tick, kerf_error *error);
/* Goes one tick on, from before the last. After a failure, only a seek can go on. */
kerf_status kerf_track_advance(kerf_track_reader *reader, kerf_error *error);

/* Whether its tick is one that a crash has kept out of the track. The picture is then the last before. */
static inline bool kerf_track_is_in_a_gap(const kerf_track_reader *reader) {
    return !reader->sampled && reader->next.whole;
}

/* Of the whole track, as far as it is sound. The first call reads about one block for each minute. */
const kerf_marks *kerf_track_marks(kerf_track_reader *reader);

#endif
