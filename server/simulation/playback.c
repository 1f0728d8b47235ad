#include "simulation/playback.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

/* ---- Starting ---- */

kerf_status kerf_playback_read_scene(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error) {
    KERF_TRY(kerf_recording_scene(recording, &simulation->scene.document, error));
    return kerf_scene_read(&simulation->scene, (kerf_mesh_source){0}, error);
}

static kerf_status make_world(kerf_chunk keyframe, const kerf_bytes *save, kerf_execution execution,
                              kerf_simulation *simulation, bool *exact, kerf_error *error) {
    kerf_world **world = &simulation->world;
    if (!save->count && !keyframe.key) return kerf_scene_create_world(&simulation->scene, execution, world, error);
    kerf_error cause;
    kerf_status status = exact ? kerf_world_recover(save->items, save->count, execution, world, exact, &cause)
                               : kerf_world_restore(save->items, save->count, execution, world, &cause);
    if (status == KERF_UNSUPPORTED) return kerf_fail(error, status, "", "a keyframe can't be used: %s", cause.message);
    if (status != KERF_OK) return kerf_damaged_at(keyframe.offset, cause.message, error);
    if (kerf_world_tick(*world) == keyframe.key) return KERF_OK;
    kerf_world_destroy(*world);
    *world = NULL;
    return kerf_damaged_at(keyframe.offset, "a keyframe is of another tick", error);
}

kerf_status kerf_playback_restore(kerf_recording *recording, kerf_chunk keyframe, kerf_execution execution,
                                  kerf_simulation *simulation, bool *exact, kerf_error *error) {
    kerf_bytes save = {0};
    if (exact) *exact = true;
    kerf_status status = kerf_recording_save(recording, keyframe, &save, error);
    if (status == KERF_OK) status = make_world(keyframe, &save, execution, simulation, exact, error);
    kerf_array_free(save);
    return status;
}

kerf_status kerf_playback_start(kerf_recording *recording, uint64_t tick, kerf_execution execution,
                                kerf_simulation *simulation, kerf_error *error) {
    if (tick < recording->first_tick) tick = recording->first_tick;
    if (tick > recording->last_tick) tick = recording->last_tick;
    kerf_segment *segment = &simulation->segment;
    KERF_TRY(kerf_recording_segment(recording, tick, segment, error));
    if (segment->simulation != KERF_SIMULATION_VERSION)
        return kerf_fail(error, KERF_UNSUPPORTED, "",
                         "ticks %" PRIu64 " to %" PRIu64 " were made by version %u of the simulation, and this is "
                         "version %d, so they can't be verified",
                         segment->first_tick, segment->last_tick, segment->simulation, KERF_SIMULATION_VERSION);
    KERF_TRY(kerf_playback_read_scene(recording, simulation, error));
    return kerf_playback_restore(recording, kerf_recording_keyframe(recording, tick), execution, simulation, NULL,
                                 error);
}

/* ---- Stepping ---- */

static kerf_status prepare_order(const kerf_scene *scene, uint64_t tick, kerf_order *order, kerf_error *error) {
    kerf_document *document = &order->request.document;
    kerf_command *command = &order->request.spec.command;
    kerf_status status = kerf_schema_read(&kerf_command_schema, &document->value, &document->arena, command, error);
    if (status == KERF_OK) status = kerf_command_prepare(command, &scene->loader, document, error);
    if (status != KERF_OK) kerf_error_within(error, "commands[tick %" PRIu64 "]", tick);
    return status;
}

static void free_order(kerf_order *order) {
    kerf_document_free(&order->request.document);
    free(order);
}

