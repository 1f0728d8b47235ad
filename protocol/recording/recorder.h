/* Writes a recording as a world runs. The tick only copies; packing and writing happen on another thread. After a
 * failure nothing more is written, and every call is still allowed. */
#ifndef KERF_RECORDING_RECORDER_H
#define KERF_RECORDING_RECORDER_H

#include "kerf/world.h"
#include "recording/track_store.h"
#include "scene/document.h"

#define KERF_KEYFRAME_TICKS 600
#define KERF_FLUSH_TICKS 60 /* steps wait in memory until a multiple of it, or until a command or a note comes */
#define KERF_MAX_BACKLOG_BYTES ((size_t)128 << 20)

typedef struct kerf_recorder_def {
    const char *path;
    int file;     /* with no path: an empty one that is open, and stays the caller's */
    bool replace; /* whether an earlier recording there is written over; a file of another kind never is */
    bool sync;    /* whether "written" means on the disk, rather than handed to the system */
    /* The owner of a live recorder calls kerf_recorder_write. It never waits for a slow disk, but leaves keyframes
     * out and at last fails. Any other has a thread of its own, and waits. */
    bool live;
    kerf_bytes notes; /* to start with, as for kerf_recorder_sum_up; they stay the caller's */
} kerf_recorder_def;

/* Starts a file with a scene and its world, and waits until that is written. Fails with KERF_CONFLICT if the path is
 * taken. With a full disk, it gives a recorder that has failed. */
kerf_status kerf_recorder_create(const kerf_recorder_def *def, const kerf_document *scene, const kerf_world *world,
                                 kerf_recorder **result, kerf_error *error);
/* Goes on from the last tick of a recording that is claimed and sound. That may then be closed. */
kerf_recorder *kerf_recorder_continue(const kerf_recorder_def *def, const kerf_recording *recording);
/* Waits for what has been committed. Without kerf_recorder_stop, the file is left cut short. NULL is allowed. */
void kerf_recorder_destroy(kerf_recorder *recorder);

/* ---- On the tick's thread ---- */

/* Says that the ticks from here on follow from this world, rather than from those before. */
void kerf_recorder_segment(kerf_recorder *recorder, const kerf_world *world);
/* A command that the next step to be logged has applied. */
void kerf_recorder_command(kerf_recorder *recorder, const kerf_document *command);
/* Logs the step just taken. A crash loses it and the commands and notes before it together, or not at all. */
void kerf_recorder_step(kerf_recorder *recorder, const kerf_world *world);
/* Stores the world of the last step. */
void kerf_recorder_keyframe(kerf_recorder *recorder, const kerf_world *world);

/* Notes are the owner's own, and no replay needs them. Each is a 4-byte size and then its bytes. */
void kerf_recorder_notes(kerf_recorder *recorder, const kerf_bytes *notes);
/* These stand for all earlier ones, which a reader then need not look for. */
void kerf_recorder_sum_up(kerf_recorder *recorder, const kerf_bytes *notes);

/* Sends the steps and notes so far on their way. They are safe once `written` has reached what it returns. */
uint64_t kerf_recorder_commit(kerf_recorder *recorder);
/* Ends the file with a keyframe, and waits for the disk unless it has failed. A `final` one is never resumed. */
void kerf_recorder_stop(kerf_recorder *recorder, const kerf_world *world, bool final);

/* ---- On any thread ---- */

typedef struct kerf_recorder_state {
    uint64_t written;
    bool has_work, crowded, failed;
} kerf_recorder_state;

/* If it has failed, `failure` gets the cause, unless that is NULL. */
kerf_recorder_state kerf_recorder_look(kerf_recorder *recorder, kerf_error *failure);
/* Writes some of what waits. */
void kerf_recorder_write(kerf_recorder *recorder);
void kerf_recorder_fail(kerf_recorder *recorder, const kerf_error *failure);

#endif
