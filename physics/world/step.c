/* The step, phase by phase. */
#include "ballistics/ballistics.h"
#include "base/counts.h"
#include "character/characters.h"
#include "cuts/cuts.h"
#include "history/history.h"
#include "joints/joints.h"
#include "kerf/profile.h"
#include "math/float_mode.h"
#include "queries/nearby.h"
#include "queries/sensors.h"
#include "soft/keeping/cuts.h"
#include "soft/keeping/keeper.h"
#include "soft/solver/solver.h"
#include "vehicles/vehicles.h"

const char *kerf_phase_name(kerf_phase phase) {
    static const char *const names[KERF_PHASE_COUNT] = {"cuts",    "pairs",       "contacts",   "islands",
                                                        "solver",  "soft_bodies", "characters", "vehicles",
                                                        "sensors", "projectiles", "history"};
    return (unsigned)phase < KERF_PHASE_COUNT ? names[phase] : "unknown";
}

typedef struct stopwatch {
    kerf_profile *profile; /* or NULL */
    uint64_t last;
} stopwatch;

/* Counts the time since the last call towards a phase. */
static void lap(stopwatch *watch, kerf_phase phase) {
    if (!watch->profile) return;
    uint64_t now = watch->profile->clock(watch->profile->context);
    watch->profile->times[phase] += now - watch->last;
    watch->last = now;
}

static void clear_the_way(kerf_world *world, stopwatch *watch) {
    kerf_world_age_events(world);
    kerf_advance_cuts(world);
    kerf_inflict_wounds(world);
    kerf_clear_debris(world);
    kerf_clear_soft_debris(world);
    lap(watch, KERF_PHASE_CUTS);
    kerf_raise_clouds(world);
    lap(watch, KERF_PHASE_PROJECTILES);
}

static void look_around(kerf_world *world, stopwatch *watch) {
    kerf_note_placed_sensors(world);
    kerf_find_pairs(&world->dynamics);
    lap(watch, KERF_PHASE_PAIRS);
    kerf_plan_characters(world);
    lap(watch, KERF_PHASE_CHARACTERS);
    kerf_update_contacts(&world->dynamics);
    lap(watch, KERF_PHASE_CONTACTS);
    kerf_plan_soft_bodies(world);
    lap(watch, KERF_PHASE_SOFT_BODIES);
    kerf_prepare_airframes(world);
    kerf_prepare_vehicles(world);
    lap(watch, KERF_PHASE_VEHICLES);
    kerf_note_sensor_visitors(world);
    lap(watch, KERF_PHASE_SENSORS);
}

static void move(kerf_world *world, size_t fitted, stopwatch *watch) {
    kerf_plan *plan = kerf_plan_islands(&world->dynamics);
    lap(watch, KERF_PHASE_ISLANDS);
    kerf_history_watch_awake(world);
    lap(watch, KERF_PHASE_HISTORY);
    kerf_note_departures(world, fitted);
    lap(watch, KERF_PHASE_PROJECTILES);
    kerf_run_substeps(&world->dynamics, plan);
    lap(watch, KERF_PHASE_SOLVER);
    kerf_report_blows(world);
    lap(watch, KERF_PHASE_SENSORS);
    kerf_put_islands_to_sleep(&world->dynamics, plan);
    lap(watch, KERF_PHASE_ISLANDS);
}

static void follow_up(kerf_world *world, stopwatch *watch) {
    kerf_finish_soft_bodies(world);
    lap(watch, KERF_PHASE_SOFT_BODIES);
    kerf_break_joints(world);
    lap(watch, KERF_PHASE_SENSORS);
    kerf_tear_soft_bodies(world);
    lap(watch, KERF_PHASE_SOFT_BODIES);
    kerf_finish_characters(world);
    kerf_nearby_expire(world);
    lap(watch, KERF_PHASE_CHARACTERS);
    kerf_update_sensors(world);
    lap(watch, KERF_PHASE_SENSORS);
    kerf_fly_projectiles(world);
    kerf_set_off_charges(world);
    lap(watch, KERF_PHASE_PROJECTILES);
    kerf_history_record(world);
    lap(watch, KERF_PHASE_HISTORY);
}

KERF_IN_FLOAT_MODE static void step(kerf_world *world, kerf_profile *profile) {
    stopwatch watch = {profile, profile ? profile->clock(profile->context) : 0};
    clear_the_way(world, &watch);
    size_t fitted = world->dynamics.awake.count;
    look_around(world, &watch);
    move(world, fitted, &watch);
    follow_up(world, &watch);
    kerf_arena_reset(&world->dynamics.arena);
    world->dynamics.tick++;
    world->dynamics.clock += world->dynamics.settings.time_scale;
}

void kerf_world_step_profiled(kerf_world *world, kerf_profile *profile) {
    kerf_float_mode callers = kerf_float_mode_enter();
    step(world, profile);
    kerf_float_mode_leave(callers);
}

void kerf_world_step(kerf_world *world) { kerf_world_step_profiled(world, NULL); }
