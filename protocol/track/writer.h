/* Writes a world's track into a recording. The tick only copies; all coding is left to the recorder's thread. */
#ifndef KERF_TRACK_WRITER_H
#define KERF_TRACK_WRITER_H

#include "kerf/world.h"
#include "recording/track_store.h"

typedef struct kerf_track_writer kerf_track_writer;

kerf_track_writer *kerf_track_writer_create(void);
/* Adds the world's present tick, with its events and with what a script was refused in the step to it. Ticks come in a
 * row, from any. */
void kerf_track_writer_add(kerf_track_writer *writer, kerf_recorder *recorder, const kerf_world *world,
                           const kerf_error *refusals, size_t refusal_count);
/* Hands over what is left, and gives the writer up. What a world has done since the last tick added is left out. */
void kerf_track_writer_finish(kerf_track_writer *writer, kerf_recorder *recorder, const kerf_world *world);

#endif
