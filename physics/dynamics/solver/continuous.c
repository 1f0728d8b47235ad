/* Continuous collision, inside each substep: every fast body is swept along its course, and the hits are resolved in
 * the order of their times. After a hit both bodies go on with what is left of the substep.
 *
 * Only bodies of one island can trade momentum. A body that meets another island, or that is hit too often, stops
 * where it is and keeps its velocity; the next tick sees the pair, and joins the two.
 *
 * Each hit has both bodies search again, which in a flying heap could take seconds. So an island has a budget for that.
 * Once it is spent, a body's next hit is resolved but is its last, and it stops there: short of all that it could meet.
 */
#include "base/queue.h"
#include "dynamics/islands.h"
#include "dynamics/solver/impact.h"

enum { MAX_HITS = 16 /* for one body in one substep */, SWEEPS_PER_TASK = 16, FEW_STRAYS = 64 };

/* An island's budget for a tick, in bodies tried. It is shared out evenly between the substeps. */
enum { WORK_PER_ISLAND = 1 << 17, WORK_PER_MEMBER = 32, WORK_OF_A_SWEEP = 16 };

#define TOUCHING_BAND 0.005 /* metres above the deepest point */

/* The first thing that a member will run into, as far as was known when it was swept. */
typedef struct encounter {
    uint32_t other_slot; /* KERF_NONE for nothing */
    uint32_t other_version;
    kerf_id other_id;
    uint32_t work; /* of the search that found it */
    bool indexed;  /* its path is still the one in the strays' tree */
    kerf_box path; /* around all that the member covers in the rest of the substep */
    kerf_hit hit;
} encounter;

typedef struct sweeper {
    kerf_batch *batch;
    uint32_t *swept; /* members */
    size_t swept_count;
    uint32_t *strays; /* the members whose paths leave their boxes */
    size_t stray_count;
    kerf_bvh tree; /* over the first of them, if they are many. One whose path then changes is listed again */
    size_t indexed_count;
    encounter *next;  /* by member */
    kerf_queue queue; /* the members with an encounter, soonest first */
} sweeper;

/* The other body's index in the batch, if it is of the member's island. */
static uint32_t fellow_member(const kerf_batch *batch, uint32_t member, const kerf_body *other) {
    if (!kerf_body_is_awake(other)) return KERF_NONE;
    kerf_seat seat = batch->plan->seats[other->awake_index];
    return seat.island == batch->members[member].island ? seat.member : KERF_NONE;
}

/* A body outside the island is taken to go on as it did at the start of the tick. */
static kerf_course course_of(const sweeper *s, const kerf_body *body, uint32_t member) {
    if (member != KERF_NONE) return kerf_member_course(s->batch, member, &s->batch->velocities[member]);
    kerf_course course = kerf_body_course(body);
    return kerf_course_after(&course, s->batch->elapsed);
}

/* Two bodies of many convexes that lie deep inside each other would hit at once, again and again, and each search
 * tries every convex of one against the other's. While they are slow for their size, the manifolds part them. */
static bool is_entangled(const kerf_dynamics *dynamics, const kerf_pair *pair, double speed) {
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    if (a->form != KERF_MANY_CONVEXES || b->form != KERF_MANY_CONVEXES || speed * dynamics->tick_time > b->radius)
        return false;
    return kerf_pair_depth(pair) > kerf_contact_margin(b);
}

/* Whether the pair's manifolds, or its known clearance, already make a sweep needless. */
static bool is_guarded(const sweeper *s, const kerf_pair *pair, const kerf_course *a, const kerf_course *b) {
    double speed;
    kerf_relative_velocity(a, b, &speed);
    if (!pair->fast && speed * s->batch->dynamics->tick_time <= pair->cover) return true;
    if (pair->tangled || is_entangled(s->batch->dynamics, pair, speed)) return true;
    return !pair->count && kerf_pair_stays_apart(pair, a, b, s->batch->substep, speed * s->batch->substep);
}

typedef struct search {
    const sweeper *sweeper;
    kerf_worker *worker;
    uint32_t member;
    const kerf_body *body;
    kerf_course course;
    double from;
    bool opening; /* the substep's first round, in which both members of a fast pair search */
    encounter *best;
} search;

