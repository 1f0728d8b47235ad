#include "track/library.h"

#include "base/error.h"
#include "geometry/mesh.h"
#include "packed/motion.h"
#include "packed/snapshot_data.h"
#include "schema/schema.h"
#include "track/entries.h"

#define MAX_ORIGIN 1e12                       /* metres */
#define MAX_RECORD_BYTES ((size_t)64 << 20)   /* that are kept, beyond the last record */
#define LEAST_UNTIDY_BYTES ((size_t)16 << 20) /* of shapes that may be out of use */

typedef struct record {
    kerf_bytes bytes;
    KERF_ARRAY(size_t) starts; /* of its entries */
} record;

/* ---- Records ---- */

static void free_record(record *read) {
    if (!read) return;
    kerf_array_free(read->bytes);
    kerf_array_free(read->starts);
    free(read);
}

static void forget_records(kerf_library *library) {
    for (size_t i = 0; i < library->records.capacity; i++) free_record(library->records.slots[i].pointer);
    kerf_id_map_free(&library->records);
    library->record_bytes = 0;
}

static kerf_status find_record(kerf_library *library, const kerf_track_source *source, uint64_t id, record **found,
                               kerf_error *error) {
    *found = id ? kerf_id_map_get(&library->records, id) : NULL;
    if (*found) return KERF_OK;
    if (library->record_bytes > MAX_RECORD_BYTES) forget_records(library);
    record *read = KERF_NEW(record, 1);
    kerf_status status = id ? source->record(source->context, id, &read->bytes, error) : KERF_NOT_FOUND;
    if (status != KERF_OK) {
        free_record(read);
        return status == KERF_NOT_FOUND ? kerf_track_damaged("a record is missing", error) : status;
    }
    kerf_reader in = {.bytes = read->bytes.items, .size = read->bytes.count};
    while (in.at < in.size && !in.failed && read->starts.count < KERF_ENTRIES_IN_A_RECORD) {
        kerf_array_push(read->starts, in.at);
        kerf_read_bytes(&in, kerf_read_u32(&in));
    }
    library->record_bytes += read->bytes.count;
    kerf_id_map_add(&library->records, id)->pointer = *found = read;
    return KERF_OK;
}

static kerf_status read_entry(kerf_library *library, const kerf_track_source *source, uint64_t key, kerf_arena *arena,
                              kerf_value *entry, kerf_error *error) {
    record *found;
    KERF_TRY(find_record(library, source, key / KERF_ENTRIES_IN_A_RECORD, &found, error));
    size_t index = (size_t)(key % KERF_ENTRIES_IN_A_RECORD);
    if (index >= found->starts.count) return kerf_track_damaged("a shape or a material is missing", error);
    kerf_reader in = {.bytes = found->bytes.items, .size = found->bytes.count, .at = found->starts.items[index]};
    return kerf_track_entry_read(&in, source->max_bytes, arena, entry, error);
}

/* ---- Shapes and materials ---- */

static size_t size_of(const kerf_stored *stored) {
    return sizeof *stored + stored->facts.count + stored->mesh.vertices.count * sizeof(kerf_packed_vertex) +
           stored->mesh.triangles.count * sizeof(kerf_packed_triangle);
}

static bool groups_cover(const kerf_value *entry, size_t triangle_count) {
    kerf_value groups = kerf_value_list(kerf_value_get(entry, "groups"));
    uint64_t covered = 0;
    for (size_t i = 0; i < groups.count; i++) {
        uint64_t count = kerf_value_whole(kerf_value_get(&groups.items[i], "count"));
        if (!count || kerf_value_whole(kerf_value_get(&groups.items[i], "first")) != covered) return false;
        covered += count;
    }
    return covered && covered == triangle_count;
}

static kerf_status read_mesh(kerf_stored *shape, const kerf_value *entry, const kerf_stored *parent, size_t room,
                             kerf_error *error) {
    const kerf_value *data = kerf_value_get(entry, "data");
    uint64_t precision = kerf_value_whole(kerf_value_get(entry, "precision"));
    shape->frame = (kerf_mesh_frame){kerf_value_vec3(kerf_value_get(entry, "origin")), (uint32_t)precision};
    shape->volume = kerf_value_number(kerf_value_get(entry, "volume"), 0);
    size_t most = room / (sizeof(kerf_packed_triangle) + sizeof(kerf_packed_vertex));
    if (data->kind != KERF_VALUE_BINARY || precision > KERF_MAX_MESH_PRECISION || !isfinite(shape->volume) ||
        vec3_largest(vec3_abs(shape->frame.origin)) > MAX_ORIGIN ||
        !kerf_packed_mesh_read(data->bytes, data->count, parent ? &parent->mesh : NULL, most, &shape->mesh) ||
        !groups_cover(entry, shape->mesh.triangles.count))
        return kerf_track_damaged("a shape makes no sense, or is too large", error);
    shape->bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < shape->mesh.vertices.count; i++) {
        kerf_vec3 offset = kerf_steps_vec3(shape->mesh.vertices.items[i].at, (double)(UINT64_C(1) << precision));
        shape->bounds = bounds_with(shape->bounds, vec3_add(shape->frame.origin, offset));
    }
    return KERF_OK;
}

