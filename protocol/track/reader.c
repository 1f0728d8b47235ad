#include "track/reader.h"

#include "base/error.h"
#include "track/entries.h"

enum { EVENTS, ERRORS };

static kerf_status read_heading(const kerf_bytes *payload, size_t max_bytes, kerf_reader *rest, kerf_arena *arena,
                                kerf_value *heading, kerf_error *error) {
    *rest = (kerf_reader){.bytes = payload->items, .size = payload->count};
    KERF_TRY(kerf_track_entry_read(rest, max_bytes, arena, heading, error));
    if (kerf_value_whole(kerf_value_get(heading, "version")) == KERF_TRACK_VERSION) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "track", "is of a later version than this program's, which is %d",
                     KERF_TRACK_VERSION);
}

/* ---- The next sample ---- */

static kerf_status open_block(kerf_track_reader *reader, kerf_error *error) {
    kerf_value heading;
    KERF_TRY(read_heading(&reader->payload, reader->source.max_bytes, &reader->rest, &reader->picture.scratch, &heading,
                          error));
    uint64_t tick_rate = kerf_value_whole(kerf_value_get(&heading, "tick_rate"));
    if (!tick_rate || tick_rate > KERF_MAX_TICK_RATE || (reader->tick_rate && tick_rate != reader->tick_rate))
        return kerf_track_damaged("a block's tick rate makes no sense", error);
    reader->tick_rate = (uint32_t)tick_rate;
    return KERF_OK;
}

static kerf_status read_sample(kerf_track_reader *reader, bool whole, kerf_error *error) {
    KERF_TRY(kerf_sample_read(&reader->next, &reader->rest, whole, reader->tick_rate, reader->source.max_bytes, error));
    uint64_t latest = whole ? reader->block.first_tick : reader->block.last_tick;
    return reader->next.time.tick <= latest ? KERF_OK : kerf_track_damaged("a sample lies outside its block", error);
}

static kerf_status read_next(kerf_track_reader *reader, kerf_error *error) {
    bool opens = reader->rest.at == reader->rest.size;
    if (opens) {
        kerf_status status = reader->source.next(reader->source.context, &reader->block, &reader->payload, error);
        if (status == KERF_NOT_FOUND) return kerf_track_damaged("it ends early", error);
        KERF_TRY(status);
        KERF_TRY(open_block(reader, error));
    }
    bool whole = opens && reader->block.seek_point;
    KERF_TRY(read_sample(reader, whole, error));
    uint64_t tick = reader->picture.time.tick;
    if (reader->next.time.tick < tick + !whole) return kerf_track_damaged("its samples are out of order", error);
    kerf_sample_aim(&reader->next, &reader->picture);
    return KERF_OK;
}

/* An error has the tick at which its command was refused, and so comes with the one after. */
static void collect(kerf_track_reader *reader, uint64_t tick) {
    static const char *const keys[] = {[EVENTS] = "events", [ERRORS] = "errors"};
    for (size_t list = 0; list < KERF_COUNT_OF(keys); list++) {
        kerf_value messages = kerf_value_list(kerf_value_get(&reader->next.entry, keys[list]));
        for (size_t i = 0; i < messages.count; i++) {
            const kerf_value *message = &messages.items[i];
            if (kerf_value_whole(kerf_value_get(message, "tick")) + (list == ERRORS) != tick) continue;
            kerf_writer writer = kerf_writer_start(&reader->told[list], KERF_FORMAT_MSGPACK);
            kerf_put_value(&writer, message);
            reader->told_counts[list]++;
        }
    }
}

static kerf_value take_collected(kerf_track_reader *reader, size_t list) {
    if (!reader->told_counts[list]) return kerf_value_list(NULL);
    kerf_bytes all = {0};
    kerf_writer writer = kerf_writer_start(&all, KERF_FORMAT_MSGPACK);
    kerf_open_list(&writer);
    kerf_put_encoded(&writer, reader->told[list].items, reader->told[list].count, reader->told_counts[list]);
    kerf_close(&writer);
    kerf_value messages = kerf_unpack(&all, &reader->picture.scratch);
    kerf_array_free(all);
    reader->told[list].count = reader->told_counts[list] = 0;
    return kerf_value_list(&messages);
}

/* ---- Moving ---- */

/* Damage ahead is no failure until the picture must pass the last sample before it. */
static kerf_status apply_samples(kerf_track_reader *reader, uint64_t tick, bool tell, kerf_error *error) {
    kerf_picture *picture = &reader->picture;
    while (reader->trouble.status == KERF_OK) {
        if (tell) collect(reader, tick);
        if (reader->next.time.tick > tick) return KERF_OK;
        if (!tell) { /* a long seek must not pile up all that has come and gone */
            kerf_picture_end(picture);
            kerf_picture_begin(picture);
        }
        KERF_TRY(kerf_sample_apply(&reader->next, picture, &reader->library, &reader->source, error));
        reader->trouble.status = read_next(reader, &reader->trouble);
    }
    if (picture->time.tick == tick) return KERF_OK;
    if (error) *error = reader->trouble;
    return reader->trouble.status;
}

static kerf_status move_to(kerf_track_reader *reader, uint64_t tick, bool tell, kerf_error *error) {
    kerf_track_time *time = &reader->picture.time;
    KERF_TRY(apply_samples(reader, tick, tell, error));
    reader->sampled = time->tick == tick;
    while (time->tick < tick) {
        bool gap = reader->next.time.tick - time->tick > KERF_MAX_SAMPLE_TICKS;
        uint64_t ticks = gap ? tick - time->tick : 1;
        kerf_sample_approach(&reader->next, &reader->picture);
        time->tick += ticks;
        time->clock += (double)ticks * time->time_scale;
    }
    return KERF_OK;
}

