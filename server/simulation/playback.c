#include "simulation/playback.h"

#include "base/error.h"

#include <inttypes.h>

kerf_status kerf_playback_start(kerf_recording *recording, uint64_t tick, kerf_execution execution,
                                kerf_simulation *simulation, kerf_error *error) {
    kerf_scene *scene = &simulation->scene;
    KERF_TRY(kerf_recording_document(recording, &recording->scene, &scene->document, error));
    KERF_TRY(kerf_scene_read(scene, (kerf_mesh_source){0}, error));
    size_t passed =
        recording->simulation == KERF_SIMULATION_VERSION ? kerf_chunks_before(&recording->keyframes, tick + 1) : 0;
    if (!passed) return kerf_scene_create_world(scene, execution, &simulation->world, error);
    return kerf_recording_restore(recording, &recording->keyframes.items[passed - 1], execution, &simulation->world,
                                  error);
}

static kerf_status read_order(kerf_recording *recording, const kerf_chunk *chunk, const kerf_scene *scene,
                              kerf_order *order, kerf_error *error) {
    kerf_document *document = &order->request.document;
    kerf_command *command = &order->request.spec.command;
    KERF_TRY(kerf_recording_document(recording, chunk, document, error));
    kerf_status status = kerf_schema_read(&kerf_command_schema, &document->value, &document->arena, command, error);
    if (status == KERF_OK) status = kerf_command_prepare(command, &scene->loader, document, error);
    if (status != KERF_OK) kerf_error_within(error, "commands[tick %" PRIu64 "]", chunk->key);
    return status;
}

kerf_status kerf_playback_tick(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error) {
    const kerf_chunks *commands = &recording->commands;
    uint64_t tick = kerf_world_tick(simulation->world);
    KERF_ARRAY(kerf_order *) orders = {0};
    kerf_status status = KERF_OK;
    for (size_t i = kerf_chunks_before(commands, tick); i < commands->count && commands->items[i].key == tick; i++) {
        kerf_order *order = KERF_NEW(kerf_order, 1);
        kerf_array_push(orders, order);
        status = read_order(recording, &commands->items[i], &simulation->scene, order, error);
        if (status != KERF_OK) break;
    }
    if (status == KERF_OK) kerf_simulation_tick(simulation, orders.items, orders.count);
    for (size_t i = 0; i < orders.count; i++) {
        kerf_document_free(&orders.items[i]->request.document);
        free(orders.items[i]);
    }
    kerf_array_free(orders);
    return status;
}

static kerf_status compare_hash(const kerf_world *world, uint64_t recorded, const char *what, kerf_error *error) {
    uint64_t hash = kerf_world_hash(world);
    if (hash == recorded) return KERF_OK;
    return kerf_fail(error, KERF_CONFLICT, "",
                     "the %s differs at tick %" PRIu64 ": its hash is %016" PRIx64 ", and the recorded one %016" PRIx64,
                     what, kerf_world_tick(world), hash, recorded);
}

kerf_status kerf_playback_compare(kerf_recording *recording, const kerf_world *world, bool keyframes,
                                  kerf_error *error) {
    uint64_t tick = kerf_world_tick(world), recorded = 0;
    KERF_TRY(kerf_recording_hash(recording, tick, &recorded, error));
    KERF_TRY(compare_hash(world, recorded, "replay", error));

    size_t index = kerf_chunks_before(&recording->keyframes, tick);
    if (!keyframes || index == recording->keyframes.count || recording->keyframes.items[index].key != tick)
        return KERF_OK;
    kerf_world *restored = NULL;
    KERF_TRY(
        kerf_recording_restore(recording, &recording->keyframes.items[index], (kerf_execution){0}, &restored, error));
    kerf_status status = compare_hash(restored, recorded, "keyframe", error);
    kerf_world_destroy(restored);
    return status;
}
