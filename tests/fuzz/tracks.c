/* A real track, with some entries damaged, for its reader and all that is made from a picture. */
#include "support/tracks.h"
#include "export/export.h"
#include "harm.h"
#include "targets.h"
#include "track/entries.h"
#include "wire/frames.h"

enum { TICKS = 130, MAX_PARTS = 16, MAX_BYTES = 1 << 24, MOVES = 3, MAX_ADVANCES = 30 };

/* Its records come after its blocks. */
typedef struct shelf {
    kerf_bytes parts[MAX_PARTS];
    kerf_track_block blocks[MAX_PARTS];
    size_t block_count, count;
} shelf;

static const shelf *sound_track(void) {
    static shelf all;
    if (all.count) return &all;
    kerf_recording *recording = NULL;
    kerf_error error;
    assert_ok(kerf_recording_open(record_scene("fuzzed.kerf", MEDLEY, TICKS), &recording, NULL));
    kerf_track_block block;
    kerf_status status = kerf_recording_track_seek(recording, 0, &block, all.parts, &error);
    for (; status == KERF_OK; status = kerf_recording_track_next(recording, &block, &all.parts[all.count], &error))
        all.blocks[all.count++] = block;
    all.block_count = all.count;
    while (kerf_recording_track_record(recording, all.count - all.block_count + 1, &all.parts[all.count], &error) ==
           KERF_OK)
        all.count++;
    kerf_recording_close(recording);
    return &all;
}

static kerf_status hand_out(const shelf *all, size_t index, size_t end, kerf_bytes *payload) {
    if (index >= end) return KERF_NOT_FOUND;
    kerf_array_free(*payload); /* and made just so large, that a read past its end shows */
    size_t size = all->parts[index].count;
    if (size) *payload = (kerf_bytes){kerf_duplicate(all->parts[index].items, size, 1), size, size};
    return KERF_OK;
}

static kerf_status seek(void *context, uint64_t tick, kerf_track_block *block, kerf_bytes *payload, kerf_error *error) {
    const shelf *all = context;
    size_t index = all->block_count - 1;
    while (index && (!all->blocks[index].seek_point || all->blocks[index].first_tick > tick)) index--;
    *block = all->blocks[index];
    return error->status = hand_out(all, index, all->block_count, payload);
}

static kerf_status next(void *context, kerf_track_block *block, kerf_bytes *payload, kerf_error *error) {
    const shelf *all = context;
    size_t index = 0;
    while (index < all->block_count && all->blocks[index].first_tick <= block->first_tick) index++;
    if (index < all->block_count) *block = all->blocks[index];
    return error->status = hand_out(all, index, all->block_count, payload);
}

static kerf_status record(void *context, uint64_t id, kerf_bytes *payload, kerf_error *error) {
    const shelf *all = context;
    return error->status = hand_out(all, id < MAX_PARTS ? all->block_count + id - 1 : MAX_PARTS, all->count, payload);
}

/* Most samples hold only poses, so those that describe something are harmed more often. */
static void harm_part(fuzz_dice *dice, kerf_bytes *part) {
    kerf_reader in = {.bytes = part->items, .size = part->count};
    kerf_bytes out = {0};
    kerf_value entry;
    while (kerf_track_entry_read(&in, MAX_BYTES, &scratch_arena, &entry, NULL) == KERF_OK) {
        bool plain = kerf_value_get(&entry, "tick") && entry.count < 4;
        if (one_in(dice, plain ? 100 : 3)) {
            kerf_value *within = (kerf_value *)&entry.members[roll(dice, entry.count + !entry.count)].value;
            if (entry.count) harm(dice, one_in(dice, 3) ? &entry : within);
        }
        kerf_writer writer = kerf_track_entry_open(&out);
        kerf_put_members(&writer, &entry, NULL);
        kerf_track_entry_close(&writer);
    }
    if (one_in(dice, 10)) damage(dice, &out);
    kerf_array_free(*part);
    *part = out;
}

static void assert_all_decode(kerf_bytes *messages) {
    kerf_frames frames = {.format = KERF_FORMAT_MSGPACK, .max_bytes = SIZE_MAX};
    if (messages->count) kerf_frames_feed(&frames, messages->items, messages->count);
    kerf_arena arena = {0};
    kerf_value value;
    for (kerf_frame frame; kerf_frames_next(&frames, &frame, NULL) == KERF_OK && frame.bytes;)
        assert_ok(kerf_decode(KERF_FORMAT_MSGPACK, frame.bytes, frame.size, SIZE_MAX, &arena, &value, NULL));
    kerf_arena_free(&arena);
    kerf_frames_free(&frames);
    kerf_array_free(*messages);
}

