/* Writes a recording as a world runs. */
#ifndef KERF_RECORDING_RECORDER_H
#define KERF_RECORDING_RECORDER_H

#include "kerf/world.h"
#include "recording/track_store.h"
#include "scene/document.h"

#define KERF_KEYFRAME_TICKS 600
#define KERF_FLUSH_TICKS 60 /* steps wait in memory until a multiple of it, or until a command comes */

/* Starts a file with the scene, and the world that it made. An earlier recording is written over only with `replace`
 * (else it fails with KERF_CONFLICT), and a file of another kind never. */
kerf_status kerf_recorder_create(const char *path, bool replace, const kerf_document *scene, const kerf_world *world,
                                 kerf_recorder **result, kerf_error *error);
/* Logs a command that was applied at this tick. */
void kerf_recorder_command(kerf_recorder *recorder, uint64_t tick, const kerf_document *command);
/* Logs the step just taken. When it succeeds, the commands before it are in the file. A failure sticks. */
kerf_status kerf_recorder_step(kerf_recorder *recorder, const kerf_world *world, kerf_error *error);
/* Ends the file, unless a write has failed, and frees the recorder either way. */
kerf_status kerf_recorder_finish(kerf_recorder *recorder, kerf_error *error);

#endif