static void try_body(const search *q, uint32_t other_slot, const kerf_pair *pair) {
    const kerf_batch *batch = q->sweeper->batch;
    const kerf_body *other = &batch->dynamics->bodies.items[other_slot];
    uint32_t fellow = fellow_member(batch, q->member, other);
    q->best->work++;
    if (q->opening && pair && pair->fast && fellow != KERF_NONE && other->id < q->body->id) return;

    /* Most are ruled out by where their centres go, which costs far less than how they turn. */
    kerf_course course = {.velocity = vec3_widen(other->velocity)};
    course.center = vec3_add_scaled(other->center, course.velocity, batch->elapsed);
    if (fellow != KERF_NONE) kerf_member_line(batch, fellow, &batch->velocities[fellow], &course);
    if (!kerf_courses_approach(&q->course, &course, (double)q->body->radius + other->radius, q->from, batch->substep))
        return;
    kerf_prefetch_convex(other);
    course = course_of(q->sweeper, other, fellow);
    bool leads = kerf_body_leads(q->body, other);
    const kerf_course *a = leads ? &q->course : &course, *b = leads ? &course : &q->course;
    if (pair && is_guarded(q->sweeper, pair, a, b)) return;

    /* Each search covers the whole time, so that the order in which bodies are tried changes nothing. */
    kerf_hit hit;
    q->best->work += WORK_OF_A_SWEEP;
    if (!kerf_sweep(a, b, pair ? vec3_widen(pair->axis) : VEC3_ZERO, q->from, batch->substep, &q->worker->collision,
                    &hit))
        return;
    encounter *best = q->best;
    if (best->other_slot != KERF_NONE &&
        (hit.time != best->hit.time ? hit.time > best->hit.time : other->id > best->other_id))
        return;
    best->other_slot = other_slot;
    best->other_id = other->id;
    best->other_version = fellow == KERF_NONE ? 0 : batch->members[fellow].version;
    best->hit = hit;
}

static bool crosses_path(const search *q, uint32_t stray) {
    const kerf_member *members = q->sweeper->batch->members;
    return box_overlap(&q->sweeper->next[stray].path, &q->best->path) &&
           members[stray].island == members[q->member].island;
}

/* A body that leaves its box may meet bodies that it has no pair with, and others that have left theirs. */
static void try_strangers(const search *q) {
    const sweeper *s = q->sweeper;
    const kerf_dynamics *dynamics = s->batch->dynamics;
    const kerf_member *members = s->batch->members, *member = &members[q->member];
    kerf_indices *near = &q->worker->near;
    near->count = 0;
    kerf_bvh_query(&s->tree, box_bounds(q->best->path), near);
    size_t found = near->count;
    near->count = 0;
    for (size_t i = 0; i < found; i++) {
        uint32_t stray = s->strays[near->items[i]];
        if (s->next[stray].indexed && crosses_path(q, stray)) near->items[near->count++] = members[stray].slot;
    }
    for (size_t i = s->indexed_count; i < s->stray_count; i++)
        if (crosses_path(q, s->strays[i])) kerf_array_push(*near, members[s->strays[i]].slot);
    for (size_t tree = 0; tree < 2; tree++) kerf_box_tree_query(&dynamics->trees[tree], q->best->path, near);
    q->best->work += (uint32_t)near->count;
    for (size_t i = 0; i < near->count; i++) {
        uint32_t slot = near->items[i];
        if (slot != member->slot && kerf_may_pair(dynamics, member->slot, slot) &&
            kerf_pair_find(dynamics, member->slot, slot) == KERF_NONE)
            try_body(q, slot, NULL);
    }
}

static void find_encounter(const sweeper *s, uint32_t member, double from, bool opening, uint32_t worker) {
    const kerf_batch *batch = s->batch;
    const kerf_body *body = kerf_member_body(batch, member);
    search q = {s,
                &batch->dynamics->workers[worker],
                member,
                body,
                course_of(s, body, member),
                from,
                opening,
                &s->next[member]};
    q.best->other_slot = KERF_NONE;
    q.best->work = 1;
    if (batch->velocities[member].moving == 0) return;
    for (size_t i = 0; i < body->links.count; i++) {
        const kerf_link *link = &body->links.items[i];
        const kerf_pair *pair = &batch->dynamics->pairs.items[link->pair];
        if (pair->fast || batch->members[member].off_course) try_body(&q, link->other, pair);
    }
    if (batch->members[member].strays) try_strangers(&q);
}