typedef struct watchers {
    kerf_catalog catalog;
    kerf_viewer viewer;
    kerf_plan plan;
    kerf_export *film;
} watchers;

static void show(watchers *all, kerf_track_reader *reader, bool stated) {
    kerf_bytes out = {0};
    kerf_track_feed_catalog(reader, &all->catalog);
    for (size_t i = 0; i < reader->events.count; i++) {
        kerf_notice notice = kerf_track_notice_of(&reader->events.items[i], &reader->picture);
        if (kerf_viewer_hears(&all->viewer, 0, &notice))
            kerf_write_track_message(&out, KERF_FORMAT_MSGPACK, &reader->events.items[i]);
    }
    kerf_viewer_plan(&all->viewer, &all->catalog, &all->plan);
    kerf_write_snapshot(&out, &all->plan, &all->catalog);
    kerf_catalog_rest(&all->catalog, all->viewer.serial);
    if (stated)
        assert_ok(kerf_write_track_state(&out, KERF_FORMAT_MSGPACK, NULL, reader, 0, all->film, SIZE_MAX, NULL));
    assert_all_decode(&out);
    if (all->film) kerf_export_add_picture(all->film, &reader->picture);
}

static bool play(fuzz_dice *dice, kerf_track_reader *reader, watchers *all) {
    bool any = false;
    for (int move = 0; move < MOVES; move++) {
        kerf_error error = {0};
        kerf_status status = kerf_track_seek(reader, roll(dice, move ? TICKS : 30), &error);
        all->viewer.jumped = true;
        show(all, reader, move == 1);
        for (size_t left = roll(dice, MAX_ADVANCES); left && status == KERF_OK && reader->picture.time.tick < TICKS;
             left--) {
            status = kerf_track_advance(reader, &error);
            show(all, reader, false);
        }
        assert_true(status == KERF_OK || error.message[0]);
        any |= status == KERF_OK;
    }
    size_t count;
    kerf_marks_gather(kerf_track_marks(reader), 0, TICKS, 16, &scratch_arena, &count);
    return any;
}

bool fuzz_tracks(fuzz_dice *dice) {
    shelf harmed = *sound_track();
    for (size_t i = 0; i < harmed.count; i++) {
        harmed.parts[i] = (kerf_bytes){0};
        hand_out(sound_track(), i, harmed.count, &harmed.parts[i]);
    }
    for (size_t left = 1 + roll(dice, 2); left; left--) harm_part(dice, &harmed.parts[roll(dice, harmed.count)]);
    if (one_in(dice, 10)) harmed.blocks[roll(dice, harmed.block_count)].seek_point = true;

    watchers all = {.film = one_in(dice, 6) ? kerf_export_create((kerf_export_limits){1 << 16, MAX_BYTES}) : NULL};
    kerf_encoding encoding = one_in(dice, 4) ? KERF_ENCODING_PLAIN : KERF_ENCODING_PACKED;
    kerf_viewer_tune(&all.viewer, &all.catalog, (kerf_taste){KERF_FORMAT_MSGPACK, encoding, 1});
    all.viewer.region = kerf_region_of((kerf_interest){.radius = 20.0 * (double)roll(dice, 2)}, (kerf_interest){0});
    kerf_track_reader reader;
    kerf_error error;
    kerf_track_source source = {&harmed, seek, next, record, 0, TICKS, MAX_BYTES};
    bool shown = kerf_track_open(&reader, source, &error) == KERF_OK && play(dice, &reader, &all);
    if (all.film) {
        unlink(scratch_path("fuzzed.glb"));
        assert_ok(kerf_export_save(all.film, scratch_path("fuzzed.glb"), &(kerf_export_outcome){0}, NULL));
    }
    kerf_export_destroy(all.film);
    kerf_viewer_free(&all.viewer, &all.catalog);
    kerf_catalog_free(&all.catalog);
    kerf_plan_free(&all.plan);
    kerf_track_close(&reader);
    for (size_t i = 0; i < harmed.count; i++) kerf_array_free(harmed.parts[i]);
    return shown;
}
