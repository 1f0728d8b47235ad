#include "simulation/simulation.h"

#include "base/error.h"
#include "log.h"
#include "simulation/tracking.h"

#include <inttypes.h>
#include <uv.h>

kerf_status kerf_simulation_record(kerf_simulation *simulation, const char *path, bool replace, kerf_error *error) {
    KERF_TRY(kerf_recorder_create(path, replace, &simulation->scene.document, simulation->world, &simulation->recorder,
                                  error));
    simulation->recording_path = kerf_duplicate_text(path);
    kerf_tracking_feed(simulation);
    return KERF_OK;
}

void kerf_simulation_stop_recording(kerf_simulation *simulation) {
    kerf_error error;
    if (simulation->recorder) kerf_tracking_finish(simulation);
    if (simulation->recorder && kerf_recorder_finish(simulation->recorder, &error) != KERF_OK) {
        simulation->recording_failed = true;
        kerf_log(KERF_LOG_ERROR, "%s: %s; recording stopped at tick %" PRIu64, simulation->recording_path,
                 error.message, kerf_world_tick(simulation->world));
    }
    simulation->recorder = NULL;
}

/* A world restored from a keyframe starts past some of the script. */
static void apply_script(kerf_simulation *simulation, uint64_t tick) {
    const kerf_scene *scene = &simulation->scene;
    simulation->refusals.count = 0;
    for (; simulation->next_scripted < scene->spec.script_count; simulation->next_scripted++) {
        kerf_keyed next = scene->script_order[simulation->next_scripted];
        if (next.key > tick) break;
        kerf_error error;
        kerf_id id;
        if (next.key < tick ||
            kerf_command_apply(&scene->spec.script[next.index], simulation->world, &id, &error) == KERF_OK)
            continue;
        kerf_error_within(&error, "script[%u]", next.index);
        kerf_array_push(simulation->refusals, error);
    }
}

/* The script is in the recording's scene already, and a refused command has changed nothing. */
static void record(kerf_simulation *simulation, uint64_t tick, kerf_order *const *orders, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (orders[i]->error.status == KERF_OK)
            kerf_recorder_command(simulation->recorder, tick, &orders[i]->request.document);
    if (kerf_recorder_step(simulation->recorder, simulation->world, NULL) != KERF_OK)
        kerf_simulation_stop_recording(simulation);
    else
        kerf_tracking_feed(simulation);
}

void kerf_simulation_tick(kerf_simulation *simulation, kerf_order *const *orders, size_t count) {
    kerf_world *world = simulation->world;
    uint64_t tick = kerf_world_tick(world), start = uv_hrtime();
    kerf_world_forget_events(world);
    apply_script(simulation, tick);
    for (size_t i = 0; i < count; i++) {
        kerf_order *order = orders[i];
        order->error.status = kerf_command_apply(&order->request.spec.command, world, &order->id, &order->error);
    }
    kerf_world_step(world);
    double elapsed_ms = (double)(uv_hrtime() - start) / 1e6;
    simulation->step_ms += elapsed_ms;
    simulation->max_step_ms = real_max(simulation->max_step_ms, elapsed_ms);
    if (simulation->recorder) record(simulation, tick, orders, count);
}

void kerf_simulation_free(kerf_simulation *simulation) {
    kerf_simulation_stop_recording(simulation);
    kerf_world_destroy(simulation->world);
    kerf_scene_free(&simulation->scene);
    kerf_array_free(simulation->refusals);
    free(simulation->recording_path);
    *simulation = (kerf_simulation){0};
}
