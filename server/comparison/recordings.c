#include "comparison/recordings.h"

#include "base/error.h"
#include "messages/state.h"
#include "progress.h"
#include "simulation/playback.h"
#include "track/showing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FRAME_BYTES = 4 };

typedef struct pair {
    kerf_recording *const *recordings;
    kerf_execution execution;
    kerf_track_reader tracks[2];
    bool has_tracks;
    kerf_error no_tracks; /* why not */
    int trackless;
    kerf_verdict *verdict;
    kerf_error *error;
} pair;

#define EACH(side) for (int side = 0; side < 2; side++)

static kerf_status blame(pair *on, int side, kerf_status status) {
    if (status != KERF_OK) on->verdict->culprit = side;
    return status;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static bool is_found(const pair *on) { return on->verdict->difference.field != NULL; }

/* Frees the framed states. */
static void compare_states(pair *on, kerf_bytes states[2], uint64_t tick, kerf_strictness strictness) {
    kerf_verdict *verdict = on->verdict;
    kerf_value values[2];
    kerf_arena_reset(&verdict->arena);
    EACH(side) {
        kerf_bytes content = {states[side].items + FRAME_BYTES, states[side].count - FRAME_BYTES, 0};
        values[side] = kerf_unpack(&content, &verdict->arena);
        kerf_array_free(states[side]);
    }
    verdict->difference = kerf_compare_states(values, strictness, &verdict->arena);
    verdict->tick = verdict->seen_tick = tick;
}

static void find_numbers(pair *on, const char *field, uint64_t tick, uint64_t a, uint64_t b) {
    on->verdict->difference = (kerf_difference){
        .field = field,
        .values = {{.kind = KERF_VALUE_NUMBER, .number = (double)a}, {.kind = KERF_VALUE_NUMBER, .number = (double)b}}};
    on->verdict->tick = on->verdict->seen_tick = tick;
}

/* ---- By simulating ---- */

/* Fails with KERF_UNSUPPORTED or KERF_CONFLICT if this program can't arrive at what was recorded. */
static kerf_status simulate(pair *on, int side, uint64_t tick, kerf_simulation *simulation) {
    kerf_recording *recording = on->recordings[side];
    KERF_TRY(kerf_playback_start(recording, tick, on->execution, simulation, on->error));
    kerf_progress_begin("replaying", kerf_world_tick(simulation->world), tick);
    while (kerf_world_tick(simulation->world) < tick) {
        KERF_TRY(kerf_playback_tick(recording, simulation, on->error));
        kerf_progress_reach(kerf_world_tick(simulation->world));
    }
    return kerf_playback_compare(recording, simulation, false, on->error);
}

static kerf_status compare_worlds(pair *on, uint64_t tick) {
    kerf_simulation simulations[2] = {0};
    kerf_status status = KERF_OK;
    EACH(side) if (status == KERF_OK) status = blame(on, side, simulate(on, side, tick, &simulations[side]));
    for (int meshes = 0; status == KERF_OK && meshes < 2 && (!meshes || !is_found(on)); meshes++) {
        kerf_bytes states[2] = {0};
        EACH(side)
        kerf_write_state(&states[side], KERF_FORMAT_MSGPACK, NULL, simulations[side].world, meshes, SIZE_MAX, NULL);
        compare_states(on, states, tick, KERF_COMPARE_EXACTLY);
    }
    EACH(side) kerf_simulation_free(&simulations[side]);
    return status;
}

/* ---- By the tracks ---- */

static uint64_t last_tracked(const pair *on) {
    return least(on->tracks[0].source.last_tick, on->tracks[1].source.last_tick);
}

static kerf_status seek_tracks(pair *on, uint64_t tick) {
    EACH(side) KERF_TRY(blame(on, side, kerf_track_seek(&on->tracks[side], tick, on->error)));
    return KERF_OK;
}

static void compare_pictures(pair *on, kerf_strictness strictness) {
    kerf_bytes states[2] = {0};
    EACH(side)
    kerf_write_track_state(&states[side], KERF_FORMAT_MSGPACK, NULL, &on->tracks[side], 0, false, SIZE_MAX, NULL);
    compare_states(on, states, on->tracks[0].picture.time.tick, strictness);
}

static bool lie_apart(const kerf_entity *a, const kerf_entity *b) {
    bool apart = a->particle_count != b->particle_count ||
                 vec3_distance(a->position, b->position) > KERF_TRACK_DISTANCE ||
                 fabs(quat_dot(a->rotation, b->rotation)) < 1 - KERF_TRACK_ANGLE * KERF_TRACK_ANGLE / 8;
    for (size_t i = 0; i < a->particle_count && !apart; i++)
        apart = vec3_distance(a->particles[i], b->particles[i]) > KERF_TRACK_DISTANCE;
    return apart;
}

static bool are_described_alike(const kerf_pictured *a, const kerf_pictured *b) {
    const kerf_bytes *own = &a->listed.description.encoded[KERF_FORMAT_MSGPACK];
    const kerf_bytes *other = &b->listed.description.encoded[KERF_FORMAT_MSGPACK];
    return own->count == other->count && memcmp(own->items, other->items, own->count) == 0 &&
           (!a->listed.shape || kerf_asset_volume(a->listed.shape) == kerf_asset_volume(b->listed.shape));
}

/* A quick look, which spares most ticks the making of two states. */
static bool may_differ(kerf_picture *a, kerf_picture *b, bool poses) {
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) {
        if (kind == KERF_ENTITY_PROJECTILE && !poses) continue;
        const kerf_pictured_list *own = kerf_picture_list(a, kind), *other = kerf_picture_list(b, kind);
        if (own->count != other->count) return true;
        for (size_t i = 0; i < own->count; i++) {
            const kerf_pictured *x = own->items[i], *y = other->items[i];
            bool fresh =
                x->listed.description.serial == a->journal.serial || y->listed.description.serial == b->journal.serial;
            if ((fresh && !are_described_alike(x, y)) || (poses && lie_apart(&x->listed.entity, &y->listed.entity)))
                return true;
        }
    }
    return a->time.time_scale != b->time.time_scale;
}