static void find_first_encounters(void *context, size_t first, size_t end, uint32_t worker) {
    const sweeper *s = context;
    for (size_t i = first; i < end; i++) {
        if (i + 3 < s->swept_count) {
            __builtin_prefetch(&kerf_member_body(s->batch, s->swept[i + 3])->links);
            __builtin_prefetch(kerf_member_body(s->batch, s->swept[i + 2])->links.items);
            const kerf_links *links = &kerf_member_body(s->batch, s->swept[i + 1])->links;
            for (size_t k = 0; k < links->count; k++)
                __builtin_prefetch(&s->batch->dynamics->pairs.items[links->items[k].pair]);
        }
        find_encounter(s, s->swept[i], 0, true, s->batch->pool ? worker : s->batch->worker);
    }
}

static void bound_path(const sweeper *s, uint32_t member, double from) {
    const kerf_body *body = kerf_member_body(s->batch, member);
    kerf_course course = course_of(s, body, member);
    if (from > 0) course = kerf_course_after(&course, from);
    s->next[member].path = box_from_bounds(kerf_body_bounds(body, &course, s->batch->substep - from));
}

static void note_stray(sweeper *s, uint32_t member) {
    const kerf_body *body = kerf_member_body(s->batch, member);
    bool *strays = &s->batch->members[member].strays;
    if (*strays ? !s->next[member].indexed : box_holds(&body->box, &s->next[member].path)) return;
    *strays = true;
    s->next[member].indexed = false;
    s->strays[s->stray_count++] = member;
}

static void trace_path(sweeper *s, uint32_t member, double from) {
    bound_path(s, member, from);
    note_stray(s, member);
}

static void trace_first_paths(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const sweeper *s = context;
    for (size_t i = first; i < end; i++) {
        if (i + 4 < s->swept_count)
            kerf_prefetch(kerf_member_body(s->batch, s->swept[i + 4]), offsetof(kerf_body, position));
        if (i + 2 < s->swept_count) kerf_prefetch_convex(kerf_member_body(s->batch, s->swept[i + 2]));
        bound_path(s, s->swept[i], 0);
    }
}

static void index_strays(sweeper *s, kerf_arena *arena) {
    if (s->stray_count <= FEW_STRAYS) return;
    kerf_bounds *paths = KERF_ARENA_NEW(arena, kerf_bounds, s->stray_count);
    for (; s->indexed_count < s->stray_count; s->indexed_count++) {
        paths[s->indexed_count] = box_bounds(s->next[s->strays[s->indexed_count]].path);
        s->next[s->strays[s->indexed_count]].indexed = true;
    }
    s->tree = kerf_bvh_build_in(paths, s->stray_count, arena);
}

static void enqueue(sweeper *s, uint32_t member) {
    const encounter *next = &s->next[member];
    if (next->other_slot == KERF_NONE)
        kerf_queue_drop(&s->queue, member);
    else
        kerf_queue_set(&s->queue, (kerf_queue_entry){next->hit.time, kerf_member_body(s->batch, member)->id, member});
}

static int64_t *allowance_of(const sweeper *s, uint32_t member) {
    return &s->batch->plan->islands[s->batch->members[member].island].sweep_allowance;
}

static void renew_allowances(const sweeper *s) {
    const kerf_batch *batch = s->batch;
    for (uint32_t i = 0; i < batch->member_count; i++) {
        int64_t bodies = batch->plan->islands[batch->members[i].island].body_count;
        *allowance_of(s, i) = WORK_PER_ISLAND / batch->substeps + bodies * (WORK_PER_MEMBER / batch->substeps);
        batch->members[i].hits = 0;
    }
}

static void search_again(sweeper *s, uint32_t member, double from) {
    find_encounter(s, member, from, false, s->batch->worker);
    *allowance_of(s, member) -= s->next[member].work;
    enqueue(s, member);
}

static void stop(sweeper *s, uint32_t member, double time) {
    kerf_course course = course_of(s, kerf_member_body(s->batch, member), member);
    s->batch->velocities[member].moving = 0;
    kerf_member_redirect(s->batch, member, &course, VEC3_ZERO, VEC3_ZERO, time);
}

