#include "track/encoder.h"

#include "geometry/shape.h"
#include "messages/event.h"
#include "track/entries.h"

enum { FRAME_BYTES = 4, MAX_REMEMBERED_ENTRIES = 65536 };

/* Where an asset is stored, and how many shapes it is coded from. */
typedef struct place {
    uint64_t key;
    unsigned ancestors;
} place;

/* ---- Shapes and materials ---- */

static void forget_stored(kerf_encoder *encoder) {
    for (size_t i = 0; i < encoder->stored.capacity; i++) free(encoder->stored.slots[i].value);
    kerf_lookup_free(&encoder->stored);
}

static void write_asset(kerf_encoder *encoder, kerf_asset *asset, const place *parent) {
    const kerf_bytes *message = kerf_asset_message(&encoder->picture.assets, asset,
                                                   parent ? KERF_FORM_PIECE : KERF_FORM_PACKED, KERF_FORMAT_MSGPACK);
    kerf_arena arena = {0};
    kerf_value value =
        kerf_unpack(&(kerf_bytes){message->items + FRAME_BYTES, message->count - FRAME_BYTES, 0}, &arena);
    kerf_writer writer = kerf_track_entry_open(encoder->record);
    kerf_put_members(&writer, &value, KERF_WORDS("type", "id", "parent"));
    if (parent) kerf_put_integer(kerf_key(&writer, "parent"), parent->key);
    if (asset->is_shape) kerf_put_number(kerf_key(&writer, "volume"), kerf_asset_volume(asset));
    kerf_track_entry_close(&writer);
    kerf_arena_free(&arena);
    kerf_array_free(asset->messages[parent ? KERF_FORM_PIECE : KERF_FORM_PACKED][KERF_FORMAT_MSGPACK]);
}

/* What is spawned again and again is stored once. A piece never comes again. */
static uint64_t store(kerf_encoder *encoder, kerf_asset *asset, const place *parent) {
    kerf_bytes *record = encoder->record;
    size_t start = record->count;
    write_asset(encoder, asset, parent);
    if (asset->is_shape && (parent || kerf_shape_was_cut(asset->shape))) return encoder->next_place++;
    kerf_digest digest = kerf_digest_of(record->items + start, record->count - start);
    const uint64_t *known = kerf_lookup_find(&encoder->stored, digest);
    if (known) {
        record->count = start;
        return *known;
    }
    if (encoder->stored.count == MAX_REMEMBERED_ENTRIES) forget_stored(encoder);
    kerf_lookup_add(&encoder->stored, digest, kerf_duplicate(&encoder->next_place, 1, sizeof encoder->next_place));
    return encoder->next_place++;
}

static uint64_t key_of(kerf_encoder *encoder, kerf_asset *asset) {
    kerf_id_map *places = &encoder->places[asset->is_shape];
    const place *known = kerf_id_map_get(places, asset->id);
    if (known) return known->key;
    const place *parent = asset->parent ? kerf_id_map_get(places, asset->parent) : NULL;
    if (parent && parent->ancestors == KERF_MAX_SHAPE_ANCESTORS) parent = NULL;
    place made = {store(encoder, asset, parent), parent ? parent->ancestors + 1 : 0};
    kerf_id_map_add(places, asset->id)->pointer = kerf_duplicate(&made, 1, sizeof made);
    return made.key;
}

static void forget_retired(kerf_encoder *encoder) {
    const kerf_journal *journal = &encoder->picture.journal;
    for (size_t i = 0; i < journal->notes.count; i++) {
        kerf_id_map *places = &encoder->places[journal->notes.items[i].kind == KERF_NOTE_SHAPE];
        void *known = kerf_id_map_get(places, journal->notes.items[i].id);
        if (known) kerf_id_map_remove(places, journal->notes.items[i].id);
        free(known);
    }
}

/* ---- A sample ---- */

/* Opens a list for its first item, so that an empty one is left out. */
static kerf_writer *item_of(kerf_writer *writer, const char *key) {
    if (writer->depth == 1) kerf_open_list(kerf_key(writer, key));
    return writer;
}

static void end_items(kerf_writer *writer) {
    if (writer->depth > 1) kerf_close(writer);
}