static kerf_status end_round(kerf_track_reader *reader, uint64_t tick, kerf_status status) {
    kerf_picture *picture = &reader->picture;
    reader->events = take_collected(reader, EVENTS);
    reader->errors = take_collected(reader, ERRORS);
    if (status != KERF_OK) {
        picture->sightings++;
        for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) kerf_picture_sweep(picture, kind);
        picture->time = (kerf_track_time){tick, reader->tick_rate, (double)tick, 1};
        reader->trouble.status = kerf_track_damaged("it can't be read here", &reader->trouble);
    }
    kerf_picture_end(picture);
    kerf_library_tidy(&reader->library);
    return status;
}

kerf_status kerf_track_advance(kerf_track_reader *reader, kerf_error *error) {
    uint64_t tick = reader->picture.time.tick + 1;
    kerf_picture_begin(&reader->picture);
    return end_round(reader, tick, move_to(reader, tick, true, error));
}

static kerf_status seek(kerf_track_reader *reader, uint64_t tick, kerf_error *error) {
    kerf_status status = reader->source.seek(reader->source.context, tick, &reader->block, &reader->payload, error);
    if (status == KERF_NOT_FOUND) return kerf_track_damaged("it has no seek point", error);
    KERF_TRY(status);
    KERF_TRY(open_block(reader, error));
    KERF_TRY(read_sample(reader, true, error));
    kerf_sample_aim(&reader->next, &reader->picture);
    reader->trouble.status = KERF_OK;
    return move_to(reader, tick, false, error);
}

kerf_status kerf_track_seek(kerf_track_reader *reader, uint64_t tick, kerf_error *error) {
    if (tick > reader->source.last_tick) tick = reader->source.last_tick;
    if (tick < reader->source.first_tick) tick = reader->source.first_tick;
    kerf_picture_begin(&reader->picture);
    return end_round(reader, tick, seek(reader, tick, error));
}

kerf_status kerf_track_open(kerf_track_reader *reader, kerf_track_source source, kerf_error *error) {
    *reader = (kerf_track_reader){.source = source};
    return kerf_track_seek(reader, 0, error);
}

kerf_status kerf_track_open_at(kerf_track_reader *reader, kerf_recording *recording, uint64_t tick, kerf_error *error) {
    *reader = (kerf_track_reader){0};
    KERF_TRY(kerf_track_source_of(recording, &reader->source, error));
    return kerf_track_seek(reader, tick, error);
}

void kerf_track_close(kerf_track_reader *reader) {
    kerf_picture_free(&reader->picture);
    kerf_library_free(&reader->library);
    kerf_sample_free(&reader->next);
    kerf_marks_free(&reader->marks);
    kerf_array_free(reader->payload);
    for (size_t i = 0; i < KERF_COUNT_OF(reader->told); i++) kerf_array_free(reader->told[i]);
}

/* ---- Marks ---- */

typedef struct survey {
    kerf_track_reader *reader;
    kerf_track_block block;
    kerf_bytes payload;
    kerf_arena arena;
} survey;

static void mark_events(survey *on) {
    kerf_reader rest = {.bytes = on->payload.items, .size = on->payload.count};
    kerf_value entry;
    while (kerf_track_entry_read(&rest, on->reader->source.max_bytes, &on->arena, &entry, NULL) == KERF_OK) {
        kerf_value events = kerf_value_list(kerf_value_get(&entry, "events"));
        for (size_t i = 0; i < events.count; i++)
            kerf_marks_add(&on->reader->marks, kerf_value_text(kerf_value_get(&events.items[i], "event")),
                           kerf_value_whole(kerf_value_get(&events.items[i], "tick")), 1);
        kerf_arena_reset(&on->arena);
    }
}

/* Marks the ticks from the seek point in hand to just before `end`, and those that it sums up. Returns the first. */
static uint64_t mark_back(survey *on, uint64_t end) {
    const kerf_track_source *source = &on->reader->source;
    uint64_t first = on->block.first_tick;
    kerf_reader rest;
    kerf_value heading;
    kerf_arena_reset(&on->arena);
    if (read_heading(&on->payload, source->max_bytes, &rest, &on->arena, &heading, NULL) != KERF_OK) return first;
    const kerf_value *summed = kerf_value_get(&heading, "marks");
    uint64_t from = summed ? kerf_value_whole(kerf_value_get(summed, "from")) : first;
    if (from < first) kerf_marks_read(&on->reader->marks, summed);
    kerf_error unwanted;
    for (bool more = first < end; more;) {
        mark_events(on);
        more = on->block.last_tick + 1 < end &&
               source->next(source->context, &on->block, &on->payload, &unwanted) == KERF_OK &&
               on->block.first_tick < end;
    }
    return from < first ? from : first;
}

const kerf_marks *kerf_track_marks(kerf_track_reader *reader) {
    const kerf_track_source *source = &reader->source;
    survey on = {.reader = reader};
    kerf_error unwanted;
    /* Where a sum begins, there is a seek point that has the sum before. */
    for (uint64_t end = source->last_tick + 1, probe = end - 1; !reader->has_marks;) {
        if (source->seek(source->context, probe, &on.block, &on.payload, &unwanted) != KERF_OK) break;
        uint64_t opening = on.block.first_tick;
        end = mark_back(&on, end);
        if (end <= source->first_tick) break;
        probe = end < opening ? end : end - 1;
    }
    reader->has_marks = true;
    kerf_array_free(on.payload);
    kerf_arena_free(&on.arena);
    return &reader->marks;
}
