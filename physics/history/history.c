/* Keeps a track for each body that is awake, or has moved within the window. */
#include "history/history.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "history/track.h"
#include "queries/nearby.h"

#include <inttypes.h>

enum { TRACKS_PER_TASK = 512 };

#define ROUNDING 1e-4 /* metres, and more than a track loses */

struct kerf_history {
    KERF_ARRAY(kerf_track) tracks; /* in any order */
    kerf_indices track_of;         /* by slot, as far as it goes; or KERF_NONE */
    uint32_t window;
};

static const kerf_body *body_in(const kerf_world *world, uint32_t slot) { return &world->dynamics.bodies.items[slot]; }

static kerf_track *track_of(const struct kerf_history *history, uint32_t slot) {
    uint32_t index = slot < history->track_of.count ? history->track_of.items[slot] : KERF_NONE;
    return index == KERF_NONE ? NULL : &history->tracks.items[index];
}

static void add_track(struct kerf_history *history, kerf_track track) {
    while (history->track_of.count <= track.slot) kerf_array_push(history->track_of, KERF_NONE);
    history->track_of.items[track.slot] = (uint32_t)history->tracks.count;
    kerf_array_push(history->tracks, track);
}

static void drop_track(struct kerf_history *history, kerf_track *track) {
    uint32_t slot = track->slot;
    kerf_array_free(track->records);
    *track = history->tracks.items[--history->tracks.count];
    history->track_of.items[track->slot] = history->track_of.items[slot];
    history->track_of.items[slot] = KERF_NONE;
}

/* ---- Recording ---- */

void kerf_history_watch(kerf_world *world, uint32_t slot) {
    if (!world->history->window || track_of(world->history, slot)) return;
    const kerf_body *body = body_in(world, slot);
    add_track(world->history, kerf_track_begin(slot, kerf_body_pose(body), body->local_center));
}

void kerf_history_watch_awake(kerf_world *world) {
    const kerf_indices *awake = &world->dynamics.awake;
    for (size_t i = 0; world->history->window && i < awake->count; i++)
        if (!track_of(world->history, awake->items[i])) kerf_history_watch(world, awake->items[i]);
}

static bool is_idle(const kerf_world *world, const kerf_body *body) {
    return !kerf_body_is_awake(body) && body->moved_tick + world->history->window <= world->dynamics.tick;
}

typedef struct recording {
    const kerf_world *world;
    atomic_bool any_idle;
} recording;

static void add_poses(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    recording *r = context;
    const kerf_world *world = r->world;
    uint32_t window = world->history->window;
    bool new_window = window && world->dynamics.tick % window == 0;
    for (size_t i = first; i < end; i++) {
        kerf_track *track = &world->history->tracks.items[i];
        const kerf_body *body = body_in(world, track->slot);
        kerf_vec3 arm = vec3_sub(track->pivot, body->local_center);
        kerf_vec3 place = vec3_is_zero(arm) ? body->center : vec3_add(body->center, quat_rotate(body->rotation, arm));
        kerf_track_add(track, place, &body->rotation, window, new_window);
        if (is_idle(world, body)) atomic_store_explicit(&r->any_idle, true, memory_order_relaxed);
    }
}

void kerf_history_record(kerf_world *world) {
    struct kerf_history *history = world->history;
    recording r = {.world = world};
    kerf_pool_run(world->dynamics.pool, history->tracks.count, TRACKS_PER_TASK, add_poses, &r);
    for (size_t i = atomic_load(&r.any_idle) ? history->tracks.count : 0; i--;)
        if (is_idle(world, body_in(world, history->tracks.items[i].slot)))
            drop_track(history, &history->tracks.items[i]);
    kerf_trim_lineage(world);
}

/* ---- Looking back ---- */

uint32_t kerf_history_ticks(const kerf_world *world) { return world->history->window; }

kerf_status kerf_seen_tick(const kerf_world *world, const uint64_t *asked, uint64_t *tick, kerf_error *error) {
    uint64_t now = world->dynamics.tick;
    *tick = asked ? *asked : now;
    if (*tick > now)
        return kerf_fail(error, KERF_INVALID, "seen_tick", "%" PRIu64 " is still to come: this is tick %" PRIu64, *tick,
                         now);
    if (now - *tick > world->history->window) *tick = now - world->history->window;
    return KERF_OK;
}

/* NULL if the body stands as it did then. */
static const kerf_track *track_since(const kerf_world *world, uint32_t slot, uint64_t tick) {
    bool moved = tick < world->dynamics.tick && body_in(world, slot)->moved_tick > tick;
    return moved ? track_of(world->history, slot) : NULL;
}

kerf_pose kerf_pose_at(const kerf_world *world, uint32_t slot, uint64_t tick) {
    const kerf_track *track = track_since(world, slot, tick);
    return track ? kerf_track_pose(track, world->dynamics.tick - tick) : kerf_body_pose(body_in(world, slot));
}

