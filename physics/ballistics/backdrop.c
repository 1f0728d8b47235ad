#include "ballistics/backdrop.h"

#include "ballistics/soft_strike.h"
#include "history/history.h"
#include "math/angles.h"
#include "queries/nearby.h"

enum { MOVERS_PER_TASK = 256 };

/* Radians in a tick, past which two rotations no longer tell how a body got from one to the other. */
#define AMBIGUOUS_TURN 2.5

/* ---- One body ---- */

static kerf_quat turned(kerf_quat rotation, kerf_vec3 turn) {
    double angle = vec3_length(turn);
    return quat_multiply(angle < 0.5 ? quat_from_turn(turn) : quat_about(vec3_scale(turn, 1 / angle), angle), rotation);
}

/* The ends are exact, so that nothing slips through between two ticks. */
static double share_at(const kerf_passage *passage, double time) {
    double share = time * passage->rate;
    return share > 1 - 1e-12 ? 1 : share;
}

kerf_vec3 kerf_passage_center(const kerf_passage *passage, double time) {
    double share = share_at(passage, time);
    if (share == 0 || share == 1) return share == 0 ? passage->first : passage->last;
    return vec3_add_scaled(vec3_lerp(passage->first, passage->last, share), passage->bow, share * (1 - share));
}

kerf_quat kerf_passage_rotation(const kerf_passage *passage, double time) {
    double share = share_at(passage, time);
    if (share == 1 || vec3_is_zero(passage->turn)) return passage->last_rotation;
    return share == 0 ? passage->first_rotation : turned(passage->first_rotation, vec3_scale(passage->turn, share));
}

kerf_vec3 kerf_passage_local(const kerf_passage *passage, double time, kerf_vec3 point) {
    kerf_vec3 arm = vec3_sub(point, kerf_passage_center(passage, time));
    return vec3_add(quat_unrotate(kerf_passage_rotation(passage, time), arm), passage->body->local_center);
}

kerf_vec3 kerf_passage_point(const kerf_passage *passage, double time, kerf_vec3 local) {
    kerf_vec3 arm = quat_rotate(kerf_passage_rotation(passage, time), vec3_sub(local, passage->body->local_center));
    return vec3_add(kerf_passage_center(passage, time), arm);
}

kerf_vec3 kerf_passage_velocity(const kerf_passage *passage, double time, kerf_vec3 point) {
    if (passage->rate == 0) return VEC3_ZERO;
    kerf_vec3 shift =
        vec3_add_scaled(vec3_sub(passage->last, passage->first), passage->bow, 1 - 2 * share_at(passage, time));
    kerf_vec3 arm = vec3_sub(point, kerf_passage_center(passage, time));
    return vec3_scale(vec3_add(shift, vec3_cross(passage->turn, arm)), passage->rate);
}

static kerf_bounds bounds_of(const kerf_passage *passage) {
    kerf_course course = {.center = passage->first,
                          .rotation = passage->first_rotation,
                          .velocity = vec3_sub(passage->last, passage->first),
                          .spin = passage->turn};
    return bounds_swept(kerf_body_bounds(passage->body, &course, 1), vec3_scale(passage->bow, 0.25));
}

static kerf_passage standing(const kerf_body *body, uint32_t slot) {
    return (kerf_passage){.body = body,
                          .slot = slot,
                          .first = body->center,
                          .last = body->center,
                          .first_rotation = body->rotation,
                          .last_rotation = body->rotation};
}

static kerf_vec3 turn_between(kerf_quat from, kerf_quat to) {
    if (from.w == to.w && vec3_is_zero(vec3_sub(quat_vector(from), quat_vector(to)))) return VEC3_ZERO;
    return quat_to_turn(quat_multiply(to, quat_conjugate(from)));
}

/* ---- The present ---- */

static kerf_mover *add_mover(kerf_movers *movers, const kerf_world *world, uint32_t slot) {
    while (movers->by_slot.count <= slot) kerf_array_push(movers->by_slot, KERF_NONE);
    movers->by_slot.items[slot] = (uint32_t)movers->all.count;
    kerf_mover *mover = kerf_array_add(movers->all);
    mover->passage = standing(&world->dynamics.bodies.items[slot], slot);
    return mover;
}

/* Until the body arrives, the bow and the turn hold its velocities. */
void kerf_movers_depart(kerf_movers *movers, const kerf_world *world, size_t fitted) {
    movers->fitted = fitted;
    for (size_t i = 0; i < world->dynamics.awake.count; i++) {
        kerf_passage *passage = &add_mover(movers, world, world->dynamics.awake.items[i])->passage;
        passage->bow = vec3_widen(passage->body->velocity);
        passage->turn = vec3_widen(passage->body->spin);
    }
    kerf_softs_depart(movers, world);
}

/* The way is bowed only if a steady force explains it. One that was struck in the tick gets a straight one. */
static void arrive(kerf_passage *passage, double span) {
    const kerf_body *body = passage->body;
    passage->rate = 1 / span;
    passage->last = body->center;
    passage->last_rotation = body->rotation;
    kerf_vec3 early = vec3_scale(passage->bow, span), late = vec3_scale(vec3_widen(body->velocity), span);
    double misfit = vec3_distance(vec3_sub(passage->last, passage->first), vec3_lerp(early, late, 0.5));
    passage->bow = misfit < 0.3 * vec3_distance(early, late) ? vec3_scale(vec3_sub(early, late), 0.5) : VEC3_ZERO;

    kerf_vec3 guess = vec3_scale(vec3_add(passage->turn, vec3_widen(body->spin)), span / 2);
    if (vec3_length(guess) < AMBIGUOUS_TURN) {
        passage->turn = turn_between(passage->first_rotation, body->rotation);
        return;
    }
    kerf_vec3 rest = turn_between(turned(passage->first_rotation, guess), body->rotation);
    passage->turn = vec3_add_scaled(guess, guess, vec3_dot(rest, guess) / vec3_length_squared(guess));
}

