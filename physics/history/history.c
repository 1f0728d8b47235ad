/* Keeps a track for each body that is awake, or has moved within the window. */
#include "history/history.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "history/trail.h"
#include "queries/nearby.h"

#include <inttypes.h>

enum { TRACKS_PER_TASK = 1024 };

#define ROUNDING 1e-4 /* metres, and more than a print loses */

_Static_assert(KERF_MAX_BODIES < KERF_NO_FOOTPRINT, "a print can name any of a frame's");

typedef struct kerf_track {
    kerf_footprint newest;
    uint32_t slot;
    bool centered;    /* its pivot is known to be the centre of mass */
    float strides[2]; /* the pivot's longest move along an axis in one tick: in this window of ticks, and the last */
    kerf_vec3 pivot;  /* the point that it follows, in the body's frame: one near the body, wherever its origin is */
} kerf_track;

struct kerf_history {
    KERF_ARRAY(kerf_track) tracks; /* in any order */
    kerf_indices track_of;         /* by slot, as far as it goes; or KERF_NONE */
    kerf_trail trail;
    uint32_t window;
};

static const kerf_body *body_in(const kerf_world *world, uint32_t slot) { return &world->dynamics.bodies.items[slot]; }

static bool is_tracked(const struct kerf_history *history, uint32_t slot) {
    return slot < history->track_of.count && history->track_of.items[slot] != KERF_NONE;
}

static kerf_track *track_of(const struct kerf_history *history, uint32_t slot) {
    return is_tracked(history, slot) ? &history->tracks.items[history->track_of.items[slot]] : NULL;
}

static void add_track(struct kerf_history *history, kerf_track track) {
    while (history->track_of.count <= track.slot) kerf_array_push(history->track_of, KERF_NONE);
    history->track_of.items[track.slot] = (uint32_t)history->tracks.count;
    kerf_array_push(history->tracks, track);
}

static void drop_track(struct kerf_history *history, kerf_track *track) {
    uint32_t slot = track->slot;
    *track = history->tracks.items[--history->tracks.count];
    history->track_of.items[track->slot] = history->track_of.items[slot];
    history->track_of.items[slot] = KERF_NONE;
}

/* ---- Recording ---- */

void kerf_history_watch(kerf_world *world, uint32_t slot) {
    if (!world->history->window || is_tracked(world->history, slot)) return;
    const kerf_body *body = body_in(world, slot);
    kerf_footprint print =
        kerf_footprint_of(pose_apply(kerf_body_pose(body), body->local_center), &body->rotation, KERF_NO_FOOTPRINT);
    add_track(world->history,
              (kerf_track){.newest = print, .slot = slot, .centered = true, .pivot = body->local_center});
}

void kerf_history_watch_awake(kerf_world *world) {
    const kerf_indices *awake = &world->dynamics.awake;
    for (size_t i = 0; world->history->window && i < awake->count; i++)
        if (!is_tracked(world->history, awake->items[i])) kerf_history_watch(world, awake->items[i]);
}

static bool is_idle(const kerf_world *world, const kerf_body *body) {
    return !kerf_body_is_awake(body) && body->moved_tick + world->history->window <= world->dynamics.tick;
}

typedef struct recording {
    const kerf_world *world;
    kerf_footprint *frame; /* by track */
    atomic_bool any_idle;
} recording;

static kerf_vec3 pivot_place(const kerf_track *track, const kerf_body *body) {
    if (track->centered) return body->center;
    kerf_vec3 arm = vec3_sub(track->pivot, body->local_center);
    return vec3_is_zero(arm) ? body->center : vec3_add(body->center, quat_rotate(body->rotation, arm));
}

static float stride_between(const kerf_footprint *a, const kerf_footprint *b) {
    int64_t longest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        int64_t steps = kerf_footprint_coordinate(a, axis) - kerf_footprint_coordinate(b, axis);
        steps = steps < 0 ? -steps : steps;
        longest = steps > longest ? steps : longest;
    }
    return (float)((double)longest / KERF_PLACE_STEPS);
}

static void add_poses(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    recording *r = context;
    const kerf_world *world = r->world;
    bool new_window = world->dynamics.tick % world->history->window == 0;
    for (size_t i = first; i < end; i++) {
        kerf_track *track = &world->history->tracks.items[i];
        const kerf_body *body = body_in(world, track->slot);
        kerf_footprint print = kerf_footprint_of(pivot_place(track, body), &body->rotation, (uint32_t)i);
        if (new_window) {
            track->strides[1] = track->strides[0];
            track->strides[0] = 0;
        }
        track->strides[0] = float_max(track->strides[0], stride_between(&print, &track->newest));
        r->frame[i] = track->newest;
        track->newest = print;
        if (is_idle(world, body)) atomic_store_explicit(&r->any_idle, true, memory_order_relaxed);
    }
}

