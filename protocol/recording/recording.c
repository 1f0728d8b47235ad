#include "recording/recording.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "scene/scene.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_INFO_VALUES = 1000 };

typedef struct stored_mesh {
    kerf_chunk chunk;
    kerf_mesh_file *file; /* once it has been read */
} stored_mesh;

static kerf_status read_at(const kerf_recording *recording, uint64_t offset, uint8_t *bytes, size_t size,
                           kerf_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(recording->file, bytes + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return kerf_fail(error, KERF_CORRUPT, "", "can't be read: %s", got ? strerror(errno) : "it has shrunk");
    }
    return KERF_OK;
}

static kerf_status read_chunk(kerf_recording *recording, const kerf_chunk *chunk, kerf_bytes *payload,
                              kerf_error *error) {
    kerf_array_resize(recording->stored, chunk->stored_size);
    KERF_TRY(read_at(recording, chunk->offset + KERF_CHUNK_HEADER_BYTES, recording->stored.items, chunk->stored_size,
                     error));
    return kerf_chunk_unpack(chunk, recording->stored.items, payload, error);
}

static kerf_reader reader_of(const kerf_bytes *bytes) {
    return (kerf_reader){.bytes = bytes->items, .size = bytes->count};
}

/* ---- The index ---- */

static kerf_status read_info(kerf_recording *recording, const kerf_chunk *chunk, kerf_error *error) {
    KERF_TRY(read_chunk(recording, chunk, &recording->payload, error));
    kerf_arena arena = {0};
    kerf_value info;
    kerf_decode(KERF_FORMAT_MSGPACK, recording->payload.items, recording->payload.count, MAX_INFO_VALUES, &arena, &info,
                NULL);
    recording->simulation = kerf_value_number(kerf_value_get(&info, "simulation"), 0);
    kerf_arena_free(&arena);
    return recording->simulation >= 1 ? KERF_OK : kerf_chunk_damaged(chunk, "it names no simulation version", error);
}

static bool add_in_order(kerf_chunks *chunks, const kerf_chunk *chunk) {
    if (chunks->count && chunk->key < chunks->items[chunks->count - 1].key) return false;
    kerf_array_push(*chunks, *chunk);
    return true;
}

static bool add_hash_run(kerf_recording *recording, const kerf_chunk *chunk) {
    uint64_t next = recording->hash_runs.count ? recording->last_tick + 1 : 0;
    if (!recording->scene.offset || chunk->key != next || !chunk->size || chunk->size % sizeof(uint64_t)) return false;
    recording->last_tick = next + chunk->size / sizeof(uint64_t) - 1;
    return add_in_order(&recording->hash_runs, chunk);
}

static bool add_mesh(kerf_recording *recording, const kerf_chunk *chunk) {
    kerf_digest key = {chunk->key, 0};
    if (kerf_lookup_find(&recording->meshes, key)) return false;
    kerf_lookup_add(&recording->meshes, key, kerf_duplicate(&(stored_mesh){.chunk = *chunk}, 1, sizeof(stored_mesh)));
    return true;
}

static kerf_status add_chunk(kerf_recording *recording, const kerf_chunk *chunk, kerf_error *error) {
    bool fits = true;
    switch (chunk->tag) {
    case KERF_CHUNK_INFO: return read_info(recording, chunk, error);
    case KERF_CHUNK_MESH: fits = add_mesh(recording, chunk); break;
    case KERF_CHUNK_SCENE:
        fits = !recording->scene.offset && recording->simulation >= 1;
        if (fits) recording->scene = *chunk;
        break;
    case KERF_CHUNK_COMMAND:
        fits = chunk->key >= recording->last_tick && add_in_order(&recording->commands, chunk);
        break;
    case KERF_CHUNK_HASHES: fits = add_hash_run(recording, chunk); break;
    case KERF_CHUNK_KEYFRAME:
        fits = chunk->key == recording->last_tick && add_in_order(&recording->keyframes, chunk);
        break;
    case KERF_CHUNK_SEEK_POINT:
    case KERF_CHUNK_BLOCK:
    case KERF_CHUNK_RECORD: break;
    case KERF_CHUNK_END: fits = recording->finished = chunk->key == recording->last_tick; break;
    default:
        if (!kerf_chunk_is_optional(chunk->tag))
            return kerf_fail(error, KERF_UNSUPPORTED, "", "holds a kind of chunk that needs a newer Kerf");
    }
    return fits ? KERF_OK : kerf_chunk_damaged(chunk, "a chunk is out of place", error);
}

