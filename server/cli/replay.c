/* kerf replay */
#include "base/error.h"
#include "cli/report.h"
#include "comparison/track_audit.h"
#include "log.h"
#include "progress.h"
#include "simulation/playback.h"

#include <inttypes.h>
#include <stdio.h>

/* Refuses what can't be done, and warns of what can be done only in part. */
static kerf_status review(const kerf_options *options, kerf_recording *recording, kerf_error *error) {
    const char *path = options->operand;
    uint64_t last = recording->last_tick;
    bool sound = recording->damage.status == KERF_OK;
    if (options->verify && options->track)
        return kerf_fail(error, KERF_INVALID, "--track", "simulates nothing, so it can't go with --verify");
    if (options->verify) kerf_progress_announce("reading every checksum");
    if (options->verify || (!sound && options->from > last)) KERF_TRY(kerf_recording_check(recording, error));
    if (options->from > options->to) return kerf_fail(error, KERF_INVALID, "--from", "must not be after --to");
    if (options->from > last)
        return kerf_fail(error, KERF_INVALID, "--from", "the recording ends at tick %" PRIu64, last);
    if (options->to < recording->first_tick)
        return kerf_fail(error, KERF_INVALID, "--to", "the recording starts at tick %" PRIu64, recording->first_tick);
    if (sound && !recording->finished)
        kerf_warn_of_cut(path, recording);
    else if (sound && options->to != KERF_NOT_GIVEN && options->to > last)
        kerf_log(KERF_LOG_WARNING, "%s: ends at tick %" PRIu64 ", before --to", path, last);
    else if (!sound && options->to <= last)
        kerf_log_failure(KERF_LOG_WARNING, path, &recording->damage);
    return KERF_OK;
}

typedef struct replaying {
    const kerf_options *options;
    kerf_recording *recording;
    kerf_report report;
    bool unverified; /* whether any ticks were of another version */
} replaying;

/* ---- By simulating ---- */

/* Without --verify, the first difference is only a warning. */
static int follow(replaying *on, kerf_simulation *simulation, kerf_track_audit *audit, uint64_t last) {
    const kerf_options *options = on->options;
    kerf_error error;
    for (bool comparing = true;;) {
        kerf_status status =
            comparing ? kerf_playback_compare(on->recording, simulation, options->verify, &error) : KERF_OK;
        if (status == KERF_OK && options->verify)
            status = kerf_track_audit_tick(audit, on->recording, simulation->world, &error);
        if (status == KERF_CONFLICT) {
            kerf_log_failure(options->verify ? KERF_LOG_ERROR : KERF_LOG_WARNING, options->operand, &error);
            if (options->verify) return KERF_EXIT_DIFFERENCE;
            comparing = false;
        } else if (status != KERF_OK) {
            break;
        }
        if (!kerf_report_tick(&on->report, simulation)) return KERF_EXIT_BAD_INPUT;
        if (kerf_world_tick(simulation->world) == last) return KERF_EXIT_SUCCESS;
        if (kerf_playback_tick(on->recording, simulation, &error) != KERF_OK) break;
    }
    return kerf_cli_refuse(options->operand, &error);
}

/* Two segments that each verify say nothing about a jump between them. */
static int check_join(replaying *on, const kerf_simulation *simulation) {
    const kerf_options *options = on->options;
    kerf_error error;
    kerf_status status = kerf_playback_compare_next(on->recording, simulation, &error);
    if (status == KERF_OK) return KERF_EXIT_SUCCESS;
    if (status != KERF_CONFLICT && status != KERF_UNSUPPORTED) return kerf_cli_refuse(options->operand, &error);
    kerf_log_failure(options->verify ? KERF_LOG_ERROR : KERF_LOG_WARNING, options->operand, &error);
    on->unverified = true;
    return options->verify && status == KERF_CONFLICT ? KERF_EXIT_DIFFERENCE : KERF_EXIT_SUCCESS;
}

