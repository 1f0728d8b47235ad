/* Sweeps a path against moving bodies. Seen from a body, the path is a curve, which is halved until its chords follow
 * it closely. The chords join end to end, so nothing is too thin to be hit. */
#include "ballistics/soft_strike.h"
#include "ballistics/swarm.h"
#include "base/sort.h"
#include "queries/ball.h"
#include "queries/ray.h"
#include "soft/soft_body.h"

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

/* Narrows a stretch to where the path comes near the ball around the body, however that turns. False if it doesn't. */
static bool narrow(const search *s, double *from, double *to) {
    kerf_vec3 start = offset_at(s, *from), along = vec3_sub(offset_at(s, *to), start);
    double square = vec3_length_squared(along), span = *to - *from, share = span * s->passage->rate;
    double reach = 1.001 * s->passage->body->radius + s->probe->radius + s->bow + MISS_TOLERANCE +
                   0.25 * share * share * vec3_length(s->passage->bow);
    if (square < 1e-18) return vec3_length(start) <= reach;
    double middle = -vec3_dot(start, along) / square;
    double room = reach * reach - vec3_length_squared(vec3_add_scaled(start, along, middle));
    if (room < 0) return false;
    double half = sqrt(room / square), first = *from;
    if (middle - half > 1 || middle + half < 0) return false;
    if (middle - half > 0) *from = first + (middle - half) * span;
    if (middle + half < 1) *to = first + (middle + half) * span;
    return true;
}

/* Only the first chord can start inside the body without having come in. */
static bool cast(const search *s, knot from, kerf_vec3 direction, kerf_touch *touch) {
    const kerf_shape *shape = s->passage->body->shape;
    bool found = (s->probe->entering || from.flight > 0 ? kerf_shape_entry : kerf_shape_ray)(shape, from.local,
                                                                                             direction, touch);
    return (s->probe->radius > 0 && kerf_shape_ball(shape, from.local, direction, s->probe->radius, touch)) || found;
}

static bool comes_first(const search *s, double flight, kerf_id body) {
    return !s->found || (flight != s->best->flight ? flight < s->best->flight : body < s->best->body);
}

static void keep(search *s, double flight, const kerf_touch *touch) {
    if (!comes_first(s, flight, s->passage->body->id)) return;
    double time = time_at(s, flight);
    kerf_quat rotation = kerf_passage_rotation(s->passage, time);
    kerf_vec3 arm = quat_rotate(rotation, vec3_sub(touch->point, s->passage->body->local_center));
    kerf_vec3 point = vec3_add(kerf_passage_center(s->passage, time), arm);
    *s->best = (kerf_strike){.time = time,
                             .flight = flight,
                             .body = s->passage->body->id,
                             .slot = s->passage->slot,
                             .part = touch->part,
                             .point = point,
                             .normal = quat_rotate(rotation, touch->normal),
                             .velocity = kerf_passage_velocity(s->passage, time, point),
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
    if (whirling && !narrow(s, &(double){from.flight}, &(double){to.flight})) return false;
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
    if (!cast(s, from, direction, &touch)) return false;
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
    double from = 0, to = s->path->span;
    if (narrow(s, &from, &to)) {
        s->spin = s->probe->instant ? 0 : vec3_length(s->passage->turn) * s->passage->rate;
        follow(s, knot_at(s, from), knot_at(s, to), 0);
    }
    s->passage = NULL;
}

static void meet_soft_body(search *s, size_t index) {
    kerf_strike strike;
    if (!kerf_soft_strike(s->backdrop, index, s->probe, s->path, s->time, &strike) ||
        !comes_first(s, strike.flight, strike.body))
        return;
    *s->best = strike;
    s->found = true;
}

static void meet_suspect(search *s, uint32_t suspect) {
    if (suspect & KERF_SOFT_SUSPECT)
        meet_soft_body(s, suspect & ~KERF_SOFT_SUSPECT);
    else
        meet_body(s, suspect);
}

bool kerf_first_strike(const kerf_backdrop *backdrop, const kerf_probe *probe, const kerf_path *path, double time,
                       kerf_strike *strike) {
    search s = {
        .backdrop = backdrop, .probe = probe, .path = path, .time = time, .bow = kerf_path_bow(path), .best = strike};
    if (probe->suspects && probe->suspects->count <= KERF_MAX_SUSPECTS) {
        for (uint32_t i = 0; i < probe->suspects->count; i++) meet_suspect(&s, probe->suspects->items[i]);
        return s.found;
    }
    kerf_vec3 chord = vec3_sub(path->end, path->origin);
    s.beam = beam_of(bounds_around(path->origin, vec3_splat(probe->radius + s.bow)), vec3_normalize(chord),
                     vec3_length(chord));
    kerf_backdrop_along(backdrop, &s.beam, meet_body, &s);
    for (size_t i = 0; i < backdrop->world->softs->bodies.count; i++)
        if (beam_meets(&s.beam, kerf_soft_reach(backdrop, i))) meet_soft_body(&s, i);
    return s.found;
}
