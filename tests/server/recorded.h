/* Makes, rewrites and plays recordings. */
#ifndef KERF_TESTS_RECORDED_H
#define KERF_TESTS_RECORDED_H

#include "base/error.h"
#include "comparison/track_audit.h"
#include "recording/chunk_writer.h"
#include "simulation/playback.h"
#include "support/staging.h"

#include <unistd.h>

/* A scene with a script and a mesh file, and live commands around tick 10 and just before the end. The files that it
 * named are gone afterwards. `hashes` gets those of ticks 0 to `ticks`. */
static inline const char *record_session(uint64_t ticks, uint64_t *hashes) {
    const char *mesh = scratch_write("wedge.obj", WEDGE_OBJ), *path = scratch_path("session.kerf");
    const char *other = scratch_write("other.obj", WEDGE_OBJ "v 1 1 1\nf 2 3 5\nf 3 4 5\nf 4 2 5\n");
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{'gravity':[0,-0.1,0],'materials':{'oak':{'density':700}},'bodies':[{'name':'a','shape':{'"
                           "type':'mesh','file':'wedge.obj'}}],"
                           "'script':[{'tick':5,'type':'cut','point':[0.3,0,0],'normal':[1,0,0],'push':1},"
                           "{'tick':600,'type':'impulse','target':'a','impulse':[0,0,9]}]}");
    assert_ok(kerf_simulation_record(&stage.simulation, path, true, NULL));
    for (uint64_t tick = 0; tick <= ticks; tick++) {
        hashes[tick] = kerf_world_hash(world);
        if (tick == 10)
            assert_false(step_with(&stage.simulation, "{'type':'remove','target':99}"));
        else if (tick == 11 || tick == ticks - 2)
            assert_true(step_with(&stage.simulation,
                                  "{'type':'spawn','req':1,'body':{'material':'oak','position':[0,9,0],"
                                  "'shape':{'type':'mesh','file':'other.obj'}}}"));
        else if (tick < ticks)
            step_with(&stage.simulation, NULL);
    }
    kerf_stage_free(&stage);
    assert_int_equal(unlink(mesh) | unlink(other), 0);
    return path;
}

/* Some file systems wait for the disk when a file is written over, so the old one is removed first. */
static inline const char *write_afresh(const char *name, const void *bytes, size_t size) {
    unlink(scratch_path(name));
    return scratch_write_bytes(name, bytes, size);
}

typedef struct played {
    kerf_status status;
    bool finished;
    uint64_t first, last, hash;
} played;

static inline kerf_status play_through(kerf_recording *recording, uint64_t from, kerf_simulation *simulation,
                                       kerf_track_audit *audit, played *result) {
    result->finished = recording->finished;
    KERF_TRY(kerf_recording_check(recording, NULL));
    KERF_TRY(kerf_playback_start(recording, from, (kerf_execution){0}, simulation, NULL));
    result->first = kerf_world_tick(simulation->world);
    for (;;) {
        result->last = kerf_world_tick(simulation->world);
        result->hash = kerf_world_hash(simulation->world);
        KERF_TRY(kerf_playback_compare(recording, simulation, true, NULL));
        KERF_TRY(kerf_track_audit_tick(audit, recording, simulation->world, &(kerf_error){0}));
        if (result->last == recording->last_tick) return KERF_OK;
        KERF_TRY(kerf_playback_tick(recording, simulation, NULL));
    }
}

/* As `kerf replay --verify --from` does. */
static inline played verify(const char *path, uint64_t from) {
    kerf_recording *recording = NULL;
    kerf_simulation simulation = {0};
    played result = {.status = kerf_recording_open(path, &recording, NULL)};
    kerf_track_audit audit = {0};
    if (result.status == KERF_OK) result.status = play_through(recording, from, &simulation, &audit, &result);
    kerf_track_audit_free(&audit);
    kerf_simulation_free(&simulation);
    kerf_recording_close(recording);
    return result;
}

/* Copies a recording with sound checksums and a fresh index, after `edit` has had its way with each chunk. One that it
 * leaves with no tag is dropped. */
static inline const char *rewrite(const char *path, void (*edit)(kerf_chunk *, kerf_bytes *payload, void *),
                                  void *context) {
    kerf_recording *recording = NULL;
    assert_ok(kerf_recording_open(path, &recording, NULL));
    const char *copy = scratch_path("rewritten.kerf");
    unlink(copy);
    kerf_chunk_writer writer;
    assert_ok(kerf_chunk_writer_create(&writer, copy, false, 1, NULL));
    kerf_bytes payload = {0};
    kerf_chunk_header header;
    for (uint64_t at = KERF_FILE_HEADER_BYTES; kerf_chunk_header_at(&recording->chunks, at, &header, NULL) == KERF_OK;
         at = kerf_chunk_end(&header)) {
        kerf_chunk chunk = header.chunk;
        assert_ok(kerf_chunk_read_after(&recording->chunks, &header, &payload, NULL));
        if (chunk.tag != KERF_CHUNK_INDEX) edit(&chunk, &payload, context);
        if (chunk.tag == KERF_CHUNK_INDEX)
            kerf_chunk_writer_add_index(&writer);
        else if (chunk.tag)
            kerf_chunk_writer_add(&writer, chunk, payload.items, payload.count);
    }
    kerf_chunk_writer_flush(&writer, false);
    kerf_chunk_writer_close(&writer);
    kerf_recording_close(recording);
    kerf_array_free(payload);
    return copy;
}

#endif