static int simulate(replaying *on, uint64_t from, uint64_t last, kerf_simulation *simulation) {
    const kerf_options *options = on->options;
    kerf_error error;
    if (kerf_playback_start(on->recording, from, options->execution, simulation, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    uint64_t first = kerf_world_tick(simulation->world);
    kerf_track_audit audit = {0};
    int status = follow(on, simulation, &audit, last);
    if (status == KERF_EXIT_SUCCESS) status = check_join(on, simulation);
    if (status == KERF_EXIT_SUCCESS && audit.untracked)
        kerf_log(KERF_LOG_WARNING, "%s: its track lacks %" PRIu64 " ticks, from tick %" PRIu64, options->operand,
                 audit.untracked, audit.first_untracked);
    kerf_track_audit_free(&audit);
    kerf_report_note_steps(&on->report, simulation);
    if (status == KERF_EXIT_SUCCESS && options->verify && !options->quiet)
        kerf_log(KERF_LOG_NOTE, "verified ticks %" PRIu64 " to %" PRIu64, first, last);
    return status;
}

/* ---- From the track ---- */

static kerf_status play_track(replaying *on, uint64_t from, uint64_t last, kerf_track_reader *reader,
                              kerf_error *error) {
    KERF_TRY(kerf_track_open_at(reader, on->recording, from, error));
    uint64_t end = reader->source.last_tick;
    if (from > end) return kerf_fail(error, KERF_INVALID, "--from", "the track ends at tick %" PRIu64, end);
    if (last > end) {
        kerf_log(KERF_LOG_WARNING, "%s: its track ends at tick %" PRIu64, on->options->operand, end);
        last = on->report.last_tick = end;
    }
    bool was_in_a_gap = false;
    for (uint64_t tick = from;; tick++) {
        if (kerf_track_is_in_a_gap(reader) && !was_in_a_gap)
            kerf_log(KERF_LOG_WARNING,
                     "%s: its track lacks ticks %" PRIu64 " to %" PRIu64 ", so they show no motion and no events",
                     on->options->operand, tick, reader->next.time.tick - 1);
        was_in_a_gap = kerf_track_is_in_a_gap(reader);
        uint64_t hash;
        KERF_TRY(kerf_recording_hash(on->recording, tick, &hash, error));
        if (!kerf_report_track_tick(&on->report, reader, hash) || tick == last) return KERF_OK;
        KERF_TRY(kerf_track_advance(reader, error));
    }
}

/* ---- Segment by segment ---- */

static int play_segment(replaying *on, const kerf_segment *segment, uint64_t from, uint64_t last) {
    const kerf_options *options = on->options;
    bool own = segment->simulation == KERF_SIMULATION_VERSION && !options->track;
    if (own) {
        kerf_simulation simulation = {0};
        int status = simulate(on, from, last, &simulation);
        kerf_simulation_free(&simulation);
        return status;
    }
    if (!options->track)
        kerf_log(options->verify ? KERF_LOG_ERROR : KERF_LOG_WARNING,
                 "%s: ticks %" PRIu64 " to %" PRIu64 " were made by version %u of the simulation, and this is version "
                 "%d, so they can't be verified; they play from the track",
                 options->operand, from, last, segment->simulation, KERF_SIMULATION_VERSION);
    on->unverified = true;
    kerf_track_reader reader;
    kerf_error error;
    kerf_status status = play_track(on, from, last, &reader, &error);
    kerf_track_close(&reader);
    if (status != KERF_OK) return kerf_cli_refuse(options->operand, &error);
    return ferror(stdout) ? KERF_EXIT_BAD_INPUT : KERF_EXIT_SUCCESS;
}

static int play(replaying *on) {
    const kerf_options *options = on->options;
    const kerf_recording *recording = on->recording;
    uint64_t tick = options->from > recording->first_tick ? options->from : recording->first_tick;
    on->report.last_tick = options->to < recording->last_tick ? options->to : recording->last_tick;
    kerf_progress_begin(options->verify ? "verifying" : "replaying", tick, on->report.last_tick);
    for (;;) {
        kerf_segment segment;
        kerf_error error;
        if (kerf_recording_segment(on->recording, tick, &segment, &error) != KERF_OK)
            return kerf_cli_refuse(options->operand, &error);
        bool ends = segment.last_tick >= on->report.last_tick || segment.last_tick <= tick;
        int status = play_segment(on, &segment, tick, ends ? on->report.last_tick : segment.last_tick);
        if (status != KERF_EXIT_SUCCESS || segment.last_tick >= on->report.last_tick || ends) return status;
        tick = segment.last_tick;
    }
}

static int replay(replaying *on) {
    const kerf_options *options = on->options;
    kerf_error error;
    if (kerf_recording_open(options->operand, &on->recording, &error) != KERF_OK ||
        review(options, on->recording, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    int status = play(on);
    if (status != KERF_EXIT_SUCCESS) return status;
    kerf_report_summary(&on->report);
    if (!kerf_report_export(&on->report)) return KERF_EXIT_BAD_INPUT;
    if (on->recording->damage.status != KERF_OK && options->to > on->recording->last_tick)
        return kerf_cli_refuse(options->operand, &on->recording->damage);
    return options->verify && on->unverified ? KERF_EXIT_BAD_INPUT : KERF_EXIT_SUCCESS;
}

int kerf_cli_replay(const kerf_options *options) {
    replaying on = {.options = options};
    int status = kerf_report_begin(&on.report, options) ? replay(&on) : KERF_EXIT_BAD_INPUT;
    kerf_report_end(&on.report);
    kerf_recording_close(on.recording);
    return status;
}
