/* kerf info */
#include "base/error.h"
#include "cli/report.h"
#include "progress.h"
#include "recording/recording.h"
#include "track/entries.h"
#include "wire/frames.h"

#include <stdio.h>

/* ---- The scene and the commands ---- */

static bool print_document(const kerf_document *document, const uint64_t *tick) {
    kerf_bytes line = {0};
    kerf_writer writer = kerf_writer_start(&line, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    if (tick) kerf_put_integer(kerf_key(&writer, "tick"), *tick);
    kerf_put_members(&writer, &document->value, tick ? KERF_WORDS("tick") : NULL);
    kerf_close(&writer);
    kerf_write_u8(&line, '\n');
    return kerf_print_and_free(&line);
}

static kerf_status print_scene(kerf_recording *recording, kerf_error *error) {
    kerf_document scene = {0};
    kerf_status status = kerf_recording_scene(recording, &scene, error);
    if (status == KERF_OK) print_document(&scene, NULL);
    kerf_document_free(&scene);
    return status;
}

static kerf_status print_commands(kerf_recording *recording, kerf_error *error) {
    kerf_progress_begin("reading", recording->first_tick, recording->last_tick);
    for (uint64_t tick = recording->first_tick; tick < recording->last_tick && !ferror(stdout); tick++) {
        kerf_status status = KERF_OK;
        for (size_t cursor = 0; status == KERF_OK;) {
            kerf_document command = {0};
            status = kerf_recording_command(recording, tick, &cursor, &command, error);
            if (status == KERF_OK) print_document(&command, &tick);
            kerf_document_free(&command);
        }
        if (status != KERF_NOT_FOUND) return status;
        kerf_progress_reach(tick);
    }
    return KERF_OK;
}

/* ---- The description. A part that can't be read is left out, and the first such failure is kept. ---- */

typedef struct description {
    kerf_recording *recording;
    kerf_writer writer;
    kerf_error damage;
} description;

static bool is_sound(description *on, kerf_status status, const kerf_error *error) {
    if (status != KERF_OK && on->damage.status == KERF_OK) on->damage = *error;
    return status == KERF_OK;
}

static void put_count(description *on, const char *key, uint64_t count) {
    kerf_put_integer(kerf_key(&on->writer, key), count);
}

static void put_scene_name(description *on) {
    kerf_document scene = {0};
    kerf_error error;
    bool sound = is_sound(on, kerf_recording_scene(on->recording, &scene, &error), &error);
    const char *name = sound ? kerf_value_text(kerf_value_get(&scene.value, "name")) : NULL;
    if (name) kerf_put_text(kerf_key(&on->writer, "scene"), name);
    kerf_document_free(&scene);
}

/* Returns whether this version of the simulation made them all. */
static bool put_segments(description *on) {
    kerf_writer *writer = &on->writer;
    kerf_open_list(kerf_key(writer, "segments"));
    bool all = true;
    kerf_error error;
    kerf_segment segment;
    for (uint64_t tick = on->recording->first_tick, told = 0;
         is_sound(on, kerf_recording_segment(on->recording, tick, &segment, &error), &error) && segment.offset != told;
         tick = segment.last_tick, told = segment.offset) {
        all &= segment.simulation == KERF_SIMULATION_VERSION;
        kerf_open_map(writer);
        put_count(on, "first_tick", segment.first_tick);
        put_count(on, "last_tick", segment.last_tick);
        put_count(on, "simulation", segment.simulation);
        kerf_put_text(kerf_key(writer, "program"), segment.program);
        kerf_put_bool(kerf_key(writer, "verifiable"), segment.simulation == KERF_SIMULATION_VERSION);
        kerf_close(writer);
    }
    kerf_close(writer);
    return all;
}

static void put_inventory(description *on) {
    kerf_inventory inventory = {0};
    kerf_error error;
    is_sound(on, kerf_recording_inventory(on->recording, &inventory, &error), &error);
    put_count(on, "commands", inventory.commands);
    put_count(on, "keyframes", inventory.keyframes);
    put_count(on, "meshes", inventory.meshes);
    kerf_open_map(kerf_key(&on->writer, "bytes"));
    put_count(on, "total", inventory.bytes);
    put_count(on, "scene", inventory.scene_bytes);
    put_count(on, "steps", inventory.step_bytes);
    put_count(on, "keyframes", inventory.keyframe_bytes);
    put_count(on, "track", inventory.track_bytes);
    kerf_close(&on->writer);
}

static void put_track(description *on, kerf_track_reader *reader) {
    kerf_writer *writer = &on->writer;
    put_count(on, "tick_rate", reader->tick_rate);
    kerf_put_number(kerf_key(writer, "duration"),
                    (double)(on->recording->last_tick - on->recording->first_tick) / reader->tick_rate);
    kerf_open_map(kerf_key(writer, "track"));
    put_count(on, "version", KERF_TRACK_VERSION);
    put_count(on, "last_tick", reader->source.last_tick);
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++)
        put_count(on, kerf_pictured_lists[kind], reader->picture.by_id[kind].count);
    kerf_arena arena = {0};
    size_t count;
    const kerf_mark *marks =
        kerf_marks_gather(kerf_track_marks(reader), 0, reader->source.last_tick, 1, &arena, &count);
    kerf_open_map(kerf_key(writer, "events"));
    for (size_t i = 0; i < count; i++) put_count(on, marks[i].event, marks[i].count);
    kerf_close(writer);
    kerf_close(writer);
    kerf_arena_free(&arena);
}