void kerf_history_record(kerf_world *world) {
    struct kerf_history *history = world->history;
    kerf_trim_lineage(world);
    if (!history->window) return;
    recording r = {.world = world,
                   .frame = kerf_trail_add(&history->trail, world->dynamics.tick, history->tracks.count)};
    kerf_pool_run(world->dynamics.pool, history->tracks.count, TRACKS_PER_TASK, add_poses, &r);
    for (size_t i = atomic_load(&r.any_idle) ? history->tracks.count : 0; i--;)
        if (is_idle(world, body_in(world, history->tracks.items[i].slot)))
            drop_track(history, &history->tracks.items[i]);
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
    if (!track) return kerf_body_pose(body_in(world, slot));
    uint64_t now = world->dynamics.tick;
    const kerf_footprint *print = kerf_trail_follow(&world->history->trail, &track->newest, now, now - tick);
    kerf_quat turn = kerf_footprint_rotation(print);
    return (kerf_pose){vec3_sub(kerf_footprint_place(print), quat_rotate(turn, track->pivot)), turn};
}

kerf_bounds kerf_center_bounds_at(const kerf_world *world, uint32_t slot, uint64_t tick) {
    const kerf_body *body = body_in(world, slot);
    const kerf_track *track = track_since(world, slot, tick);
    if (!track) return bounds_around(body->center, vec3_splat(ROUNDING));
    double reach = 1.001 * (double)(world->dynamics.tick - tick) * float_max(track->strides[0], track->strides[1]);
    return bounds_around(kerf_footprint_place(&track->newest),
                         vec3_splat(reach + vec3_distance(track->pivot, body->local_center) + ROUNDING));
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
    kerf_array_resize_zeroed(world->history->trail.frames, world->history->window);
}

static void stop(kerf_world *world) {
    kerf_trail_free(&world->history->trail);
    kerf_array_free(world->history->tracks);
    kerf_array_free(world->history->track_of);
    free(world->history);
}

/* Each piece goes on following the same point, from its own origin. */
static void inherit(kerf_world *world, const kerf_succession *succession) {
    if (!is_tracked(world->history, succession->parent)) return;
    const kerf_track whole = *track_of(world->history, succession->parent);
    for (size_t i = 0; i < succession->piece_count; i++) {
        kerf_track track = whole;
        track.slot = succession->pieces[i];
        track.pivot = vec3_sub(whole.pivot, pose_unapply(kerf_body_pose(body_in(world, succession->parent)),
                                                         body_in(world, track.slot)->position));
        track.centered = false;
        add_track(world->history, track);
    }
}

static void reshape(kerf_world *world, const kerf_succession *succession) {
    kerf_track *track = track_of(world->history, succession->parent);
    if (track) track->centered = false;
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
            const kerf_track *track = &tracks[order[i].index];
            kerf_write_vec3(out, track->pivot);
            kerf_write_f32(out, track->strides[0]);
            kerf_write_f32(out, track->strides[1]);
            kerf_trail_write(out, &world->history->trail, &track->newest, world->dynamics.tick);
        }
    }
    kerf_arena_free(&scratch);
}

static void read_track(kerf_world *world, kerf_reader *in, kerf_id *previous) {
    kerf_id id = kerf_read_u64(in);
    kerf_track track = {.slot = kerf_directory_slot(&world->directory, id), .pivot = kerf_read_vec3(in)};
    track.strides[0] = kerf_read_f32(in);
    track.strides[1] = kerf_read_f32(in);
    if (!kerf_read_expect(in, id > *previous && track.slot != KERF_NONE && world->history->window &&
                                  track.strides[0] >= 0 && track.strides[1] >= 0 &&
                                  vec3_largest(vec3_abs(track.pivot)) <= KERF_MAX_SAVED_DISTANCE))
        return;
    track.newest = kerf_trail_read(in, &world->history->trail, world->dynamics.tick);
    add_track(world->history, track);
    *previous = id;
}

static void read_tracks(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    KERF_READ_ROWS (in, KERF_SAVED_HISTORY)
        while (!in->failed && in->at < in->size) read_track(world, in, &previous);
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_array_copy(to->history->tracks, from->history->tracks);
    kerf_array_copy(to->history->track_of, from->history->track_of);
    kerf_trail_copy(&to->history->trail, &from->history->trail, !to->dormant);
    to->history->window = from->history->window;
}

const kerf_extension kerf_history_extension = {.start = start,
                                               .stop = stop,
                                               .inherit = inherit,
                                               .reshape = reshape,
                                               .forget = forget,
                                               .write = write_tracks,
                                               .read = read_tracks,
                                               .copy = copy};
