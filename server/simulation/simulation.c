#include "simulation/simulation.h"

#include "base/error.h"
#include "log.h"
#include "simulation/tracking.h"

#include <uv.h>

/* ---- Recording ---- */

void kerf_simulation_check_recording(kerf_simulation *simulation) {
    kerf_error error;
    if (kerf_recorder_look(simulation->recorder, &error).failed &&
        !atomic_exchange(&simulation->recording_failed, true))
        kerf_log_about(KERF_LOG_ERROR, (kerf_log_topic){.event = "recording_failed"},
                       "%s: %s; recording stopped, and the simulation goes on", simulation->recording_path,
                       error.message);
}

void kerf_simulation_write(kerf_simulation *simulation) {
    kerf_recorder_write(simulation->recorder);
    kerf_simulation_check_recording(simulation);
}

kerf_status kerf_simulation_record_as(kerf_simulation *simulation, const kerf_recorder_def *def, kerf_error *error) {
    KERF_TRY(kerf_recorder_create(def, &simulation->scene.document, simulation->world, &simulation->recorder, error));
    simulation->recording_path = kerf_duplicate_text(def->path);
    simulation->recording = true;
    kerf_tracking_feed(simulation);
    kerf_simulation_check_recording(simulation);
    return KERF_OK;
}

kerf_status kerf_simulation_record(kerf_simulation *simulation, const char *path, bool replace, kerf_error *error) {
    return kerf_simulation_record_as(simulation, &(kerf_recorder_def){.path = path, .replace = replace}, error);
}

void kerf_simulation_stop_recording(kerf_simulation *simulation, bool final) {
    if (!simulation->recording) return;
    simulation->recording = false;
    kerf_tracking_finish(simulation);
    kerf_recorder_stop(simulation->recorder, simulation->world, final);
    kerf_simulation_check_recording(simulation);
}

/* The script is in the recording's scene already, and a refused command has changed nothing. */
void kerf_simulation_record_orders(kerf_simulation *simulation, kerf_order *const *orders, size_t count) {
    for (size_t i = 0; i < count && simulation->recording; i++)
        if (orders[i]->error.status == KERF_OK)
            kerf_recorder_command(simulation->recorder, &orders[i]->request.document);
}

void kerf_simulation_record_step(kerf_simulation *simulation) {
    if (!simulation->recording) return;
    uint64_t start = uv_hrtime();
    kerf_recorder_step(simulation->recorder, simulation->world);
    kerf_tracking_feed(simulation);
    if (kerf_world_tick(simulation->world) % KERF_KEYFRAME_TICKS == 0)
        kerf_recorder_keyframe(simulation->recorder, simulation->world);
    kerf_simulation_check_recording(simulation);
    if (simulation->recording_failed) kerf_simulation_stop_recording(simulation, false);
    kerf_phase_times_add(&simulation->phases[KERF_TICK_RECORDING], uv_hrtime() - start);
}

/* ---- Stepping ---- */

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

static uint64_t read_clock(void *context) { return (void)context, uv_hrtime(); }

void kerf_simulation_step(kerf_simulation *simulation, kerf_order *const *orders, size_t count) {
    kerf_world *world = simulation->world;
    uint64_t tick = kerf_world_tick(world), start = uv_hrtime();
    kerf_world_forget_events(world);
    apply_script(simulation, tick);
    for (size_t i = 0; i < count; i++) {
        kerf_order *order = orders[i];
        order->error.status = kerf_command_apply(&order->request.spec.command, world, &order->id, &order->error);
    }
    kerf_phase_times_add(&simulation->phases[KERF_TICK_COMMANDS], uv_hrtime() - start);
    kerf_profile profile = {.clock = read_clock};
    kerf_world_step_profiled(world, &profile);
    for (int phase = 0; phase < KERF_PHASE_COUNT; phase++)
        kerf_phase_times_add(&simulation->phases[phase], profile.times[phase]);
    simulation->phases[KERF_TICK_RECORDING].last = 0;
    double elapsed_ms = (double)(uv_hrtime() - start) / 1e6;
    simulation->step_ms += elapsed_ms;
    simulation->max_step_ms = real_max(simulation->max_step_ms, elapsed_ms);
}

void kerf_simulation_tick(kerf_simulation *simulation, kerf_order *const *orders, size_t count) {
    kerf_simulation_step(simulation, orders, count);
    kerf_simulation_record_orders(simulation, orders, count);
    kerf_simulation_record_step(simulation);
}

void kerf_simulation_free(kerf_simulation *simulation) {
    kerf_simulation_stop_recording(simulation, false);
    kerf_recorder_destroy(simulation->recorder);
    kerf_world_destroy(simulation->world);
    kerf_scene_free(&simulation->scene);
    kerf_array_free(simulation->refusals);
    free(simulation->recording_path);
    *simulation = (kerf_simulation){0};
}
