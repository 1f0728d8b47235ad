/* kerf replay */
#include "base/error.h"
#include "cli/report.h"
#include "log.h"
#include "simulation/playback.h"

#include <inttypes.h>

/* Refuses what can't be done, and warns of what can be done only in part. */
static kerf_status review(const kerf_options *options, kerf_recording *recording, kerf_error *error) {
    const char *path = options->operand;
    uint64_t last = recording->last_tick;
    bool sound = recording->damage.status == KERF_OK;
    if (options->verify || (!sound && options->from > last)) KERF_TRY(kerf_recording_check(recording, error));
    if (options->from > options->to) return kerf_fail(error, KERF_INVALID, "--from", "must not be after --to");
    if (options->from > last)
        return kerf_fail(error, KERF_INVALID, "--from", "the recording ends at tick %" PRIu64, last);
    if (options->to < recording->first_tick)
        return kerf_fail(error, KERF_INVALID, "--to", "the recording starts at tick %" PRIu64, recording->first_tick);
    if (sound && !recording->finished)
        kerf_log(KERF_LOG_WARNING, "%s: is cut short or still being written; it ends at tick %" PRIu64, path, last);
    else if (sound && options->to != KERF_NOT_GIVEN && options->to > last)
        kerf_log(KERF_LOG_WARNING, "%s: ends at tick %" PRIu64 ", before --to", path, last);
    else if (!sound && options->to <= last)
        kerf_log_failure(KERF_LOG_WARNING, path, &recording->damage);
    return KERF_OK;
}

/* Without --verify, the first difference is only a warning. */
static int play(const kerf_options *options, kerf_recording *recording, kerf_simulation *simulation, uint64_t last) {
    kerf_error error;
    for (bool comparing = true;;) {
        kerf_status status =
            comparing ? kerf_playback_compare(recording, simulation, options->verify, &error) : KERF_OK;
        if (status == KERF_CONFLICT) {
            kerf_log_failure(options->verify ? KERF_LOG_ERROR : KERF_LOG_WARNING, options->operand, &error);
            if (options->verify) return KERF_EXIT_DIFFERENCE;
            comparing = false;
        } else if (status != KERF_OK) {
            break;
        }
        if (!kerf_report_tick(options, simulation, last)) return KERF_EXIT_BAD_INPUT;
        if (kerf_world_tick(simulation->world) == last) return KERF_EXIT_SUCCESS;
        if (kerf_playback_tick(recording, simulation, &error) != KERF_OK) break;
    }
    return kerf_cli_refuse(options->operand, &error);
}

static int replay(const kerf_options *options, kerf_recording *recording, kerf_simulation *simulation) {
    kerf_error error;
    if (review(options, recording, &error) != KERF_OK ||
        kerf_playback_start(recording, options->from, options->execution, simulation, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    uint64_t first = kerf_world_tick(simulation->world);
    uint64_t last = options->to < recording->last_tick ? options->to : recording->last_tick;
    int status = play(options, recording, simulation, last);
    if (status != KERF_EXIT_SUCCESS) return status;
    kerf_report_summary(simulation);
    if (!kerf_report_export(options, simulation)) return KERF_EXIT_BAD_INPUT;
    if (recording->damage.status != KERF_OK && options->to > last)
        return kerf_cli_refuse(options->operand, &recording->damage);
    if (options->verify && !options->quiet)
        kerf_log(KERF_LOG_NOTE, "verified ticks %" PRIu64 " to %" PRIu64, first, last);
    return KERF_EXIT_SUCCESS;
}

int kerf_cli_replay(const kerf_options *options) {
    kerf_recording *recording;
    kerf_error error;
    if (!kerf_report_can_export(options)) return KERF_EXIT_BAD_INPUT;
    if (kerf_recording_open(options->operand, &recording, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    kerf_simulation simulation = {0};
    int status = replay(options, recording, &simulation);
    kerf_simulation_free(&simulation);
    kerf_recording_close(recording);
    return status;
}
