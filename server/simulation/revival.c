#include "simulation/revival.h"

#include "base/error.h"
#include "simulation/tracking.h"

static bool is_sound(const kerf_revival *revival) { return revival->damage.status == KERF_OK; }

static void note_damage(kerf_revival *revival, const kerf_error *damage) {
    if (is_sound(revival)) revival->damage = *damage;
}

/* From the last keyframe that can be read. */
static kerf_status restore(kerf_simulation *simulation, kerf_recording *recording, kerf_execution execution,
                           kerf_revival *revival, kerf_error *error) {
    kerf_chunk keyframe = kerf_recording_keyframe(recording, recording->last_tick);
    if (keyframe.offset && kerf_recording_check_from(recording, keyframe, error) != KERF_OK)
        note_damage(revival, error);
    for (;;) {
        kerf_status status = kerf_recording_segment(recording, keyframe.key, &simulation->segment, error);
        if (status == KERF_OK)
            status = kerf_playback_restore(recording, keyframe, execution, simulation, &revival->exact, error);
        if (status != KERF_CORRUPT || keyframe.key <= recording->first_tick) return status;
        note_damage(revival, error);
        keyframe = kerf_recording_keyframe(recording, keyframe.key - 1);
    }
}

/* A crash leaves the track a little short of the steps. It is filled in, as long as that can be done truly. */
static void catch_up(kerf_simulation *simulation, kerf_recording *recording, uint64_t untracked,
                     kerf_revival *revival) {
    for (kerf_error error;;) {
        uint64_t tick = kerf_world_tick(simulation->world);
        revival->exact = revival->exact && kerf_playback_compare(recording, simulation, false, NULL) == KERF_OK;
        if (simulation->recorder && !revival->exact) kerf_tracking_finish(simulation);
        if (simulation->recorder && tick >= untracked && (revival->exact || tick == recording->last_tick))
            kerf_tracking_feed(simulation);
        if (tick == recording->last_tick) return;
        if (kerf_playback_step(recording, simulation, &revival->refused, &error) != KERF_OK) {
            note_damage(revival, &error);
            return;
        }
    }
}

kerf_status kerf_simulation_revive(kerf_simulation *simulation, kerf_recording *recording, kerf_execution execution,
                                   const kerf_recorder_def *def, kerf_revival *revival, kerf_error *error) {
    KERF_TRY(kerf_playback_read_scene(recording, simulation, error));
    KERF_TRY(restore(simulation, recording, execution, revival, error));
    uint64_t keyframe_tick = kerf_world_tick(simulation->world);
    revival->version = simulation->segment.simulation;
    revival->exact &= revival->version == KERF_SIMULATION_VERSION;

    kerf_track_block last = {0};
    uint64_t untracked = kerf_recording_track_last(recording, &last, NULL) == KERF_OK ? last.last_tick + 1 : 0;
    /* A search may have met damage since, and the reader then no longer knows where the file ends. */
    note_damage(revival, &recording->chunks.damage);
    if (is_sound(revival)) simulation->recorder = kerf_recorder_continue(def, recording);
    catch_up(simulation, recording, untracked, revival);
    simulation->step_ms = simulation->max_step_ms = 0;
    if (!is_sound(revival)) {
        if (simulation->recorder) kerf_tracking_finish(simulation);
        kerf_recorder_destroy(simulation->recorder);
        simulation->recorder = NULL;
        return KERF_OK;
    }
    if (!revival->exact) {
        kerf_recorder_segment(simulation->recorder, simulation->world);
    } else if (recording->last_tick - keyframe_tick >= KERF_KEYFRAME_TICKS) {
        kerf_tracking_finish(simulation); /* the next revival can fill in no tick before a keyframe */
        kerf_recorder_keyframe(simulation->recorder, simulation->world);
    }
    simulation->recording_path = kerf_duplicate_text(def->path);
    simulation->recording = true;
    kerf_simulation_write(simulation);
    return KERF_OK;
}
