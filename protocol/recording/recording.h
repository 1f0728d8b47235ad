/* Reads a recording, each part as it is wanted. One thread at a time may use it. */
#ifndef KERF_RECORDING_RECORDING_H
#define KERF_RECORDING_RECORDING_H

#include "kerf/world.h"
#include "recording/chunk_reader.h"
#include "recording/track_store.h"
#include "scene/document.h"
#include "scene/lookup.h"

typedef struct kerf_entry {
    uint64_t tick;
    kerf_entry_kind kind;
    kerf_reader content;
} kerf_entry;

typedef struct kerf_recording {
    uint64_t first_tick, last_tick; /* that have a hash */
    bool finished;                  /* false if it was cut short */
    bool final;                     /* whether its room was closed */
    kerf_error damage;              /* that opening it has met; the ticks above may still be played */

    kerf_chunk_reader chunks;
    kerf_lookup meshes; /* by number, those of the commands that have been read */
    kerf_bytes payload;
    struct kerf_steps { /* the chunk of them that was read last */
        kerf_chunk chunk;
        kerf_bytes payload;
        KERF_ARRAY(kerf_entry) entries;
    } steps;
} kerf_recording;

/* Fails unless there is at least a scene, with its hash. Its time does not grow with the file. */
kerf_status kerf_recording_open(const char *path, kerf_recording **result, kerf_error *error);
/* The same for a file that is open, which it takes over even if it fails. */
kerf_status kerf_recording_adopt(int file, kerf_recording **result, kerf_error *error);
/* The same for one that is to be continued, which no other process may then write. Fails with KERF_CONFLICT if one
 * does, and with KERF_NOT_FOUND if the file is no recording, or ends before its first tick. */
kerf_status kerf_recording_claim(const char *path, kerf_recording **result, kerf_error *error);
/* Frees the meshes of the commands that it handed out too. NULL is allowed. */
void kerf_recording_close(kerf_recording *recording);

/* A run of ticks that one version of the simulation made. Each starts at the tick where the one before ends. */
typedef struct kerf_segment {
    uint64_t first_tick, last_tick;
    uint32_t simulation; /* its version */
    char program[64];    /* such as "kerf 1.0.0" */
    uint64_t hash;       /* of the world that it starts from */
    uint64_t offset;     /* which tells it from another at the same tick */
} kerf_segment;

/* The last segment that starts at or before a tick of the recording. */
kerf_status kerf_recording_segment(kerf_recording *recording, uint64_t tick, kerf_segment *segment, kerf_error *error);
/* Reads the scene into an empty document, which owns the meshes that it names. */
kerf_status kerf_recording_scene(kerf_recording *recording, kerf_document *document, kerf_error *error);

/* The hash that the step to a tick gave; for the first tick, the one that the recording starts with. */
kerf_status kerf_recording_hash(kerf_recording *recording, uint64_t tick, uint64_t *hash, kerf_error *error);
/* Reads a command of the step from `tick` into an empty document. Start `*cursor` at 0. Fails with KERF_NOT_FOUND
 * after the last. */
kerf_status kerf_recording_command(kerf_recording *recording, uint64_t tick, size_t *cursor, kerf_document *document,
                                   kerf_error *error);

/* The last keyframe at or before a tick of the recording, or else the start of that tick's segment. */
kerf_chunk kerf_recording_keyframe(kerf_recording *recording, uint64_t tick);
/* Replaces `save` with a keyframe's. It is empty where the world is the scene's own. */
kerf_status kerf_recording_save(kerf_recording *recording, kerf_chunk keyframe, kerf_bytes *save, kerf_error *error);

/* Reads a chunk of steps into `recording->steps`. */
kerf_status kerf_recording_read_steps(kerf_recording *recording, kerf_chunk chunk, kerf_error *error);

/* ---- These walk through the file, so their time grows with it ---- */

/* What a file holds. Sizes are as stored, headers included. */
typedef struct kerf_inventory {
    uint64_t commands, keyframes, meshes;
    uint64_t bytes, scene_bytes, step_bytes, keyframe_bytes, track_bytes;
} kerf_inventory;

/* After a failure, it holds what came before the damage. */
kerf_status kerf_recording_inventory(kerf_recording *recording, kerf_inventory *inventory, kerf_error *error);
/* Reads every checksum, and holds the order of the chunks and the index to the format. */
kerf_status kerf_recording_check(kerf_recording *recording, kerf_error *error);
/* Reads the checksums from one chunk to the end. */
kerf_status kerf_recording_check_from(kerf_recording *recording, kerf_chunk first, kerf_error *error);
/* Replaces `notes` with those that stood at a tick, from the last summing up. Damage ends them early. */
kerf_status kerf_recording_notes(kerf_recording *recording, uint64_t tick, kerf_bytes *notes, kerf_error *error);

#endif