static void put_description(kerf_encoder *encoder, kerf_writer *writer, const kerf_pictured *item, kerf_arena *arena) {
    const kerf_listed *listed = &item->listed;
    kerf_value description = kerf_pictured_description(item, arena);
    kerf_open_map(writer);
    kerf_put_members(writer, &description, NULL);
    if (listed->shape) kerf_put_integer(kerf_key(writer, "shape"), key_of(encoder, listed->shape));
    if (listed->material) kerf_put_integer(kerf_key(writer, "material"), key_of(encoder, listed->material));
    if (listed->shape && !kerf_value_get(&description, "mass"))
        kerf_put_number(kerf_key(writer, "static_mass"), item->mass);
    /* Less than this is only rounding. */
    if (vec3_length(item->center) > 1e-6)
        kerf_put_vec3(kerf_key(writer, "center"), vec3_widen(vec3_narrow(item->center)));
    kerf_close(writer);
}

static void put_descriptions(kerf_encoder *encoder, kerf_writer *writer, bool all) {
    const kerf_pictured_list *listed = &encoder->listed;
    kerf_arena arena = {0};
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) {
        for (size_t i = 0; i < listed->count; i++) {
            const kerf_pictured *item = listed->items[i];
            if (item->kind != kind || (!all && item->listed.description.serial != encoder->picture.journal.serial))
                continue;
            kerf_arena_reset(&arena);
            put_description(encoder, item_of(writer, kerf_pictured_lists[kind]), item, &arena);
        }
        end_items(writer);
    }
    kerf_arena_free(&arena);
}

typedef enum roster { GONE, WOKE, SLEPT, JUMPED, ROSTER_COUNT } roster;

static bool is_in(roster which, const kerf_pictured *item, uint64_t serial, bool whole) {
    if (which == GONE) return !whole;
    if (which == JUMPED) return !whole && item->jumped == serial;
    return which == WOKE ? item->awake && (whole || item->stirred == serial)
                         : !item->awake && !whole && item->stirred == serial;
}

/* Each id is given as the step from the one before. */
static void put_rosters(kerf_encoder *encoder, kerf_writer *writer, bool whole) {
    static const char *const keys[ROSTER_COUNT] = {"gone", "woke", "slept", "jumped"};
    kerf_picture *picture = &encoder->picture;
    kerf_pictured_sort(&picture->gone, &picture->scratch);
    for (roster which = GONE; which < ROSTER_COUNT; which++) {
        const kerf_pictured_list *list = which == GONE ? &picture->gone : &encoder->listed;
        kerf_id last = 0;
        for (size_t i = 0; i < list->count; i++) {
            if (!is_in(which, list->items[i], picture->journal.serial, whole)) continue;
            kerf_put_integer(item_of(writer, keys[which]), kerf_pictured_id(list->items[i]) - last);
            last = kerf_pictured_id(list->items[i]);
        }
        end_items(writer);
    }
}

static void put_poses(kerf_encoder *encoder, kerf_writer *writer, double seconds) {
    encoder->entities.count = encoder->scratch.count = 0;
    for (size_t i = 0; i < encoder->listed.count; i++)
        if (encoder->listed.items[i]->kind != KERF_PICTURED_JOINT)
            kerf_array_push(encoder->entities, &encoder->listed.items[i]->listed.entity);
    if (kerf_stream_encode(&encoder->stream, encoder->entities.items, encoder->entities.count, seconds,
                           &encoder->scratch))
        kerf_put_binary(kerf_key(writer, "poses"), encoder->scratch.items, encoder->scratch.count);
}

static void put_scratch(kerf_encoder *encoder, kerf_writer *writer) {
    kerf_put_encoded(writer, encoder->scratch.items + FRAME_BYTES, encoder->scratch.count - FRAME_BYTES, 1);
    encoder->scratch.count = 0;
}

static void put_happenings(kerf_encoder *encoder, kerf_writer *writer, const kerf_take *take) {
    encoder->scratch.count = 0;
    for (size_t i = 0; i < take->events.count; i++) {
        const kerf_event *event = &take->events.items[i];
        kerf_write_event(&encoder->scratch, KERF_FORMAT_MSGPACK, *event);
        put_scratch(encoder, item_of(writer, "events"));
        kerf_marks_add(&encoder->marks, kerf_event_schema.variants[event->type].name, event->tick, 1);
    }
    end_items(writer);
    for (size_t i = 0; i < take->refusals.count; i++) {
        const kerf_taken_refusal *refusal = &take->refusals.items[i];
        kerf_write_error(&encoder->scratch, KERF_FORMAT_MSGPACK, NULL, refusal->tick, &refusal->error);
        put_scratch(encoder, item_of(writer, "errors"));
    }
    end_items(writer);
}

