/* A room's recording, spoiled in front of its checksums or behind them, to everything that reads one. */
#include "log.h"
#include "server/room/house.h"
#include "targets.h"
#include "track/reader.h"

enum { MAX_CHUNKS = 64, MAX_TICKS = 30 };

typedef struct specimen {
    kerf_chunk chunks[MAX_CHUNKS];
    kerf_bytes payloads[MAX_CHUNKS];
    size_t count;
} specimen;

#define SCENE                                                                                                          \
    "{'players':{'commands':['message']},'soft_bodies':[{'type':'rope','from':[0,3,0],'to':[1,3,0],'segments':2}],"    \
    "'bodies':[{'name':'a','shape':{'type':'mesh','file':'wedge.obj'}}]}"

/* Two lives, with every kind of chunk and note. */
static void make_specimen(specimen *made) {
    const char *folder = scratch_path("specimen");
    scratch_write("wedge.obj", WEDGE_OBJ);
    for (int life = 0; life < 2; life++) {
        table t;
        house_open(&t, folder, SCENE, false);
        guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", "ann"));
        assert_admin_answer(&t, "default", "{'type':'cut','seq':1,'point':[0.2,0,0],'normal':[1,0,0.1]}", OK);
        assert_admin_answer(&t, "default", "{'type':'batch','seq':1,'commands':[{'type':'spawn','body':{" BALL "}}]}",
                            OK);
        table_run(&t, life ? 10 : KERF_FLUSH_TICKS - 5);
        assert_admin_answer(&t, "default", "{'type':'speed','speed':2}", OK);
        (life ? house_kill : table_close)(&t);
    }
    kerf_recording *recording = NULL;
    assert_ok(kerf_recording_open(scratch_text("%s/default.kerf", folder), &recording, NULL));
    kerf_chunk_header header;
    for (uint64_t at = KERF_FILE_HEADER_BYTES; kerf_chunk_header_at(&recording->chunks, at, &header, NULL) == KERF_OK;
         at = kerf_chunk_end(&header)) {
        assert_true(made->count < MAX_CHUNKS);
        made->chunks[made->count] = header.chunk;
        assert_ok(kerf_chunk_read_after(&recording->chunks, &header, &made->payloads[made->count++], NULL));
    }
    kerf_recording_close(recording);
}

static void spoil_chunk(fuzz_dice *dice, const specimen *sound, kerf_chunk *chunk, kerf_bytes *payload) {
    static const uint64_t ends[] = {0, 1, 2, 59, 60, 61, 1000, UINT32_MAX, KERF_MAX_CHUNK_KEY, UINT64_MAX};
    switch (roll(dice, 8)) {
    case 0: chunk->key = one_in(dice, 2) ? chunk->key + roll(dice, 3) - 1 : PICK(dice, ends); break;
    case 1: chunk->ticks = (uint32_t)PICK(dice, ends); break;
    case 2: chunk->tag = sound->chunks[roll(dice, sound->count)].tag; break;
    case 3:
        if (payload->count >= sizeof(uint32_t)) {
            size_t at = roll(dice, payload->count - 3);
            kerf_store_u32(payload->items + at, (uint32_t)PICK(dice, ends));
        }
        break;
    default: damage(dice, payload);
    }
}

/* The index is made to fit what is spoiled, and may then be spoiled itself. */
static void write_spoiled(fuzz_dice *dice, const specimen *sound, kerf_bytes *file) {
    kerf_span span = {0};
    kerf_bytes payload = {0};
    kerf_container_write_header(file, 0);
    size_t rarity = 4 + roll(dice, 60), span_length = 2 + roll(dice, 30);
    for (size_t i = 0; i < sound->count; payload.count = 0) {
        kerf_chunk chunk = {.tag = KERF_CHUNK_INDEX, .key = span.number};
        bool indexes = span.added >= span_length;
        size_t chosen = one_in(dice, 8 * rarity) ? roll(dice, sound->count) : i;
        i += !indexes;
        if (indexes) {
            kerf_span_write(&span, &payload);
        } else {
            chunk = sound->chunks[chosen];
            kerf_write_bytes(&payload, sound->payloads[chosen].items, sound->payloads[chosen].count);
            if (chunk.tag == KERF_CHUNK_INDEX) continue;
        }
        chunk.offset = file->count;
        if (one_in(dice, rarity)) spoil_chunk(dice, sound, &chunk, &payload);
        if (indexes)
            kerf_span_advance(&span, chunk.offset);
        else
            kerf_span_add(&span, chunk);
        assert_ok(kerf_chunk_write(file, 0, chunk, payload.items, payload.count, NULL));
    }
    if (one_in(dice, 8)) damage(dice, file);
    kerf_span_free(&span);
    kerf_array_free(payload);
}

static void check_cause(kerf_status status, const kerf_error *error) {
    assert_true(status == KERF_OK || error->message[0]);
}

static void play_from(kerf_recording *recording, uint64_t tick) {
    kerf_simulation simulation = {0};
    kerf_error error = {0};
    kerf_status status = kerf_playback_start(recording, tick, (kerf_execution){0}, &simulation, &error);
    for (int left = MAX_TICKS; left && status == KERF_OK; left--) {
        status = kerf_playback_compare(recording, &simulation, true, &error);
        if (status == KERF_OK) status = kerf_playback_tick(recording, &simulation, &error);
    }
    check_cause(status, &error);
    kerf_simulation_free(&simulation);

    kerf_track_reader reader;
    status = kerf_track_open_at(&reader, recording, tick, &error);
    for (int left = MAX_TICKS; left && status == KERF_OK && ++tick < reader.source.last_tick; left--)
        status = kerf_track_advance(&reader, &error);
    check_cause(status, &error);
    kerf_track_close(&reader);
}

/* Whatever comes of it, no whole chunk of the file may change. */
static void resume(const char *folder, const char *path, const kerf_bytes *file, size_t whole) {
    table t;
    kerf_error error = {0};
    kerf_status status = try_house(&t, folder, "{}", false, &error);
    check_cause(status, &error);
    if (status == KERF_OK) table_run(&t, 2);
    house_kill(&t);
    size_t size;
    const char *left = scratch_read(path, &size);
    assert_true(size >= whole && (!whole || memcmp(left, file->items, whole) == 0));
    unlink(scratch_text("%s/default.2.kerf", folder));
}

bool fuzz_recordings(fuzz_dice *dice) {
    static specimen sound;
    assert_ok(kerf_log_configure("error", NULL, NULL));
    if (!sound.count) make_specimen(&sound);
    kerf_bytes file = {0};
    write_spoiled(dice, &sound, &file);
    mkdir(scratch_path("spoiled"), 0777);
    const char *path = write_afresh("spoiled/default.kerf", file.items, file.count);
    kerf_recording *recording = NULL;
    kerf_error error = {0};
    kerf_status opened = kerf_recording_open(path, &recording, &error);
    check_cause(opened, &error);
    size_t whole = opened == KERF_OK ? (size_t)recording->chunks.end : file.count;
    if (opened == KERF_OK) {
        play_from(recording, roll(dice, 80));
        check_cause(kerf_recording_inventory(recording, &(kerf_inventory){0}, &error), &error);
        check_cause(kerf_recording_check(recording, &error), &error);
    }
    kerf_recording_close(recording);
    resume(scratch_path("spoiled"), path, &file, whole);
    kerf_array_free(file);
    return opened == KERF_OK;
}
