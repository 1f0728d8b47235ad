#include "recording/recorder.h"

#include "base/error.h"
#include "base/memory.h"
#include "recording/container.h"
#include "scene/lookup.h"
#include "wire/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct kerf_recorder {
    int file;
    uint64_t written;   /* bytes in the file */
    kerf_bytes waiting; /* whole chunks that are not yet in it */
    kerf_bytes hashes;  /* of the ticks up to `tick` that are in no chunk yet */
    uint64_t tick, last_record;
    kerf_lookup meshes; /* those that are stored, by id */
    kerf_error failure;
};

static void add_chunk(kerf_recorder *recorder, kerf_chunk_tag tag, uint64_t key, const void *payload, size_t size) {
    if (recorder->failure.status != KERF_OK) return;
    kerf_chunk_write(&recorder->waiting, recorder->written, tag, key, payload, size, &recorder->failure);
}

static void add_and_free(kerf_recorder *recorder, kerf_chunk_tag tag, uint64_t key, kerf_bytes *payload) {
    add_chunk(recorder, tag, key, payload->items, payload->count);
    kerf_array_free(*payload);
}

static void add_hashes(kerf_recorder *recorder) {
    size_t count = recorder->hashes.count / sizeof(uint64_t);
    if (count) add_and_free(recorder, KERF_CHUNK_HASHES, recorder->tick + 1 - count, &recorder->hashes);
}

static void add_document(kerf_recorder *recorder, kerf_chunk_tag tag, uint64_t tick, const kerf_document *document) {
    kerf_bytes payload = {0};
    kerf_write_u32(&payload, (uint32_t)document->meshes.count);
    for (size_t i = 0; i < document->meshes.count; i++) {
        const kerf_mesh_use *use = &document->meshes.items[i];
        kerf_write_text(&payload, use->name);
        kerf_write_u64(&payload, use->file->id);
        kerf_digest key = {use->file->id, 0};
        if (kerf_lookup_find(&recorder->meshes, key)) continue;
        kerf_lookup_add(&recorder->meshes, key, recorder);
        kerf_bytes mesh = {0};
        kerf_mesh_write(&mesh, &use->file->mesh);
        add_and_free(recorder, KERF_CHUNK_MESH, use->file->id, &mesh);
    }
    kerf_writer writer = kerf_writer_start(&payload, KERF_FORMAT_MSGPACK);
    kerf_put_value(&writer, &document->value);
    add_and_free(recorder, tag, tick, &payload);
}

static void add_info(kerf_recorder *recorder) {
    kerf_bytes payload = {0};
    kerf_writer writer = kerf_writer_start(&payload, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "simulation"), KERF_SIMULATION_VERSION);
    kerf_put_text(kerf_key(&writer, "program"), "kerf " KERF_VERSION);
    kerf_close(&writer);
    add_and_free(recorder, KERF_CHUNK_INFO, 0, &payload);
}

static void note_failure(kerf_recorder *recorder, int problem) {
    if (recorder->failure.status == KERF_OK)
        kerf_error_set(&recorder->failure, KERF_INVALID, "", "can't write the recording: %s", strerror(problem));
}

static kerf_status flush(kerf_recorder *recorder, kerf_error *error) {
    for (size_t done = 0; done < recorder->waiting.count && recorder->failure.status == KERF_OK;) {
        ssize_t size = write(recorder->file, recorder->waiting.items + done, recorder->waiting.count - done);
        if (size > 0)
            done += (size_t)size;
        else if (size == 0 || errno != EINTR)
            note_failure(recorder, size ? errno : ENOSPC);
    }
    recorder->written += recorder->waiting.count;
    kerf_array_free(recorder->waiting);
    if (error && recorder->failure.status != KERF_OK) *error = recorder->failure;
    return recorder->failure.status;
}

static bool holds_something_else(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0) return false;
    uint8_t start[KERF_FILE_HEADER_BYTES];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return true;
    ssize_t size = read(file, start, sizeof start);
    close(file);
    return size < 0 || !kerf_container_recognizes(start, (size_t)size);
}

kerf_status kerf_recorder_create(const char *path, bool replace, const kerf_document *scene, const kerf_world *world,
                                 kerf_recorder **result, kerf_error *error) {
    if (replace && holds_something_else(path))
        return kerf_fail(error, KERF_CONFLICT, "", "exists and is not a recording, so it won't be written over");
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (replace ? O_TRUNC : O_EXCL), 0666);
    if (file < 0)
        return kerf_fail(error, errno == EEXIST ? KERF_CONFLICT : KERF_INVALID, "", "can't create the recording: %s",
                         strerror(errno));
    kerf_recorder *recorder = KERF_NEW(kerf_recorder, 1);
    recorder->file = file;
    kerf_container_write_header(&recorder->waiting);
    add_info(recorder);
    add_document(recorder, KERF_CHUNK_SCENE, 0, scene);
    if (kerf_recorder_step(recorder, world, NULL) != KERF_OK) return kerf_recorder_finish(recorder, error);
    *result = recorder;
    return KERF_OK;
}

void kerf_recorder_command(kerf_recorder *recorder, uint64_t tick, const kerf_document *command) {
    add_document(recorder, KERF_CHUNK_COMMAND, tick, command);
}

kerf_status kerf_recorder_step(kerf_recorder *recorder, const kerf_world *world, kerf_error *error) {
    recorder->tick = kerf_world_tick(world);
    kerf_write_u64(&recorder->hashes, kerf_world_hash(world));
    bool keyframe = recorder->tick && recorder->tick % KERF_KEYFRAME_TICKS == 0;
    if (keyframe || recorder->waiting.count || recorder->tick % KERF_FLUSH_TICKS == 0) add_hashes(recorder);
    if (keyframe) {
        size_t size;
        void *save = kerf_world_save(world, &size);
        add_chunk(recorder, KERF_CHUNK_KEYFRAME, recorder->tick, save, size);
        kerf_save_free(save);
    }
    return flush(recorder, error);
}

void kerf_recorder_track_block(kerf_recorder *recorder, kerf_track_block block, kerf_content content) {
    if (content.make) content.make(content.context, &content.bytes);
    kerf_write_u64(&content.bytes, block.last_tick);
    add_hashes(recorder);
    add_and_free(recorder, block.seek_point ? KERF_CHUNK_SEEK_POINT : KERF_CHUNK_BLOCK, block.first_tick,
                 &content.bytes);
}

uint64_t kerf_recorder_track_record(kerf_recorder *recorder, kerf_content content) {
    if (content.make) content.make(content.context, &content.bytes);
    add_and_free(recorder, KERF_CHUNK_RECORD, ++recorder->last_record, &content.bytes);
    return recorder->last_record;
}

kerf_status kerf_recorder_finish(kerf_recorder *recorder, kerf_error *error) {
    add_hashes(recorder);
    add_chunk(recorder, KERF_CHUNK_END, recorder->tick, NULL, 0);
    /* A pipe or device can't be synchronized, and says so with EINVAL. */
    if (flush(recorder, NULL) == KERF_OK && fsync(recorder->file) != 0 && errno != EINVAL)
        note_failure(recorder, errno);
    if (close(recorder->file) != 0) note_failure(recorder, errno);
    kerf_status status = flush(recorder, error);
    kerf_lookup_free(&recorder->meshes);
    free(recorder);
    return status;
}
