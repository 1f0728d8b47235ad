/* Reads a recording: an index of its chunks, then each as it is wanted. */
#ifndef KERF_RECORDING_RECORDING_H
#define KERF_RECORDING_RECORDING_H

#include "kerf/world.h"
#include "recording/container.h"
#include "recording/track_store.h"
#include "scene/document.h"
#include "scene/lookup.h"

typedef KERF_ARRAY(kerf_chunk) kerf_chunks;

typedef struct kerf_recording {
    double simulation;              /* the version that made it */
    uint64_t first_tick, last_tick; /* that have a hash */
    bool finished;                  /* false if it was cut short */
    kerf_error damage;              /* why the index stops early, if it does; what comes before can still be played */
    kerf_chunk scene;
    kerf_chunks commands, keyframes; /* in order of tick */

    int file;
    kerf_chunks all, hash_runs;
    kerf_lookup meshes; /* by id */
    kerf_bytes stored, payload;
    kerf_bytes hashes; /* of the run that was read last */
    uint64_t first_hashed_tick;
} kerf_recording;

/* Fails unless there is at least a scene, with its hash. */
kerf_status kerf_recording_open(const char *path, kerf_recording **result, kerf_error *error);
/* Frees the meshes that it handed out too. NULL is allowed. */
void kerf_recording_close(kerf_recording *recording);

/* A run of ticks that one version of the simulation made. Each starts at the tick where the one before ends. */
typedef struct kerf_segment {
    uint64_t first_tick, last_tick;
    uint32_t simulation; /* its version */
    char program[64];    /* such as "kerf 1.0.0" */
} kerf_segment;

/* The last segment that starts at or before a tick of the recording. */
kerf_status kerf_recording_segment(kerf_recording *recording, uint64_t tick, kerf_segment *segment, kerf_error *error);
/* Reads the scene into an empty document, with the meshes that it names. */
kerf_status kerf_recording_scene(kerf_recording *recording, kerf_document *document, kerf_error *error);

/* What a file holds. Sizes are as stored, headers included. */
typedef struct kerf_inventory {
    uint64_t commands, keyframes, meshes;
    uint64_t bytes, scene_bytes, step_bytes, keyframe_bytes, track_bytes;
} kerf_inventory;

/* Its time grows with the file. After a failure, it holds what came before the damage. */
kerf_status kerf_recording_inventory(kerf_recording *recording, kerf_inventory *inventory, kerf_error *error);
/* Reads every checksum in the file. */
kerf_status kerf_recording_check(kerf_recording *recording, kerf_error *error);

/* Reads the scene or a command into an empty document, with the meshes that it names. */
kerf_status kerf_recording_document(kerf_recording *recording, const kerf_chunk *chunk, kerf_document *document,
                                    kerf_error *error);
/* The hash of a tick up to the last. */
kerf_status kerf_recording_hash(kerf_recording *recording, uint64_t tick, uint64_t *hash, kerf_error *error);
kerf_status kerf_recording_restore(kerf_recording *recording, const kerf_chunk *keyframe, kerf_execution execution,
                                   kerf_world **world, kerf_error *error);

/* How many of the chunks have a key below this one. */
size_t kerf_chunks_before(const kerf_chunks *chunks, uint64_t key);

#endif
