#include "recording/recording.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "recording/parts.h"
#include "scene/scene.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SEGMENT_VALUES = 1000 };

/* ---- Opening ---- */

/* Fails with KERF_NOT_FOUND if no recording was ever whole in this file. */
static kerf_status read_outline(kerf_recording *recording, int file, kerf_error *error) {
    kerf_chunk_reader *chunks = &recording->chunks;
    kerf_status status = kerf_chunk_reader_open(chunks, file, error);
    if (status == KERF_INVALID || (status != KERF_OK && chunks->size < KERF_FILE_HEADER_BYTES)) return KERF_NOT_FOUND;
    KERF_TRY(status);
    kerf_neighbours segments = kerf_chunk_find(chunks, KERF_CHUNK_SEGMENT, 0);
    recording->damage = chunks->damage;
    if (!segments.before.offset && !segments.after.offset) {
        *error = chunks->damage;
        KERF_TRY(error->status);
        kerf_error_set(error, KERF_CORRUPT, "",
                       "is cut short before the end of its scene, so there is nothing to play");
        return KERF_NOT_FOUND;
    }
    kerf_chunk steps = kerf_span_last(&chunks->tail, KERF_CHUNK_STEPS);
    recording->first_tick = segments.before.offset ? 0 : segments.after.key;
    recording->last_tick = steps.offset ? steps.key + steps.ticks : recording->first_tick;
    if (recording->last_tick < recording->first_tick ||
        recording->last_tick < kerf_span_last(&chunks->tail, KERF_CHUNK_SEGMENT).key)
        return kerf_damaged_at(steps.offset, "its steps end before a segment starts", error);
    recording->final = kerf_span_last(&chunks->tail, KERF_CHUNK_END).offset != 0;
    recording->finished =
        chunks->end == chunks->size && (chunks->last.tag == KERF_CHUNK_STOP || chunks->last.tag == KERF_CHUNK_END);
    return KERF_OK;
}

static kerf_status open_file(int file, kerf_recording **result, kerf_error *error) {
    kerf_recording *recording = KERF_NEW(kerf_recording, 1);
    kerf_status status = read_outline(recording, file, error);
    if (status == KERF_OK)
        *result = recording;
    else
        kerf_recording_close(recording);
    return status;
}

kerf_status kerf_recording_open(const char *path, kerf_recording **result, kerf_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return kerf_fail(error, KERF_NOT_FOUND, "", "%s", strerror(errno));
    return kerf_recording_adopt(file, result, error);
}

kerf_status kerf_recording_adopt(int file, kerf_recording **result, kerf_error *error) {
    kerf_error cause = {0};
    if (open_file(file, result, &cause) == KERF_OK) return KERF_OK;
    if (error) *error = cause;
    return cause.status == KERF_OK ? KERF_CORRUPT : cause.status;
}

kerf_status kerf_recording_claim(const char *path, kerf_recording **result, kerf_error *error) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return kerf_fail(error, errno == EISDIR || errno == ENOENT ? KERF_NOT_FOUND : KERF_FORBIDDEN, "",
                         "can't be opened for writing: %s", strerror(errno));
    kerf_status status = kerf_recording_lock(file, error);
    if (status == KERF_OK) return error->status = open_file(file, result, error);
    close(file);
    return status;
}

void kerf_recording_close(kerf_recording *recording) {
    if (!recording) return;
    for (size_t i = 0; i < recording->meshes.capacity; i++) kerf_mesh_file_free(recording->meshes.slots[i].value);
    kerf_lookup_free(&recording->meshes);
    kerf_array_free(recording->payload);
    kerf_array_free(recording->steps.payload);
    kerf_array_free(recording->steps.entries);
    kerf_chunk_reader_close(&recording->chunks);
    free(recording);
}

/* What the index can't find has been hidden by damage. */
static kerf_status refuse_missing(const kerf_recording *recording, const char *cause, kerf_error *error) {
    const kerf_error *damage = &recording->chunks.damage;
    if (damage->status == KERF_OK) return kerf_damaged_at(recording->chunks.end, cause, error);
    if (error) *error = *damage;
    return KERF_CORRUPT;
}

/* ---- Segments and keyframes ---- */