static kerf_status refuse_trackless(pair *on) {
    *on->error = on->no_tracks;
    return blame(on, on->trackless, on->error->status);
}

static kerf_status compare_tracks(pair *on, uint64_t first, uint64_t last) {
    if (!on->has_tracks) return refuse_trackless(on);
    last = least(last, last_tracked(on));
    on->verdict->from_tracks = true;
    if (first > last) return KERF_OK;
    KERF_TRY(seek_tracks(on, first));
    kerf_progress_begin("comparing tracks", first, last);
    for (uint64_t tick = first;; tick++) {
        bool poses = on->tracks[0].sampled && on->tracks[1].sampled;
        if (tick == first || may_differ(&on->tracks[0].picture, &on->tracks[1].picture, poses))
            compare_pictures(on, poses ? KERF_COMPARE_TRACKS : KERF_COMPARE_DESCRIPTIONS);
        if (is_found(on) || tick == last) return KERF_OK;
        EACH(side) KERF_TRY(blame(on, side, kerf_track_advance(&on->tracks[side], on->error)));
        kerf_progress_reach(tick);
    }
}

static kerf_status compare_descriptions(pair *on, uint64_t tick) {
    KERF_TRY(seek_tracks(on, tick));
    compare_pictures(on, KERF_COMPARE_DESCRIPTIONS);
    return KERF_OK;
}

/* A hash leaves out names, masses and data. They last, so a search by halves finds where they part. */
static kerf_status search_descriptions(pair *on, uint64_t first, uint64_t last) {
    if (!on->has_tracks || first > last_tracked(on)) return KERF_OK;
    last = least(last, last_tracked(on));
    KERF_TRY(compare_descriptions(on, first));
    if (is_found(on)) return KERF_OK;
    KERF_TRY(compare_descriptions(on, last));
    if (!is_found(on)) return KERF_OK;
    while (last - first > 1) {
        uint64_t middle = first + (last - first) / 2;
        KERF_TRY(compare_descriptions(on, middle));
        *(is_found(on) ? &last : &first) = middle;
    }
    return compare_descriptions(on, last);
}

