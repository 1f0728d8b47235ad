/* One sample of a track as it is read: decoded ahead of its tick, approached, and then applied to a picture. */
#ifndef KERF_TRACK_SAMPLE_H
#define KERF_TRACK_SAMPLE_H

#include "packed/stream.h"
#include "track/library.h"
#include "track/picture.h"

/* A zeroed one is empty. One serves all of a track's samples in turn. */
typedef struct kerf_sample {
    kerf_value entry;
    kerf_track_time time;
    bool whole;
    kerf_changes changes;
    kerf_arena arena;

    kerf_stream stream;
    kerf_id_map leaping;    /* what will be gone (1), put elsewhere or made anew, and so can't be blended */
    kerf_ids moving;        /* the bodies that have a velocity, and first those that will be gone */
    size_t described_bytes; /* since the last whole one */
} kerf_sample;

/* Decodes the next entry. */
kerf_status kerf_sample_read(kerf_sample *sample, kerf_reader *in, bool whole, uint32_t tick_rate, size_t max_bytes,
                             kerf_error *error);
/* Gives the bodies of a picture at the sample before the velocities that will bring them to this one. */
void kerf_sample_aim(kerf_sample *sample, kerf_picture *picture);
/* Within a round, moves the picture one tick on, which is still before the sample. */
void kerf_sample_approach(const kerf_sample *sample, kerf_picture *picture);
/* Within a round, brings the picture to the sample. After a failure, the picture is good only to be emptied. */
kerf_status kerf_sample_apply(kerf_sample *sample, kerf_picture *picture, kerf_library *library,
                              const kerf_track_source *source, kerf_error *error);
void kerf_sample_free(kerf_sample *sample);

#endif