kerf_status kerf_recording_segment(kerf_recording *recording, uint64_t tick, kerf_segment *segment, kerf_error *error) {
    kerf_neighbours found = kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEGMENT, tick);
    if (!found.before.offset) return refuse_missing(recording, "a segment is missing", error);
    KERF_TRY(kerf_chunk_read(&recording->chunks, found.before, &recording->payload, error));
    kerf_reader in = kerf_reader_of(&recording->payload);
    kerf_parts_skip(&in);
    bool has_next = found.after.offset && found.after.key < recording->last_tick;
    *segment = (kerf_segment){.first_tick = found.before.key,
                              .last_tick = has_next ? found.after.key : recording->last_tick,
                              .hash = kerf_read_u64(&in),
                              .offset = found.before.offset};
    kerf_arena arena = {0};
    kerf_value facts = {0};
    if (!in.failed)
        kerf_decode(KERF_FORMAT_MSGPACK, in.bytes + in.at, in.size - in.at, MAX_SEGMENT_VALUES, &arena, &facts, NULL);
    double version = kerf_value_number(kerf_value_get(&facts, "simulation"), 0);
    const char *program = kerf_value_text(kerf_value_get(&facts, "program"));
    snprintf(segment->program, sizeof segment->program, "%s", program ? program : "");
    kerf_arena_free(&arena);
    if (!(version >= 1 && version <= UINT32_MAX))
        return kerf_damaged_at(segment->offset, "a segment names no simulation version", error);
    segment->simulation = (uint32_t)version;
    return KERF_OK;
}

kerf_chunk kerf_recording_keyframe(kerf_recording *recording, uint64_t tick) {
    kerf_chunk segment = kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEGMENT, tick).before;
    kerf_chunk keyframe = kerf_chunk_find(&recording->chunks, KERF_CHUNK_KEYFRAME, tick).before;
    return keyframe.offset > segment.offset && keyframe.key >= segment.key ? keyframe : segment;
}

kerf_status kerf_recording_save(kerf_recording *recording, kerf_chunk keyframe, kerf_bytes *save, kerf_error *error) {
    if (!keyframe.offset) return refuse_missing(recording, "a keyframe is missing", error);
    return kerf_parts_read(&recording->chunks, keyframe, save, error);
}

/* ---- Documents ---- */

static kerf_status load_mesh(kerf_recording *recording, uint64_t number, uint64_t wanted_at, kerf_document *owner,
                             const kerf_mesh_file **result, kerf_error *error) {
    kerf_digest key = kerf_digest_of(&number, sizeof number);
    if (!owner && (*result = kerf_lookup_find(&recording->meshes, key))) return KERF_OK;
    KERF_TRY(
        kerf_chunk_read_numbered(&recording->chunks, KERF_CHUNK_MESH, number, wanted_at, &recording->payload, error));
    kerf_reader in = kerf_reader_of(&recording->payload);
    kerf_mesh_file *file = KERF_NEW(kerf_mesh_file, 1);
    file->id = kerf_read_u64(&in);
    file->mesh = kerf_mesh_read(&in, &file->arena);
    if (!kerf_read_expect(&in, in.at == in.size)) {
        kerf_mesh_file_free(file);
        return kerf_damaged_at(wanted_at, "a mesh that it names makes no sense", error);
    }
    if (owner)
        kerf_array_push(owner->own_meshes, file);
    else
        kerf_lookup_add(&recording->meshes, key, file);
    *result = file;
    return KERF_OK;
}

static kerf_status read_document(kerf_recording *recording, kerf_chunk chunk, kerf_reader in, kerf_document *document,
                                 kerf_error *error) {
    for (uint32_t left = kerf_read_count(&in, sizeof(uint32_t) + sizeof(uint64_t)); left; left--) {
        const char *name = kerf_read_text(&in);
        if (!name) return kerf_damaged_at(chunk.offset, "a mesh has no name", error);
        kerf_mesh_use use = {.name = kerf_arena_text(&document->arena, name, strlen(name))};
        KERF_TRY(load_mesh(recording, kerf_read_u64(&in), chunk.offset, chunk.tag == KERF_CHUNK_SCENE ? document : NULL,
                           &use.file, error));
        kerf_array_push(document->meshes, use);
    }
    if (!in.failed && kerf_decode(KERF_FORMAT_MSGPACK, in.bytes + in.at, in.size - in.at, KERF_MAX_SCENE_VALUES,
                                  &document->arena, &document->value, NULL) == KERF_OK)
        return KERF_OK;
    return kerf_damaged_at(chunk.offset, "a scene or command can't be decoded", error);
}

