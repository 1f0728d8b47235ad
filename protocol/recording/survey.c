/* What is learnt by walking through a recording, chunk after chunk. */
#include "base/error.h"
#include "recording/recording.h"

#include <string.h>

typedef kerf_status visitor(kerf_recording *recording, const kerf_chunk_header *header, void *context,
                            kerf_error *error);

/* A visitor ends the walk early with KERF_NOT_FOUND. */
static kerf_status walk(kerf_recording *recording, uint64_t offset, visitor *visit, void *context, kerf_error *error) {
    for (kerf_chunk_header header;; offset = kerf_chunk_end(&header)) {
        kerf_status status = kerf_chunk_header_at(&recording->chunks, offset, &header, error);
        if (status == KERF_NOT_FOUND && offset < recording->chunks.end)
            return kerf_damaged_at(offset, "a chunk reaches past the end", error);
        if (status == KERF_OK) status = visit(recording, &header, context, error);
        if (status != KERF_OK) return status == KERF_NOT_FOUND ? KERF_OK : status;
    }
}

/* ---- Counting ---- */

static kerf_status count_chunk(kerf_recording *recording, const kerf_chunk_header *header, void *context,
                               kerf_error *error) {
    kerf_inventory *inventory = context;
    uint32_t tag = header->chunk.tag;
    uint64_t size = KERF_CHUNK_HEADER_BYTES + (uint64_t)header->stored_size;
    inventory->bytes += size;
    inventory->meshes += tag == KERF_CHUNK_MESH;
    inventory->keyframes += tag == KERF_CHUNK_KEYFRAME || (tag == KERF_CHUNK_SEGMENT && header->chunk.key);
    if (tag == KERF_CHUNK_SCENE || tag == KERF_CHUNK_MESH) inventory->scene_bytes += size;
    if (tag == KERF_CHUNK_KEYFRAME || tag == KERF_CHUNK_PART) inventory->keyframe_bytes += size;
    if (tag == KERF_CHUNK_SEEK_POINT || tag == KERF_CHUNK_BLOCK || tag == KERF_CHUNK_RECORD)
        inventory->track_bytes += size;
    if (tag != KERF_CHUNK_STEPS) return KERF_OK;
    inventory->step_bytes += size;
    KERF_TRY(kerf_recording_read_steps(recording, header->chunk, error));
    for (size_t i = 0; i < recording->steps.entries.count; i++)
        inventory->commands += recording->steps.entries.items[i].kind == KERF_ENTRY_COMMAND;
    return KERF_OK;
}

kerf_status kerf_recording_inventory(kerf_recording *recording, kerf_inventory *inventory, kerf_error *error) {
    *inventory = (kerf_inventory){.bytes = KERF_FILE_HEADER_BYTES};
    return walk(recording, KERF_FILE_HEADER_BYTES, count_chunk, inventory, error);
}

/* ---- Checking ---- */

typedef struct audit {
    kerf_span span;
    uint64_t tick;
    kerf_bytes expected;
} audit;

static bool is_in_place(const audit *so_far, kerf_chunk chunk) {
    bool started = kerf_span_series(&so_far->span, KERF_CHUNK_SEGMENT) != NULL;
    bool has_scene = kerf_span_series(&so_far->span, KERF_CHUNK_SCENE) != NULL;
    if (kerf_span_series(&so_far->span, KERF_CHUNK_END)) return false;
    switch (chunk.tag) {
    case KERF_CHUNK_SCENE: return !has_scene;
    case KERF_CHUNK_SEGMENT: return has_scene && (!started || chunk.key == so_far->tick);
    case KERF_CHUNK_STEPS:
    case KERF_CHUNK_KEYFRAME:
    case KERF_CHUNK_STOP:
    case KERF_CHUNK_END: return started && chunk.key == so_far->tick;
    case KERF_CHUNK_SEEK_POINT:
    case KERF_CHUNK_BLOCK: return started && chunk.ticks && chunk.key + chunk.ticks - 1 <= so_far->tick;
    default: return true;
    }
}