static void put_hash(description *on) {
    uint64_t hash;
    kerf_error error;
    if (is_sound(on, kerf_recording_hash(on->recording, on->recording->last_tick, &hash, &error), &error))
        kerf_put_hash(kerf_key(&on->writer, "hash"), hash);
}

static kerf_status describe(kerf_recording *recording, kerf_error *error) {
    kerf_bytes line = {0};
    description on = {recording, kerf_message_open(&line, KERF_FORMAT_JSON, "info"), recording->damage};
    kerf_progress_announce("reading");
    put_scene_name(&on);
    put_count(&on, "container", KERF_CONTAINER_VERSION);
    put_count(&on, "first_tick", recording->first_tick);
    put_count(&on, "last_tick", recording->last_tick);
    put_hash(&on);
    kerf_track_reader reader;
    kerf_status status = kerf_track_open_at(&reader, recording, UINT64_MAX, error);
    if (status != KERF_NOT_FOUND && is_sound(&on, status, error)) put_track(&on, &reader);
    kerf_track_close(&reader);
    bool own = put_segments(&on);
    put_inventory(&on);
    kerf_put_bool(kerf_key(&on.writer, "finished"), recording->finished);
    kerf_put_bool(kerf_key(&on.writer, "damaged"), on.damage.status != KERF_OK);
    kerf_put_bool(kerf_key(&on.writer, "verifiable"), own && on.damage.status == KERF_OK);
    kerf_message_close(&on.writer);
    kerf_print_and_free(&line);
    *error = on.damage;
    return on.damage.status;
}

static kerf_status print(const kerf_options *options, kerf_recording *recording, kerf_error *error) {
    if (!options->scene && !options->commands) return describe(recording, error);
    if (options->scene) KERF_TRY(print_scene(recording, error));
    if (options->commands) KERF_TRY(print_commands(recording, error));
    if (options->commands && !recording->finished && recording->damage.status == KERF_OK)
        kerf_warn_of_cut(options->operand, recording);
    *error = recording->damage;
    return options->commands ? error->status : KERF_OK;
}

int kerf_cli_info(const kerf_options *options) {
    kerf_recording *recording = NULL;
    kerf_error error;
    kerf_status status = kerf_recording_open(options->operand, &recording, &error);
    if (status == KERF_OK) status = print(options, recording, &error);
    kerf_progress_erase();
    kerf_recording_close(recording);
    return status == KERF_OK ? KERF_EXIT_SUCCESS : kerf_cli_refuse(options->operand, &error);
}