kerf_status kerf_recording_scene(kerf_recording *recording, kerf_document *document, kerf_error *error) {
    kerf_chunk chunk = kerf_span_last(&recording->chunks.tail, KERF_CHUNK_SCENE);
    if (!chunk.offset) return refuse_missing(recording, "its scene is missing", error);
    kerf_bytes payload = {0};
    kerf_status status = kerf_chunk_read(&recording->chunks, chunk, &payload, error);
    if (status == KERF_OK) status = read_document(recording, chunk, kerf_reader_of(&payload), document, error);
    kerf_array_free(payload);
    return status;
}

/* ---- Steps ---- */

kerf_status kerf_recording_read_steps(kerf_recording *recording, kerf_chunk chunk, kerf_error *error) {
    struct kerf_steps *steps = &recording->steps;
    steps->chunk = (kerf_chunk){0};
    steps->entries.count = 0;
    KERF_TRY(kerf_chunk_read(&recording->chunks, chunk, &steps->payload, error));
    kerf_reader in = kerf_reader_of(&steps->payload);
    kerf_read_bytes(&in, chunk.ticks * sizeof(uint64_t));
    for (uint64_t last = chunk.key; in.at < in.size && !in.failed;) {
        kerf_entry entry = {.kind = (kerf_entry_kind)kerf_read_u8(&in)};
        entry.tick = chunk.key + kerf_read_u32(&in);
        entry.content.size = kerf_read_u32(&in);
        entry.content.bytes = kerf_read_bytes(&in, entry.content.size);
        kerf_read_expect(&in, entry.tick >= last &&
                                  entry.tick + (entry.kind == KERF_ENTRY_COMMAND) <= chunk.key + chunk.ticks);
        last = entry.tick;
        kerf_array_push(steps->entries, entry);
    }
    if (in.failed) return kerf_damaged_at(chunk.offset, "its steps make no sense", error);
    steps->chunk = chunk;
    return KERF_OK;
}

static bool covers(kerf_chunk chunk, uint64_t tick) { return tick >= chunk.key && tick - chunk.key < chunk.ticks; }

static kerf_status turn_to_step(kerf_recording *recording, uint64_t tick, kerf_error *error) {
    if (covers(recording->steps.chunk, tick)) return KERF_OK;
    kerf_chunk chunk = kerf_chunk_find(&recording->chunks, KERF_CHUNK_STEPS, tick).before;
    if (covers(chunk, tick)) return kerf_recording_read_steps(recording, chunk, error);
    return refuse_missing(recording, "a step is missing", error);
}

kerf_status kerf_recording_hash(kerf_recording *recording, uint64_t tick, uint64_t *hash, kerf_error *error) {
    if (tick == recording->first_tick) {
        kerf_segment segment = {0};
        KERF_TRY(kerf_recording_segment(recording, tick, &segment, error));
        *hash = segment.hash;
        return KERF_OK;
    }
    KERF_TRY(turn_to_step(recording, tick - 1, error));
    kerf_reader in = kerf_reader_of(&recording->steps.payload);
    kerf_read_bytes(&in, (size_t)(tick - 1 - recording->steps.chunk.key) * sizeof *hash);
    *hash = kerf_read_u64(&in);
    return KERF_OK;
}

kerf_status kerf_recording_command(kerf_recording *recording, uint64_t tick, size_t *cursor, kerf_document *document,
                                   kerf_error *error) {
    KERF_TRY(turn_to_step(recording, tick, error));
    const struct kerf_steps *steps = &recording->steps;
    if (!*cursor) *cursor = KERF_PLACE_OF(steps->entries, kerf_entry, tick, tick);
    while (*cursor < steps->entries.count && steps->entries.items[*cursor].tick == tick) {
        const kerf_entry *entry = &steps->entries.items[(*cursor)++];
        if (entry->kind == KERF_ENTRY_COMMAND)
            return read_document(recording, steps->chunk, entry->content, document, error);
    }
    return KERF_NOT_FOUND;
}