static kerf_status audit_index(kerf_recording *recording, const kerf_chunk_header *header, audit *so_far,
                               kerf_error *error) {
    const kerf_bytes *payload = &recording->payload;
    KERF_TRY(kerf_chunk_read_after(&recording->chunks, header, &recording->payload, error));
    so_far->expected.count = 0;
    kerf_span_write(&so_far->span, &so_far->expected);
    if (header->chunk.key != so_far->span.number || !payload->count || payload->count != so_far->expected.count ||
        memcmp(payload->items, so_far->expected.items, payload->count) != 0)
        return kerf_damaged_at(header->chunk.offset, "its index does not match its chunks", error);
    kerf_span_advance(&so_far->span, header->chunk.offset);
    return KERF_OK;
}

static kerf_status check_chunk(kerf_recording *recording, const kerf_chunk_header *header, void *context,
                               kerf_error *error) {
    (void)context;
    return kerf_chunk_read_after(&recording->chunks, header, NULL, error);
}

static kerf_status audit_chunk(kerf_recording *recording, const kerf_chunk_header *header, void *context,
                               kerf_error *error) {
    audit *so_far = context;
    kerf_chunk chunk = header->chunk;
    if (chunk.tag == KERF_CHUNK_INDEX) return audit_index(recording, header, so_far, error);
    if (!is_in_place(so_far, chunk) || !kerf_span_add(&so_far->span, chunk))
        return kerf_damaged_at(chunk.offset, "a chunk is out of place", error);
    if (chunk.tag == KERF_CHUNK_SEGMENT) so_far->tick = chunk.key;
    if (chunk.tag == KERF_CHUNK_STEPS) so_far->tick += chunk.ticks;
    return check_chunk(recording, header, NULL, error);
}

static kerf_status own_damage(const kerf_recording *recording, kerf_error *error) {
    if (error && recording->chunks.damage.status != KERF_OK) *error = recording->chunks.damage;
    return recording->chunks.damage.status;
}

kerf_status kerf_recording_check(kerf_recording *recording, kerf_error *error) {
    audit so_far = {0};
    kerf_status status = walk(recording, KERF_FILE_HEADER_BYTES, audit_chunk, &so_far, error);
    /* Else the index that opening found lies inside another chunk. */
    if (status == KERF_OK && recording->chunks.damage.status == KERF_OK &&
        kerf_span_start(&so_far.span) != kerf_span_start(&recording->chunks.tail))
        status = kerf_damaged_at(kerf_span_start(&recording->chunks.tail), "its index is out of place", error);
    kerf_span_free(&so_far.span);
    kerf_array_free(so_far.expected);
    return status == KERF_OK ? own_damage(recording, error) : status;
}

kerf_status kerf_recording_check_from(kerf_recording *recording, kerf_chunk first, kerf_error *error) {
    KERF_TRY(walk(recording, first.offset, check_chunk, NULL, error));
    return own_damage(recording, error);
}

/* ---- Notes ---- */

typedef struct gathering {
    uint64_t tick;
    kerf_bytes *notes;
} gathering;

static kerf_status gather_notes(kerf_recording *recording, const kerf_chunk_header *header, void *context,
                                kerf_error *error) {
    const gathering *wanted = context;
    if (header->chunk.tag != KERF_CHUNK_STEPS) return KERF_OK;
    if (header->chunk.key + header->chunk.ticks > wanted->tick) return KERF_NOT_FOUND;
    KERF_TRY(kerf_recording_read_steps(recording, header->chunk, error));
    for (size_t i = 0; i < recording->steps.entries.count; i++) {
        const kerf_entry *entry = &recording->steps.entries.items[i];
        if (entry->kind == KERF_ENTRY_NOTE) kerf_write_bytes(wanted->notes, entry->content.bytes, entry->content.size);
    }
    return KERF_OK;
}

kerf_status kerf_recording_notes(kerf_recording *recording, uint64_t tick, kerf_bytes *notes, kerf_error *error) {
    notes->count = 0;
    kerf_chunk sum = kerf_chunk_find(&recording->chunks, KERF_CHUNK_NOTES, tick).before;
    /* An earlier one serves as well, with the notes since. */
    while (sum.offset && kerf_chunk_read(&recording->chunks, sum, notes, NULL) != KERF_OK)
        sum = sum.key ? kerf_chunk_find(&recording->chunks, KERF_CHUNK_NOTES, sum.key - 1).before : (kerf_chunk){0};
    return walk(recording, sum.offset ? sum.offset : KERF_FILE_HEADER_BYTES, gather_notes, &(gathering){tick, notes},
                error);
}