/* ---- By the hashes ---- */

static kerf_status explain(pair *on, uint64_t tick, uint64_t last, const uint64_t hashes[2]) {
    kerf_status status = compare_worlds(on, tick);
    if (status == KERF_UNSUPPORTED || status == KERF_CONFLICT)
        status = on->has_tracks ? compare_tracks(on, tick, last) : KERF_OK;
    kerf_verdict *verdict = on->verdict;
    verdict->tick = tick;
    if (status != KERF_OK || is_found(on)) return status;
    verdict->seen_tick = tick;
    verdict->from_tracks = false;
    verdict->difference.field = "hash";
    EACH(side) {
        char digits[17];
        snprintf(digits, sizeof digits, "%016" PRIx64, hashes[side]);
        verdict->difference.values[side] =
            (kerf_value){.kind = KERF_VALUE_TEXT, .count = 16, .text = kerf_arena_text(&verdict->arena, digits, 16)};
    }
    return KERF_OK;
}

static kerf_status compare_hashes(pair *on, const kerf_segment segments[2], uint64_t first, uint64_t last) {
    uint64_t hashes[2] = {0}, tick = first;
    kerf_progress_begin("comparing hashes", first, last);
    for (; tick <= last; tick++) {
        EACH(side) {
            hashes[side] = segments[side].hash;
            if (tick != segments[side].first_tick)
                KERF_TRY(blame(on, side, kerf_recording_hash(on->recordings[side], tick, &hashes[side], on->error)));
        }
        if (hashes[0] != hashes[1]) break;
        kerf_progress_reach(tick);
    }
    if (tick > first) KERF_TRY(search_descriptions(on, first, tick - 1));
    return is_found(on) || tick > last ? KERF_OK : explain(on, tick, last, hashes);
}

/* ---- Span by span, in each of which neither changes its version ---- */

static kerf_status compare(pair *on) {
    const kerf_recording *a = on->recordings[0], *b = on->recordings[1];
    uint64_t tick = a->first_tick > b->first_tick ? a->first_tick : b->first_tick,
             last = least(a->last_tick, b->last_tick);
    uint64_t compared = last;
    for (bool more = tick <= last; more && !is_found(on);) {
        kerf_segment segments[2];
        EACH(side)
        KERF_TRY(blame(on, side, kerf_recording_segment(on->recordings[side], tick, &segments[side], on->error)));
        uint64_t end = least(last, least(segments[0].last_tick, segments[1].last_tick));
        bool alike = segments[0].simulation == segments[1].simulation;
        KERF_TRY(alike ? compare_hashes(on, segments, tick, end) : compare_tracks(on, tick, end));
        compared = alike ? end : least(end, last_tracked(on));
        more = end > tick && end < last;
        tick = end;
    }
    if (is_found(on)) return KERF_OK;
    if (on->no_tracks.status == KERF_CORRUPT) return refuse_trackless(on); /* names and masses went unseen */
    on->verdict->tick = compared;
    if (a->first_tick != b->first_tick)
        find_numbers(on, "first_tick", least(a->first_tick, b->first_tick), a->first_tick, b->first_tick);
    else if (a->last_tick != b->last_tick)
        find_numbers(on, "last_tick", last + 1, a->last_tick, b->last_tick);
    return KERF_OK;
}

kerf_status kerf_compare_recordings(kerf_recording *const recordings[2], kerf_execution execution,
                                    kerf_verdict *verdict, kerf_error *error) {
    pair on = {
        .recordings = recordings, .execution = execution, .has_tracks = true, .verdict = verdict, .error = error};
    EACH(side) {
        if (!on.has_tracks) continue;
        on.has_tracks = kerf_track_open_at(&on.tracks[side], recordings[side], 0, &on.no_tracks) == KERF_OK;
        on.trackless = side;
    }
    kerf_status status = compare(&on);
    EACH(side) kerf_track_close(&on.tracks[side]);
    return status;
}
