/* The one driver behind `run`, `serve` and `replay`: commands are applied and logged, then the world steps. */
#ifndef KERF_SIMULATION_SIMULATION_H
#define KERF_SIMULATION_SIMULATION_H

#include "messages/request.h"
#include "recording/recorder.h"
#include "scene/scene.h"

/* A prepared command, and what came of it. */
typedef struct kerf_order {
    kerf_request request;
    kerf_error error; /* its status is KERF_OK unless the command was refused */
    kerf_id id;       /* of what it made */
} kerf_order;

/* A zeroed one is empty. */
typedef struct kerf_simulation {
    kerf_scene scene;
    kerf_world *world;
    size_t next_scripted;            /* in the scene's `script_order` */
    KERF_ARRAY(kerf_error) refusals; /* of the script's commands, in the last tick */
    double step_ms, max_step_ms;

    kerf_recorder *recorder;            /* or NULL */
    struct kerf_track_writer *tracking; /* see tracking.h */
    char *recording_path;
    bool recording_failed;
} kerf_simulation;

/* Starts recording a simulation at tick 0. `replace` is kerf_recorder_create's. */
kerf_status kerf_simulation_record(kerf_simulation *simulation, const char *path, bool replace, kerf_error *error);
/* Ends the recording, if there is one. A failure here or in a tick is logged, and sets `recording_failed`. */
void kerf_simulation_stop_recording(kerf_simulation *simulation);

/* Applies the script's commands for this tick, then the orders, and steps. Those accepted are in the recording by the
 * time that it returns, and the world holds the tick's events. */
void kerf_simulation_tick(kerf_simulation *simulation, kerf_order *const *orders, size_t count);

void kerf_simulation_free(kerf_simulation *simulation);

#endif
