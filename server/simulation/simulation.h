/* The one driver behind `run`, `serve` and `replay`: commands are applied and logged, then the world steps. */
#ifndef KERF_SIMULATION_SIMULATION_H
#define KERF_SIMULATION_SIMULATION_H

#include "messages/request.h"
#include "recording/recorder.h"
#include "recording/recording.h"
#include "scene/scene.h"
#include "simulation/profile.h"

#include <stdatomic.h>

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
    kerf_phase_times phases[KERF_TICK_CLIENTS];

    kerf_segment segment; /* of the recording that it plays, if any */

    kerf_recorder *recorder;            /* or NULL; once set, it stays until the simulation is freed */
    struct kerf_track_writer *tracking; /* see tracking.h */
    char *recording_path;
    bool recording; /* whether steps still go to the recorder */
    atomic_bool recording_failed;
} kerf_simulation;

/* Starts a recording at the world's tick. */
kerf_status kerf_simulation_record_as(kerf_simulation *simulation, const kerf_recorder_def *def, kerf_error *error);
/* The same for one that is not live. */
kerf_status kerf_simulation_record(kerf_simulation *simulation, const char *path, bool replace, kerf_error *error);
/* Ends the recording, if there is one, and waits for the disk. A `final` one is never resumed. */
void kerf_simulation_stop_recording(kerf_simulation *simulation, bool final);

/* Any thread may call these two at any time, if there is a recorder. The first writes some of what waits. Either logs
 * the recorder's failure, once, and sets `recording_failed`. */
void kerf_simulation_write(kerf_simulation *simulation);
void kerf_simulation_check_recording(kerf_simulation *simulation);

/* Applies the script's commands for this tick, then the orders, and steps. The world then holds the tick's events. */
void kerf_simulation_step(kerf_simulation *simulation, kerf_order *const *orders, size_t count);
/* After a step, these hand the recorder, if any, the orders that were accepted, and then the step itself. */
void kerf_simulation_record_orders(kerf_simulation *simulation, kerf_order *const *orders, size_t count);
void kerf_simulation_record_step(kerf_simulation *simulation);
/* All three. */
void kerf_simulation_tick(kerf_simulation *simulation, kerf_order *const *orders, size_t count);

void kerf_simulation_free(kerf_simulation *simulation);

#endif