kerf_status kerf_playback_step(kerf_recording *recording, kerf_simulation *simulation, size_t *refused,
                               kerf_error *error) {
    uint64_t tick = kerf_world_tick(simulation->world);
    KERF_ARRAY(kerf_order *) orders = {0};
    kerf_status status = KERF_OK;
    for (size_t cursor = 0; status == KERF_OK;) {
        kerf_order *order = KERF_NEW(kerf_order, 1);
        status = kerf_recording_command(recording, tick, &cursor, &order->request.document, error);
        if (status == KERF_OK && prepare_order(&simulation->scene, tick, order, error) == KERF_OK) {
            kerf_array_push(orders, order);
            continue;
        }
        free_order(order);
        if (status == KERF_OK && refused)
            ++*refused;
        else if (status == KERF_OK)
            status = KERF_INVALID;
    }
    if (status == KERF_NOT_FOUND) kerf_simulation_step(simulation, orders.items, orders.count);
    for (size_t i = 0; i < orders.count; i++) {
        if (refused) *refused += orders.items[i]->error.status != KERF_OK;
        free_order(orders.items[i]);
    }
    kerf_array_free(orders);
    return status == KERF_NOT_FOUND ? KERF_OK : status;
}

kerf_status kerf_playback_tick(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error) {
    uint64_t last = simulation->segment.last_tick;
    if (kerf_world_tick(simulation->world) < last) return kerf_playback_step(recording, simulation, NULL, error);
    return kerf_fail(error, KERF_UNSUPPORTED, "", "a segment ends at tick %" PRIu64, last);
}

/* ---- Comparing ---- */

static bool saves_as(const kerf_world *world, const void *expected, size_t expected_size) {
    size_t size;
    void *save = kerf_world_save(world, &size);
    bool same = size == expected_size && memcmp(save, expected, size) == 0;
    kerf_save_free(save);
    return same;
}

/* It is saved afresh, in case it is in an older layout. */
static kerf_status compare_keyframe(kerf_recording *recording, kerf_chunk keyframe, const kerf_world *world,
                                    kerf_error *error) {
    kerf_simulation restored = {0};
    KERF_TRY(kerf_playback_restore(recording, keyframe, (kerf_execution){0}, &restored, NULL, error));
    size_t size;
    void *save = kerf_world_save(restored.world, &size);
    kerf_simulation_free(&restored);
    bool same = saves_as(world, save, size);
    kerf_save_free(save);
    if (same) return KERF_OK;
    return kerf_fail(error, KERF_CONFLICT, "", "the keyframe differs from the replay at tick %" PRIu64, keyframe.key);
}

kerf_status kerf_playback_compare(kerf_recording *recording, const kerf_simulation *simulation, bool keyframes,
                                  kerf_error *error) {
    const kerf_segment *segment = &simulation->segment;
    uint64_t tick = kerf_world_tick(simulation->world), hash = kerf_world_hash(simulation->world);
    uint64_t recorded = segment->hash;
    if (tick != segment->first_tick) KERF_TRY(kerf_recording_hash(recording, tick, &recorded, error));
    if (hash != recorded)
        return kerf_fail(error, KERF_CONFLICT, "",
                         "the replay differs at tick %" PRIu64 ": its hash is %016" PRIx64
                         ", and the recorded one %016" PRIx64,
                         tick, hash, recorded);
    if (!keyframes || !tick) return KERF_OK;
    kerf_chunk keyframe = kerf_recording_keyframe(recording, tick);
    bool is_own = kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEGMENT, tick).before.offset == segment->offset;
    if (keyframe.key != tick || !is_own) return KERF_OK;
    return compare_keyframe(recording, keyframe, simulation->world, error);
}

kerf_status kerf_playback_compare_next(kerf_recording *recording, const kerf_simulation *simulation,
                                       kerf_error *error) {
    uint64_t tick = kerf_world_tick(simulation->world);
    kerf_segment next;
    KERF_TRY(kerf_recording_segment(recording, tick, &next, error));
    if (next.offset == simulation->segment.offset || next.simulation != KERF_SIMULATION_VERSION) return KERF_OK;
    if (kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEGMENT, tick - 1).after.offset != next.offset)
        return kerf_fail(error, KERF_UNSUPPORTED, "",
                         "the room passed through another version of the simulation at tick %" PRIu64
                         ", so the join there can't be verified",
                         tick);
    kerf_status status =
        next.hash == kerf_world_hash(simulation->world)
            ? compare_keyframe(recording, kerf_recording_keyframe(recording, tick), simulation->world, error)
            : KERF_CONFLICT;
    if (status != KERF_CONFLICT) return status;
    return kerf_fail(error, status, "",
                     "the replay differs at tick %" PRIu64 ": a segment starts there from another state", tick);
}