/* Reads headers alone, and stops without complaint where the file ends inside a chunk. */
static kerf_status build_index(kerf_recording *recording, uint64_t size, kerf_error *error) {
    for (uint64_t offset = KERF_FILE_HEADER_BYTES; offset < size;) {
        kerf_chunk chunk = {.offset = offset};
        uint8_t header[KERF_CHUNK_HEADER_BYTES];
        if (recording->finished) return kerf_chunk_damaged(&chunk, "more follows its end", error);
        if (size - offset < sizeof header) break;
        KERF_TRY(read_at(recording, offset, header, sizeof header, error));
        KERF_TRY(kerf_chunk_read_header(header, offset, &chunk, error));
        offset += sizeof header + chunk.stored_size;
        if (offset > size) break;
        KERF_TRY(add_chunk(recording, &chunk, error));
        kerf_array_push(recording->all, chunk);
    }
    return KERF_OK;
}

static kerf_status read_outline(kerf_recording *recording, kerf_error *error) {
    struct stat facts;
    if (fstat(recording->file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return kerf_fail(error, KERF_INVALID, "", "is not a regular file; name a .kerf file");
    uint8_t header[KERF_FILE_HEADER_BYTES];
    size_t size = facts.st_size < (off_t)sizeof header ? (size_t)facts.st_size : sizeof header;
    KERF_TRY(read_at(recording, 0, header, size, error));
    KERF_TRY(kerf_container_check_header(header, size, error));
    kerf_status status = build_index(recording, (uint64_t)facts.st_size, &recording->damage);
    if (recording->hash_runs.count) return KERF_OK;
    if (status != KERF_OK) return kerf_fail(error, status, recording->damage.place, "%s", recording->damage.message);
    return kerf_fail(error, KERF_CORRUPT, "", "is cut short before the end of its scene, so there is nothing to play");
}

kerf_status kerf_recording_open(const char *path, kerf_recording **result, kerf_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return kerf_fail(error, KERF_NOT_FOUND, "", "%s", strerror(errno));
    kerf_recording *recording = KERF_NEW(kerf_recording, 1);
    recording->file = file;
    kerf_status status = read_outline(recording, error);
    if (status == KERF_OK)
        *result = recording;
    else
        kerf_recording_close(recording);
    return status;
}

void kerf_recording_close(kerf_recording *recording) {
    if (!recording) return;
    for (size_t i = 0; i < recording->meshes.capacity; i++) {
        stored_mesh *mesh = recording->meshes.slots[i].value;
        if (mesh) kerf_mesh_file_free(mesh->file);
        free(mesh);
    }
    kerf_lookup_free(&recording->meshes);
    kerf_array_free(recording->commands);
    kerf_array_free(recording->keyframes);
    kerf_array_free(recording->all);
    kerf_array_free(recording->hash_runs);
    kerf_array_free(recording->stored);
    kerf_array_free(recording->payload);
    kerf_array_free(recording->hashes);
    close(recording->file);
    free(recording);
}

size_t kerf_chunks_before(const kerf_chunks *chunks, uint64_t key) {
    return KERF_PLACE_OF(*chunks, kerf_chunk, key, key);
}

/* ---- The contents ---- */

kerf_status kerf_recording_check(kerf_recording *recording, kerf_error *error) {
    for (size_t i = 0; i < recording->all.count; i++)
        KERF_TRY(read_chunk(recording, &recording->all.items[i], NULL, error));
    if (error && recording->damage.status != KERF_OK) *error = recording->damage;
    return recording->damage.status;
}

static kerf_status load_mesh(kerf_recording *recording, stored_mesh *mesh, kerf_error *error) {
    if (mesh->file) return KERF_OK;
    KERF_TRY(read_chunk(recording, &mesh->chunk, &recording->payload, error));
    kerf_reader in = reader_of(&recording->payload);
    kerf_mesh_file *file = KERF_NEW(kerf_mesh_file, 1);
    file->id = mesh->chunk.key;
    file->mesh = kerf_mesh_read(&in, &file->arena);
    if (!kerf_read_expect(&in, in.at == in.size)) {
        kerf_mesh_file_free(file);
        return kerf_chunk_damaged(&mesh->chunk, "a mesh makes no sense", error);
    }
    mesh->file = file;
    return KERF_OK;
}

static kerf_status read_document(kerf_recording *recording, const kerf_chunk *chunk, kerf_reader in,
                                 kerf_document *document, kerf_error *error) {
    for (uint32_t left = kerf_read_count(&in, sizeof(uint32_t) + sizeof(uint64_t)); left; left--) {
        const char *name = kerf_read_text(&in);
        stored_mesh *mesh = kerf_lookup_find(&recording->meshes, (kerf_digest){kerf_read_u64(&in), 0});
        if (!name || !mesh) return kerf_chunk_damaged(chunk, "a mesh is missing", error);
        KERF_TRY(load_mesh(recording, mesh, error));
        kerf_array_push(document->meshes,
                        (kerf_mesh_use){kerf_arena_text(&document->arena, name, strlen(name)), mesh->file});
    }
    if (!in.failed && kerf_decode(KERF_FORMAT_MSGPACK, in.bytes + in.at, in.size - in.at, KERF_MAX_SCENE_VALUES,
                                  &document->arena, &document->value, NULL) == KERF_OK)
        return KERF_OK;
    return kerf_chunk_damaged(chunk, "a scene or command can't be decoded", error);
}

kerf_status kerf_recording_document(kerf_recording *recording, const kerf_chunk *chunk, kerf_document *document,
                                    kerf_error *error) {
    kerf_bytes payload = {0};
    kerf_status status = read_chunk(recording, chunk, &payload, error);
    if (status == KERF_OK) status = read_document(recording, chunk, reader_of(&payload), document, error);
    kerf_array_free(payload);
    return status;
}

kerf_status kerf_recording_hash(kerf_recording *recording, uint64_t tick, uint64_t *hash, kerf_error *error) {
    if (tick < recording->first_hashed_tick ||
        tick - recording->first_hashed_tick >= recording->hashes.count / sizeof *hash) {
        const kerf_chunk *run = &recording->hash_runs.items[kerf_chunks_before(&recording->hash_runs, tick + 1) - 1];
        kerf_status status = read_chunk(recording, run, &recording->hashes, error);
        if (status != KERF_OK) recording->hashes.count = 0;
        KERF_TRY(status);
        recording->first_hashed_tick = run->key;
    }
    kerf_reader in = reader_of(&recording->hashes);
    kerf_read_bytes(&in, (size_t)(tick - recording->first_hashed_tick) * sizeof *hash);
    *hash = kerf_read_u64(&in);
    return KERF_OK;
}

kerf_status kerf_recording_restore(kerf_recording *recording, const kerf_chunk *keyframe, kerf_execution execution,
                                   kerf_world **world, kerf_error *error) {
    KERF_TRY(read_chunk(recording, keyframe, &recording->payload, error));
    kerf_error cause;
    if (kerf_world_restore(recording->payload.items, recording->payload.count, execution, world, &cause) != KERF_OK)
        return kerf_chunk_damaged(keyframe, cause.message, error);
    if (kerf_world_tick(*world) == keyframe->key) return KERF_OK;
    kerf_world_destroy(*world);
    *world = NULL;
    return kerf_chunk_damaged(keyframe, "a keyframe is of another tick", error);
}

kerf_status kerf_recording_segment(kerf_recording *recording, uint64_t tick, kerf_segment *segment, kerf_error *error) {
    (void)tick, (void)error;
    *segment = (kerf_segment){0, recording->last_tick, (uint32_t)recording->simulation, "kerf"};
    return KERF_OK;
}

kerf_status kerf_recording_scene(kerf_recording *recording, kerf_document *document, kerf_error *error) {
    return kerf_recording_document(recording, &recording->scene, document, error);
}

kerf_status kerf_recording_inventory(kerf_recording *recording, kerf_inventory *inventory, kerf_error *error) {
    *inventory = (kerf_inventory){recording->commands.count, recording->keyframes.count, recording->meshes.count,
                                  .bytes = KERF_FILE_HEADER_BYTES};
    for (size_t i = 0; i < recording->all.count; i++)
        inventory->bytes += KERF_CHUNK_HEADER_BYTES + recording->all.items[i].stored_size;
    (void)error;
    return KERF_OK;
}

/* ---- The track ---- */

static bool is_block(const kerf_chunk *chunk) {
    return chunk->tag == KERF_CHUNK_SEEK_POINT || chunk->tag == KERF_CHUNK_BLOCK;
}

static kerf_status read_block(kerf_recording *recording, const kerf_chunk *chunk, kerf_track_block *block,
                              kerf_bytes *payload, kerf_error *error) {
    KERF_TRY(read_chunk(recording, chunk, payload, error));
    if (payload->count < sizeof(uint64_t)) return kerf_chunk_damaged(chunk, "a block has no end", error);
    kerf_reader in = reader_of(payload);
    in.at = payload->count -= sizeof(uint64_t);
    *block = (kerf_track_block){chunk->key, kerf_read_u64(&in), chunk->tag == KERF_CHUNK_SEEK_POINT};
    return KERF_OK;
}

kerf_status kerf_recording_track_seek(kerf_recording *recording, uint64_t tick, kerf_track_block *block,
                                      kerf_bytes *payload, kerf_error *error) {
    for (size_t i = recording->all.count; i--;)
        if (recording->all.items[i].tag == KERF_CHUNK_SEEK_POINT && recording->all.items[i].key <= tick)
            return read_block(recording, &recording->all.items[i], block, payload, error);
    return kerf_fail(error, KERF_NOT_FOUND, "", "has no track at that tick");
}

kerf_status kerf_recording_track_next(kerf_recording *recording, kerf_track_block *block, kerf_bytes *payload,
                                      kerf_error *error) {
    for (size_t i = 0; i < recording->all.count; i++)
        if (is_block(&recording->all.items[i]) && recording->all.items[i].key > block->last_tick)
            return read_block(recording, &recording->all.items[i], block, payload, error);
    return kerf_fail(error, KERF_NOT_FOUND, "", "the track ends");
}

kerf_status kerf_recording_track_last(kerf_recording *recording, kerf_track_block *block, kerf_error *error) {
    for (size_t i = recording->all.count; i--;)
        if (is_block(&recording->all.items[i]))
            return read_block(recording, &recording->all.items[i], block, &recording->payload, error);
    return kerf_fail(error, KERF_NOT_FOUND, "", "has no track");
}

kerf_status kerf_recording_track_record(kerf_recording *recording, uint64_t id, kerf_bytes *payload,
                                        kerf_error *error) {
    for (size_t i = 0; i < recording->all.count; i++)
        if (recording->all.items[i].tag == KERF_CHUNK_RECORD && recording->all.items[i].key == id)
            return read_chunk(recording, &recording->all.items[i], payload, error);
    return kerf_fail(error, KERF_NOT_FOUND, "", "lacks a record of its track");
}