static kerf_status find(kerf_library *library, const kerf_track_source *source, uint64_t key, bool shape,
                        unsigned descendants, kerf_stored **found, kerf_error *error);

static kerf_status read_stored(kerf_library *library, const kerf_track_source *source, unsigned descendants,
                               kerf_arena *arena, kerf_stored *stored, kerf_error *error) {
    kerf_value entry;
    KERF_TRY(read_entry(library, source, stored->key, arena, &entry, error));
    kerf_writer writer = kerf_writer_start(&stored->facts, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    kerf_put_members(&writer, &entry, KERF_WORDS("type", "id", "parent", "origin", "precision", "data", "volume"));
    kerf_close(&writer);
    if (library->stored_bytes + size_of(stored) > source->max_bytes)
        return kerf_fail(error, KERF_TOO_LARGE, "track", "its shapes need more than %zu MiB", source->max_bytes >> 20);
    if (!kerf_value_get(&entry, "data")) return KERF_OK;

    kerf_stored *parent = NULL;
    stored->parent = kerf_value_whole(kerf_value_get(&entry, "parent"));
    if (stored->parent >= stored->key || (stored->parent && descendants == KERF_MAX_SHAPE_ANCESTORS))
        return kerf_track_damaged("a shape has too many ancestors", error);
    if (stored->parent) KERF_TRY(find(library, source, stored->parent, true, descendants + 1, &parent, error));
    size_t room = library->stored_bytes < source->max_bytes ? source->max_bytes - library->stored_bytes : 0;
    return read_mesh(stored, &entry, parent, room, error);
}

static kerf_status find(kerf_library *library, const kerf_track_source *source, uint64_t key, bool shape,
                        unsigned descendants, kerf_stored **found, kerf_error *error) {
    *found = key ? kerf_id_map_get(&library->stored, key) : NULL;
    if (!*found) {
        kerf_stored *stored = KERF_NEW(kerf_stored, 1);
        *stored = (kerf_stored){.references = 1, .key = key};
        kerf_arena arena = {0};
        kerf_status status = read_stored(library, source, descendants, &arena, stored, error);
        kerf_arena_free(&arena);
        if (status != KERF_OK) {
            kerf_stored_release(stored);
            return status;
        }
        library->stored_bytes += size_of(stored);
        kerf_id_map_add(&library->stored, key)->pointer = *found = stored;
    }
    return kerf_stored_is_shape(*found) == shape ? KERF_OK
                                                 : kerf_track_damaged("a shape is taken for a material", error);
}

kerf_status kerf_library_find(kerf_library *library, const kerf_track_source *source, uint64_t key, bool shape,
                              kerf_stored **stored, kerf_error *error) {
    return find(library, source, key, shape, 0, stored, error);
}

void kerf_library_tidy(kerf_library *library) {
    if (library->records.count) forget_records(library);
    if (library->stored_bytes < library->tidy_bytes + library->tidy_bytes / 4 + LEAST_UNTIDY_BYTES) return;
    kerf_ids unused = {0};
    for (size_t i = 0; i < library->stored.capacity; i++) {
        kerf_stored *stored = library->stored.slots[i].pointer;
        if (!stored || stored->references > 1) continue;
        kerf_array_push(unused, stored->key);
        library->stored_bytes -= size_of(stored);
        kerf_stored_release(stored);
    }
    for (size_t i = 0; i < unused.count; i++) kerf_id_map_remove(&library->stored, unused.items[i]);
    kerf_array_free(unused);
    library->tidy_bytes = library->stored_bytes;
}

void kerf_library_free(kerf_library *library) {
    forget_records(library);
    for (size_t i = 0; i < library->stored.capacity; i++) kerf_stored_release(library->stored.slots[i].pointer);
    kerf_id_map_free(&library->stored);
}