/* Measures the gaps from the points that touch. A blow that bounces is over before the others land. */
static void keep_struck_points(kerf_patch *patch, bool bounces) {
    double touching = kerf_patch_gap(patch) + TOUCHING_BAND;
    uint32_t count = 0;
    for (uint32_t k = 0; k < patch->count; k++) {
        patch->points[k].gap = real_max(patch->points[k].gap - touching, 0);
        if (patch->points[k].gap == 0 || !bounces) patch->points[count++] = patch->points[k];
    }
    patch->count = count;
}

static void strike(sweeper *s, uint32_t member, const kerf_body *other, uint32_t fellow, const kerf_hit *hit) {
    const kerf_body *body = kerf_member_body(s->batch, member);
    bool leads = kerf_body_leads(body, other);
    const kerf_body *a = leads ? body : other, *b = leads ? other : body;
    const kerf_material *of_a = kerf_body_material(a, hit->patch.part_a),
                        *of_b = kerf_body_material(b, hit->patch.part_b);
    kerf_impact impact = {.members = {leads ? member : fellow, leads ? fellow : member},
                          .ids = {a->id, b->id},
                          .time = hit->time,
                          .patch = hit->patch,
                          .friction = kerf_mix_friction(of_a, of_b),
                          .restitution = kerf_mix_restitution(of_a, of_b)};
    impact.courses[0] = course_of(s, a, impact.members[0]);
    impact.courses[1] = course_of(s, b, impact.members[1]);
    impact.offset =
        vec3_sub(kerf_course_center(&impact.courses[1], hit->time), kerf_course_center(&impact.courses[0], hit->time));
    keep_struck_points(&impact.patch, impact.restitution > 0);
    kerf_impact_resolve(s->batch, &impact);
}

static void meet(sweeper *s, uint32_t member) {
    kerf_batch *batch = s->batch;
    const encounter *next = &s->next[member];
    const kerf_body *other = &batch->dynamics->bodies.items[next->other_slot];
    uint32_t fellow = fellow_member(batch, member, other);
    double time = next->hit.time;
    /* What can't be stopped itself must still find the bodies in its way ready to move. */
    bool spent = *allowance_of(s, member) < 0 && other->motion != KERF_KINEMATIC;
    if (fellow != KERF_NONE && batch->members[fellow].version != next->other_version) {
        if (spent) stop(s, member, time);
        search_again(s, member, time);
        return;
    }

    bool out_of_reach = fellow == KERF_NONE ? other->motion == KERF_DYNAMIC : batch->velocities[fellow].moving == 0;
    if (!out_of_reach) strike(s, member, other, fellow, &next->hit);
    if (out_of_reach || spent || ++batch->members[member].hits == MAX_HITS) stop(s, member, time);
    trace_path(s, member, time);
    if (fellow != KERF_NONE && !out_of_reach) {
        if (spent) stop(s, fellow, time);
        trace_path(s, fellow, time);
        search_again(s, fellow, time);
    }
    search_again(s, member, time);
}

void kerf_sweep_fast_bodies(kerf_batch *batch) {
    sweeper s = {.batch = batch, .swept = batch->swept};
    for (uint32_t group = 0; group < kerf_group_count(batch->member_count); group++)
        for (unsigned bits = batch->restless[group]; bits; bits &= bits - 1)
            s.swept[s.swept_count++] = group * KERF_BODY_GROUP + (uint32_t)__builtin_ctz(bits);
    if (!s.swept_count) return;

    kerf_arena *arena = kerf_batch_arena(batch);
    s.strays = KERF_ARENA_NEW(arena, uint32_t, 2 * batch->member_count);
    if (!batch->encounters) batch->encounters = KERF_ARENA_NEW(arena, encounter, batch->member_count);
    s.next = batch->encounters;
    s.queue = kerf_queue_make(arena, batch->member_count);
    kerf_pool_run(batch->pool, s.swept_count, SWEEPS_PER_TASK, trace_first_paths, &s);
    for (size_t i = 0; i < s.swept_count; i++) note_stray(&s, s.swept[i]);
    index_strays(&s, arena);
    kerf_pool_run(batch->pool, s.swept_count, SWEEPS_PER_TASK, find_first_encounters, &s);
    for (size_t i = 0; i < s.swept_count; i++) enqueue(&s, s.swept[i]);
    if (s.queue.count) renew_allowances(&s);
    while (s.queue.count) meet(&s, kerf_queue_first(&s.queue));
    for (size_t i = 0; i < s.stray_count; i++) batch->members[s.strays[i]].strays = false;
}
