/* Sweeps a path against moving bodies. Seen from a body, the path is a curve, which is halved until its chords follow
 * it closely. The chords join end to end, so nothing is too thin to be hit. */
#include "ballistics/backdrop.h"
#include "ballistics/swarm.h"
#include "base/sort.h"
#include "queries/ball.h"
#include "queries/ray.h"

enum { MAX_HALVINGS = 14 };

#define MISS_TOLERANCE 5e-4 /* metres between a curve and a chord that misses */
#define HIT_TOLERANCE 1e-4  /* metres along the surface, between where they hit */
#define PLAIN_TURN 0.25     /* radians: while the body turns less, a curve's middle tells how far it strays */
#define OVERSHOOT 1e-6      /* metres by which a chord reaches into the next */

typedef struct search {
    const kerf_backdrop *backdrop;
    const kerf_probe *probe;
    const kerf_path *path;
    double time, bow;
    kerf_beam beam;
    kerf_strike *best;
    bool found;

    const kerf_passage *passage;
    double spin; /* rad/s */
} search;

/* A point of the curve. */
typedef struct knot {
    double flight;
    kerf_vec3 local;
} knot;

bool kerf_probe_meets(const kerf_probe *probe, const kerf_body *body) {
    if (body->sensor || !(body->layers & probe->layers) || body->id == probe->skipped) return false;
    size_t at = kerf_count_below(probe->spared, probe->spared_count, sizeof(kerf_id), 0, body->family);
    return at == probe->spared_count || probe->spared[at] != body->family;
}

static double time_at(const search *s, double flight) { return s->probe->instant ? s->time : s->time + flight; }

static kerf_vec3 offset_at(const search *s, double flight) {
    return vec3_sub(kerf_path_point(s->path, flight), kerf_passage_center(s->passage, time_at(s, flight)));
}

static knot knot_at(const search *s, double flight) {
    return (knot){flight, kerf_passage_local(s->passage, time_at(s, flight), kerf_path_point(s->path, flight))};
}

/* Whether the path comes near the ball around the body, however that turns. */
static bool comes_near(const search *s, double from, double to) {
    kerf_vec3 start = offset_at(s, from), along = vec3_sub(offset_at(s, to), start);
    double square = vec3_length_squared(along), share = (to - from) * s->passage->rate;
    double nearest = square > 0 ? real_clamp(-vec3_dot(start, along) / square, 0, 1) : 0;
    double reach = 1.001 * s->passage->body->radius + s->probe->radius + s->bow +
                   0.25 * share * share * vec3_length(s->passage->bow);
    return vec3_length_squared(vec3_add_scaled(start, along, nearest)) <= reach * reach;
}

static bool cast(const search *s, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    const kerf_shape *shape = s->passage->body->shape;
    bool found = (s->probe->entering ? kerf_shape_entry : kerf_shape_ray)(shape, origin, direction, touch);
    return (s->probe->radius > 0 && kerf_shape_ball(shape, origin, direction, s->probe->radius, touch)) || found;
}

static void keep(search *s, double flight, const kerf_touch *touch) {
    kerf_id id = s->passage->body->id;
    if (s->found && (flight != s->best->flight ? flight > s->best->flight : id > s->best->body)) return;
    double time = time_at(s, flight);
    *s->best = (kerf_strike){.time = time,
                             .flight = flight,
                             .body = id,
                             .slot = s->passage->slot,
                             .part = touch->part,
                             .point = kerf_passage_point(s->passage, time, touch->point),
                             .normal = quat_rotate(kerf_passage_rotation(s->passage, time), touch->normal),
                             .local = touch->point};
    s->found = true;
    if (s->bow == 0) s->beam.length = vec3_length(s->path->velocity) * flight * (1 + 1e-9);
}

/* The share of its time that a chord takes for a share of its length, if it is `lead` ahead of half way at half time.
 */
static double share_of_time(double share, double lead) {
    double rate = 1 + 4 * lead;
    return real_min(2 * share / (rate + sqrt(rate * rate - 16 * lead * share)), 1);
}

static bool follow(search *s, knot from, knot to, int depth);

static bool follow_halves(search *s, knot from, knot middle, knot to, int depth) {
    return follow(s, from, middle, depth + 1) || follow(s, middle, to, depth + 1);
}

/* Returns whether this part of the curve hits the body. */
static bool follow(search *s, knot from, knot to, int depth) {
    if (s->found && from.flight > s->best->flight) return false;
    bool last = depth == MAX_HALVINGS, whirling = !last && s->spin * (to.flight - from.flight) > PLAIN_TURN;
    if (whirling && !comes_near(s, from.flight, to.flight)) return false;
    knot middle = knot_at(s, (from.flight + to.flight) / 2);
    if (whirling) return follow_halves(s, from, middle, to, depth);

    kerf_vec3 chord = vec3_sub(to.local, from.local);
    double length = vec3_length(chord);
    kerf_vec3 direction = length > 1e-12 ? vec3_scale(chord, 1 / length) : vec3(0, -1, 0);
    kerf_vec3 off = vec3_sub(middle.local, vec3_lerp(from.local, to.local, 0.5));
    double lead = vec3_dot(off, direction);
    bool steady = fabs(lead) < 0.1 * length;
    double stray = last ? 0 : vec3_length(steady ? vec3_reject(off, direction) : off) - 1e-14 * length;
    if (stray > MISS_TOLERANCE) {
        kerf_beam beam =
            beam_of(bounds_around(from.local, vec3_splat(s->probe->radius + 2 * stray)), direction, length);
        return beam_meets(&beam, s->passage->body->shape->bounds) && follow_halves(s, from, middle, to, depth);
    }
    kerf_touch touch = {.travel = length + OVERSHOOT};
    if (!cast(s, from.local, direction, &touch)) return false;
    if (stray > HIT_TOLERANCE * real_max(-vec3_dot(touch.normal, direction), 0.01))
        return follow_halves(s, from, middle, to, depth);
    double share = touch.travel < length ? share_of_time(touch.travel / length, steady ? lead / length : 0) : 1;
    keep(s, from.flight + share * (to.flight - from.flight), &touch);
    return true;
}

static void meet_body(void *context, uint32_t slot) {
    search *s = context;
    if (!kerf_probe_meets(s->probe, &s->backdrop->world->dynamics.bodies.items[slot])) return;
    kerf_passage storage;
    s->passage = kerf_passage_of(s->backdrop, slot, &storage);
    if (comes_near(s, 0, s->path->span)) {
        s->spin = s->probe->instant ? 0 : vec3_length(s->passage->turn) * s->passage->rate;
        follow(s, knot_at(s, 0), knot_at(s, s->path->span), 0);
    }
    s->passage = NULL;
}

bool kerf_first_strike(const kerf_backdrop *backdrop, const kerf_probe *probe, const kerf_path *path, double time,
                       kerf_strike *strike) {
    search s = {
        .backdrop = backdrop, .probe = probe, .path = path, .time = time, .bow = kerf_path_bow(path), .best = strike};
    if (probe->suspects && probe->suspects->count <= KERF_MAX_SUSPECTS) {
        for (uint32_t i = 0; i < probe->suspects->count; i++) meet_body(&s, probe->suspects->items[i]);
        return s.found;
    }
    kerf_vec3 chord = vec3_sub(path->end, path->origin);
    s.beam = beam_of(bounds_around(path->origin, vec3_splat(probe->radius + s.bow)), vec3_normalize(chord),
                     vec3_length(chord));
    kerf_backdrop_along(backdrop, &s.beam, meet_body, &s);
    return s.found;
}