kerf_bounds kerf_center_bounds_at(const kerf_world *world, uint32_t slot, uint64_t tick) {
    const kerf_body *body = body_in(world, slot);
    const kerf_track *track = track_since(world, slot, tick);
    if (!track) return bounds_around(body->center, vec3_splat(ROUNDING));
    double reach;
    kerf_vec3 pivot = kerf_track_whereabouts(track, world->dynamics.tick - tick, &reach);
    return bounds_around(pivot, vec3_splat(reach + vec3_distance(track->pivot, body->local_center) + ROUNDING));
}

void kerf_bodies_moved_since(const kerf_world *world, uint64_t tick, kerf_beam_visit *visit, void *context) {
    for (size_t i = 0; tick < world->dynamics.tick && i < world->history->tracks.count; i++) {
        uint32_t slot = world->history->tracks.items[i].slot;
        if (track_since(world, slot, tick) && kerf_existed_at(world, slot, tick)) visit(context, slot);
    }
}

typedef struct search {
    const kerf_world *world;
    uint64_t tick;
    const kerf_beam *beam;
    kerf_beam_visit *visit;
    void *context;
} search;

static void visit_if_unmoved(void *context, uint32_t slot) {
    const search *s = context;
    if (!track_since(s->world, slot, s->tick) && kerf_existed_at(s->world, slot, s->tick)) s->visit(s->context, slot);
}

static void visit_if_it_was_near(void *context, uint32_t slot) {
    const search *s = context;
    double radius = 1.001 * body_in(s->world, slot)->radius;
    if (beam_meets(s->beam, bounds_grown(kerf_center_bounds_at(s->world, slot, s->tick), radius)))
        s->visit(s->context, slot);
}

void kerf_bodies_along_at(const kerf_world *world, uint64_t tick, const kerf_beam *beam, kerf_beam_visit *visit,
                          void *context) {
    search s = {world, tick, beam, visit, context};
    kerf_bodies_along(world, beam, visit_if_unmoved, &s);
    kerf_bodies_moved_since(world, tick, visit_if_it_was_near, &s);
}

/* ---- The extension ---- */

static void start(kerf_world *world) {
    const kerf_world_def *settings = &world->dynamics.settings;
    world->history = KERF_NEW(struct kerf_history, 1);
    world->history->window = (uint32_t)floor(settings->history * settings->tick_rate + 0.5);
}

static void stop(kerf_world *world) {
    for (size_t i = 0; i < world->history->tracks.count; i++) kerf_array_free(world->history->tracks.items[i].records);
    kerf_array_free(world->history->tracks);
    kerf_array_free(world->history->track_of);
    free(world->history);
}

/* Each piece goes on following the same point, from its own origin. */
static void inherit(kerf_world *world, const kerf_succession *succession) {
    if (!track_of(world->history, succession->parent)) return;
    const kerf_track whole = *track_of(world->history, succession->parent);
    for (size_t i = 0; i < succession->piece_count; i++) {
        kerf_track track = whole;
        track.slot = succession->pieces[i];
        track.pivot = vec3_sub(whole.pivot, pose_unapply(kerf_body_pose(body_in(world, succession->parent)),
                                                         body_in(world, track.slot)->position));
        track.records = (kerf_bytes){0};
        kerf_write_bytes(&track.records, whole.records.items, whole.records.count);
        add_track(world->history, track);
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_track *track = track_of(world->history, slot);
    if (track) drop_track(world->history, track);
}

static void write_tracks(const kerf_world *world, kerf_bytes *out) {
    const kerf_track *tracks = world->history->tracks.items;
    size_t count = world->history->tracks.count;
    kerf_arena scratch = {0};
    kerf_keyed *order = KERF_ARENA_NEW(&scratch, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){body_in(world, tracks[i].slot)->id, i};
    kerf_sort(order, count, &scratch);
    KERF_WRITE_ROWS (out, KERF_SAVED_HISTORY) {
        for (size_t i = 0; i < count; i++) {
            kerf_write_u64(out, order[i].key);
            kerf_track_write(out, &tracks[order[i].index], world->history->window);
        }
    }
    kerf_arena_free(&scratch);
}

static void read_tracks(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    KERF_READ_ROWS (in, KERF_SAVED_HISTORY)
        while (in->at < in->size) {
            kerf_id id = kerf_read_u64(in);
            uint32_t slot = kerf_directory_slot(&world->directory, id);
            if (!kerf_read_expect(in, id > previous && slot != KERF_NONE && world->history->window)) return;
            kerf_track track = kerf_track_read(in);
            track.slot = slot;
            add_track(world->history, track);
            previous = id;
        }
}

const kerf_extension kerf_history_extension = {
    .start = start, .stop = stop, .inherit = inherit, .forget = forget, .write = write_tracks, .read = read_tracks};