static void list(kerf_encoder *encoder, const kerf_pictured_list *items) {
    for (size_t i = 0; i < items->count; i++)
        if (!items->items[i]->listed.gone) kerf_array_push(encoder->listed, items->items[i]);
}

/* Of the picture as it stands: all of it, or what the last round changed. `take` may be NULL. */
static void write_sample(kerf_encoder *encoder, const kerf_take *take, bool whole, double seconds, kerf_bytes *block) {
    kerf_picture *picture = &encoder->picture;
    encoder->listed.count = 0;
    for (unsigned kind = 0; whole && kind < KERF_PICTURED_KIND_COUNT; kind++)
        list(encoder, kerf_picture_list(picture, kind));
    if (!whole) list(encoder, &picture->changed);
    kerf_pictured_sort(&encoder->listed, &picture->scratch);
    if (whole) kerf_stream_free(&encoder->stream);

    kerf_writer writer = kerf_track_entry_open(block);
    const kerf_track_time *time = &picture->time;
    kerf_put_integer(kerf_key(&writer, "tick"), time->tick);
    if (time->clock != (double)time->tick) kerf_put_number(kerf_key(&writer, "clock"), time->clock);
    if (time->time_scale != 1) kerf_put_number(kerf_key(&writer, "time_scale"), time->time_scale);
    put_descriptions(encoder, &writer, whole);
    put_rosters(encoder, &writer, whole);
    put_poses(encoder, &writer, seconds);
    if (take) put_happenings(encoder, &writer, take);
    kerf_track_entry_close(&writer);
}

/* ---- A block ---- */

static void write_heading(kerf_encoder *encoder, kerf_block_order order, kerf_bytes *block) {
    kerf_writer writer = kerf_track_entry_open(block);
    kerf_put_integer(kerf_key(&writer, "version"), KERF_TRACK_VERSION);
    kerf_put_integer(kerf_key(&writer, "tick_rate"), order.takes[0]->time.tick_rate);
    if (order.marked) {
        kerf_marks_write(kerf_key(&writer, "marks"), &encoder->marks, encoder->marked_from);
        kerf_marks_free(&encoder->marks);
        encoder->marked_from = encoder->picture.time.tick + 1;
    }
    kerf_track_entry_close(&writer);
}

void kerf_encode_block(kerf_encoder *encoder, kerf_block_order order, kerf_bytes *block, kerf_bytes *record) {
    kerf_picture *picture = &encoder->picture;
    encoder->record = record;
    encoder->next_place = order.record * KERF_ENTRIES_IN_A_RECORD;
    if (!picture->journal.serial) encoder->marked_from = order.takes[0]->time.tick;
    write_heading(encoder, order, block);
    /* The last sample is given again, whole, so that the ticks just after it can be found from here alone. */
    if (order.seek_point && picture->journal.serial) write_sample(encoder, NULL, true, 0, block);
    for (size_t i = 0; i < order.take_count; i++) {
        const kerf_take *take = order.takes[i];
        bool first = !picture->journal.serial;
        double seconds = first ? 0 : (take->time.clock - picture->time.clock) / take->time.tick_rate;
        kerf_picture_develop(picture, take);
        write_sample(encoder, take, first, seconds, block);
        forget_retired(encoder);
    }
    encoder->record = NULL;
}

void kerf_encoder_free(kerf_encoder *encoder) {
    for (size_t shelf = 0; shelf < KERF_COUNT_OF(encoder->places); shelf++) {
        for (size_t i = 0; i < encoder->places[shelf].capacity; i++) free(encoder->places[shelf].slots[i].pointer);
        kerf_id_map_free(&encoder->places[shelf]);
    }
    forget_stored(encoder);
    kerf_picture_free(&encoder->picture);
    kerf_stream_free(&encoder->stream);
    kerf_marks_free(&encoder->marks);
    kerf_array_free(encoder->listed);
    kerf_array_free(encoder->entities);
    kerf_array_free(encoder->scratch);
}
