/* kerf diff */
#include "cli/report.h"
#include "comparison/recordings.h"
#include "progress.h"
#include "wire/frames.h"

static void print_verdict(const kerf_verdict *verdict) {
    const kerf_difference *difference = &verdict->difference;
    kerf_bytes line = {0};
    kerf_writer writer = kerf_message_open(&line, KERF_FORMAT_JSON, difference->field ? "difference" : "same");
    kerf_put_integer(kerf_key(&writer, difference->field ? "tick" : "last_tick"), verdict->tick);
    if (difference->entity) {
        kerf_put_text(kerf_key(&writer, "entity"), difference->entity);
        kerf_put_integer(kerf_key(&writer, "id"), difference->id);
        if (difference->name) kerf_put_text(kerf_key(&writer, "name"), difference->name);
    }
    if (difference->field) {
        kerf_put_text(kerf_key(&writer, "field"), difference->field);
        kerf_put_value(kerf_key(&writer, "a"), &difference->values[0]);
        kerf_put_value(kerf_key(&writer, "b"), &difference->values[1]);
        if (difference->entity) kerf_put_integer(kerf_key(&writer, "entities"), difference->entity_count);
        if (verdict->seen_tick != verdict->tick) kerf_put_integer(kerf_key(&writer, "seen_tick"), verdict->seen_tick);
    }
    if (verdict->from_tracks) kerf_put_bool(kerf_key(&writer, "from_track"), true);
    kerf_message_close(&writer);
    kerf_print_and_free(&line);
}

static int diff(const kerf_options *options, kerf_recording *recordings[2], kerf_verdict *verdict) {
    const char *paths[] = {options->operand, options->second_operand};
    kerf_error error;
    for (int side = 0; side < 2; side++) {
        if (kerf_recording_open(paths[side], &recordings[side], &error) != KERF_OK)
            return kerf_cli_refuse(paths[side], &error);
        if (recordings[side]->damage.status != KERF_OK) return kerf_cli_refuse(paths[side], &recordings[side]->damage);
        if (!recordings[side]->finished) kerf_warn_of_cut(paths[side], recordings[side]);
    }
    if (kerf_compare_recordings(recordings, options->execution, verdict, &error) != KERF_OK)
        return kerf_cli_refuse(paths[verdict->culprit], &error);
    print_verdict(verdict);
    return verdict->difference.field ? KERF_EXIT_DIFFERENCE : KERF_EXIT_SUCCESS;
}

int kerf_cli_diff(const kerf_options *options) {
    kerf_recording *recordings[2] = {NULL, NULL};
    kerf_verdict verdict = {0};
    int status = diff(options, recordings, &verdict);
    kerf_progress_erase();
    kerf_arena_free(&verdict.arena);
    for (int side = 0; side < 2; side++) kerf_recording_close(recordings[side]);
    return status;
}