/* A box is fitted around a body with its contact margin to spare, so a slow one needs no measuring. The corners of its
 * bounds lie within twice its radius. */
static bool stays_in_box(const kerf_passage *passage) {
    const kerf_body *body = passage->body;
    double shift = vec3_largest(vec3_add(vec3_abs(vec3_sub(passage->last, passage->first)), vec3_abs(passage->bow)));
    return body->motion == KERF_DYNAMIC &&
           shift + 2 * vec3_length(passage->turn) * body->spin_radius < 0.99 * kerf_contact_margin(body);
}

static void arrive_all(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_backdrop *backdrop = context;
    for (kerf_mover *mover = backdrop->movers->all.items + first; first < end; first++, mover++) {
        arrive(&mover->passage, backdrop->world->dynamics.tick_time);
        mover->settled = first < backdrop->movers->fitted && stays_in_box(&mover->passage);
        mover->reach = mover->settled ? box_bounds(mover->passage.body->box) : bounds_of(&mover->passage);
    }
}

kerf_backdrop kerf_backdrop_of_step(kerf_movers *movers, kerf_world *world) {
    kerf_backdrop backdrop = {.world = world, .movers = movers};
    kerf_pool_run(world->dynamics.pool, movers->all.count, MOVERS_PER_TASK, arrive_all, &backdrop);
    kerf_softs_arrive(movers, world);
    kerf_nearby_begin(world);
    for (size_t i = 0; i < movers->all.count; i++)
        if (!movers->all.items[i].settled)
            kerf_nearby_widen(world, movers->all.items[i].passage.slot, movers->all.items[i].reach);
    return backdrop;
}

void kerf_movers_clear(kerf_movers *movers) {
    movers->softs.count = movers->shifts.count = 0;
    while (movers->all.count) movers->by_slot.items[movers->all.items[--movers->all.count].passage.slot] = KERF_NONE;
}

/* ---- The past ---- */

static void add_past_mover(void *context, uint32_t slot) {
    const kerf_backdrop *backdrop = context;
    kerf_mover *mover = add_mover(backdrop->movers, backdrop->world, slot);
    mover->tick = UINT64_MAX;
    mover->reach =
        bounds_grown(kerf_center_bounds_at(backdrop->world, slot, backdrop->tick), 1.001 * mover->passage.body->radius);
}

kerf_backdrop kerf_backdrop_of_past(kerf_movers *movers, const kerf_world *world, uint64_t tick) {
    kerf_backdrop backdrop = {.world = world, .movers = movers, .past = true, .tick = tick};
    kerf_bodies_moved_since(world, tick, add_past_mover, &backdrop);
    return backdrop;
}

static void recall(const kerf_backdrop *backdrop, kerf_mover *mover) {
    kerf_passage *passage = &mover->passage;
    kerf_pose first = kerf_pose_at(backdrop->world, passage->slot, backdrop->tick);
    kerf_pose last = backdrop->frozen ? first : kerf_pose_at(backdrop->world, passage->slot, backdrop->tick + 1);
    mover->tick = backdrop->tick;
    passage->rate = backdrop->frozen ? 0 : 1 / backdrop->world->dynamics.tick_time;
    passage->first = pose_apply(first, passage->body->local_center);
    passage->last = pose_apply(last, passage->body->local_center);
    passage->first_rotation = first.rotation;
    passage->last_rotation = last.rotation;
    passage->turn = turn_between(first.rotation, last.rotation);
}

/* ---- Either ---- */

const kerf_passage *kerf_passage_of(const kerf_backdrop *backdrop, uint32_t slot, kerf_passage *storage) {
    kerf_mover *mover = kerf_mover_in(backdrop->movers, slot);
    if (mover && backdrop->past && mover->tick != backdrop->tick) recall(backdrop, mover);
    if (mover) return &mover->passage;
    *storage = standing(&backdrop->world->dynamics.bodies.items[slot], slot);
    return storage;
}

typedef struct search {
    const kerf_backdrop *backdrop;
    kerf_beam_visit *visit;
    void *context;
} search;

static void visit_if_unmoved(void *context, uint32_t slot) {
    const search *s = context;
    if (!kerf_mover_in(s->backdrop->movers, slot) && kerf_existed_at(s->backdrop->world, slot, s->backdrop->tick))
        s->visit(s->context, slot);
}

void kerf_backdrop_along(const kerf_backdrop *backdrop, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (!backdrop->past) {
        kerf_bodies_along(backdrop->world, beam, visit, context);
        return;
    }
    kerf_bodies_along(backdrop->world, beam, visit_if_unmoved, &(search){backdrop, visit, context});
    for (size_t i = 0; i < backdrop->movers->all.count; i++)
        if (beam_meets(beam, backdrop->movers->all.items[i].reach))
            visit(context, backdrop->movers->all.items[i].passage.slot);
}
