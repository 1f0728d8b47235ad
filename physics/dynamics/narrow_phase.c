/* Brings each active pair's manifolds up to date. A pair that has hardly moved keeps what it has. */
#include "base/sort.h"
#include "dynamics/dynamics.h"

enum { PAIRS_PER_TASK = 128 };

#define SAME_SIDE 0.9 /* cosine between an old manifold's normal and the new one's that takes over its forces */
#define NEAR_GAP 2.0  /* a point's gap counts this much against its nearness to an old point */

static kerf_manifold make_manifold(const kerf_patch *patch, const kerf_body *a, const kerf_body *b,
                                   const kerf_pair *pair) {
    const kerf_material *of_a = kerf_body_material(a, patch->part_a), *of_b = kerf_body_material(b, patch->part_b);
    kerf_manifold manifold = {
        .normal = vec3_narrow(patch->normal),
        .friction = (float)kerf_mix_friction(of_a, of_b),
        .offset = vec3_narrow(vec3_add(vec3_sub(b->center, a->center), patch->lead)),
        .restitution = (float)kerf_mix_restitution(of_a, of_b),
        .rolling_arm = (float)(patch->roundness * real_max(of_a->rolling_resistance, of_b->rolling_resistance)),
        .count = patch->count};
    for (uint32_t k = 0; k < patch->count; k++) {
        const kerf_patch_point *point = &patch->points[k];
        manifold.x[k] = (float)point->position.x;
        manifold.y[k] = (float)point->position.y;
        manifold.z[k] = (float)point->position.z;
        manifold.gaps[k] = (float)(point->gap < 0 ? real_min(point->gap + pair->allowance, 0) : point->gap);
    }
    return manifold;
}

static uint32_t nearest_point(const kerf_manifold *manifold, kerf_vec3 position) {
    uint32_t best = 0;
    double least = HUGE_VAL;
    for (uint32_t k = 0; k < manifold->count; k++) {
        double lift = NEAR_GAP * real_max(manifold->gaps[k], 0);
        double square = vec3_length_squared(vec3_sub(kerf_manifold_point(manifold, k), position)) + lift * lift;
        best = square < least ? k : best;
        least = real_min(square, least);
    }
    return best;
}

/* Hands each old force to the nearest new point, so that the load is kept however the points have changed. */
static void inherit_forces(const kerf_manifold *old, kerf_manifold *heirs, uint32_t count) {
    kerf_manifold *heir = NULL;
    double most_alike = SAME_SIDE;
    for (uint32_t i = 0; i < count; i++) {
        double cosine = vec3_dot(vec3_widen(old->normal), vec3_widen(heirs[i].normal));
        if (cosine <= most_alike) continue;
        most_alike = cosine;
        heir = &heirs[i];
    }
    if (!heir) return;
    for (uint32_t k = 0; k < old->count; k++)
        if (old->forces[k] > 0) heir->forces[nearest_point(heir, kerf_manifold_point(old, k))] += old->forces[k];
    heir->friction_force = vec3_narrow(vec3_add(vec3_widen(heir->friction_force), vec3_widen(old->friction_force)));
    heir->twist_torque += old->twist_torque;
    if (heir->rolling_arm > 0) heir->rolling_torque = old->rolling_torque;
}

/* Convexes are looser than the surface, so those of two pieces may start inside each other. That depth is forgiven,
 * and never grows again. */
static void update_allowance(kerf_pair *pair, const kerf_body *a, const kerf_body *b, const kerf_contact *contact) {
    bool just_parted = a->family == b->family && (a->newly_cut || b->newly_cut);
    if (!just_parted && pair->allowance == 0) return;
    double depth = 0;
    for (uint32_t i = 0; i < contact->count; i++) depth = real_max(depth, -kerf_patch_gap(&contact->patches[i]));
    pair->allowance = (float)(just_parted ? depth : real_min(depth, pair->allowance));
}

static void adopt(kerf_pair *pair, const kerf_body *a, const kerf_body *b, const kerf_contact *contact) {
    pair->offset = vec3_narrow(vec3_sub(b->center, a->center));
    quat_narrow(pair->rotation_a, a->rotation);
    quat_narrow(pair->rotation_b, b->rotation);
    pair->axis = vec3_narrow(contact->axis);
    pair->witness = contact->witness;
    update_allowance(pair, a, b, contact);

    kerf_manifold made[KERF_MAX_PATCHES];
    for (uint32_t i = 0; i < contact->count; i++) made[i] = make_manifold(&contact->patches[i], a, b, pair);
    for (uint32_t i = 0; i < pair->count; i++) inherit_forces(&kerf_pair_manifolds(pair)[i], made, contact->count);
    kerf_pair_reserve(pair, contact->count);
    pair->count = (uint8_t)contact->count;
    for (uint32_t i = 0; i < contact->count; i++) kerf_pair_manifolds(pair)[i] = made[i];
}

/* In a frame with the world's axes and b's centre as its origin. */
static kerf_placed place_around(const kerf_body *body, const kerf_body *b) {
    kerf_placed placed = {.shape = body->shape, .rotation = mat3_from_quat(body->rotation)};
    placed.origin = vec3_sub(vec3_sub(body->center, b->center), mat3_apply(&placed.rotation, body->local_center));
    return placed;
}

/* Whether deep patches disagree on the way out. A convex body finds one unless they are opposed. */
static bool is_pinned(const kerf_contact *contact, const kerf_body *a, const kerf_body *b) {
    double depth = kerf_contact_margin(b),
           agreeing = a->form == KERF_MANY_CONVEXES && b->form == KERF_MANY_CONVEXES ? 1 : 0;
    for (uint32_t i = 0; i < contact->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (kerf_patch_gap(&contact->patches[i]) < -depth && kerf_patch_gap(&contact->patches[k]) < -depth &&
                vec3_dot(contact->patches[i].normal, contact->patches[k].normal) < agreeing)
                return true;
    return false;
}

/* Concave bodies that are put inside each other are pushed both ways at once, and would writhe for ever. Until they
 * are clear, they get one push instead, along the line of their centres. */
static void untangle(kerf_pair *pair, const kerf_body *a, const kerf_body *b, kerf_contact *contact) {
    bool is_new = pair->slack == 0 && a->family != b->family && a->motion == KERF_DYNAMIC && b->motion == KERF_DYNAMIC;
    if (!pair->tangled && !(is_new && is_pinned(contact, a, b))) return;
    /* The nearest patch comes first. */
    pair->tangled = contact->count && kerf_patch_gap(&contact->patches[0]) < -0.25 * kerf_contact_margin(b);
    if (!pair->tangled) return;
    kerf_patch *patch = &contact->patches[0];
    kerf_vec3 apart = vec3_normalize(vec3_sub(b->center, a->center));
    *patch = (kerf_patch){
        .normal = vec3_is_zero(apart) ? vec3(0, 1, 0) : apart, .count = 1, .points = {{.gap = kerf_patch_gap(patch)}}};
    contact->count = 1;
}

/* Manifolds reach as far as the pair is about to move, so the solver stops it at the surface. For a fast pair they
 * would stop what is going to miss, so it gets only the margin, and is swept. */
static void examine(kerf_pair *pair, const kerf_body *a, const kerf_body *b, kerf_vec3 path, double travel,
                    kerf_worker *worker) {
    double margin = kerf_contact_margin(b), ahead = pair->fast ? 0 : travel;
    double turning = ahead - vec3_length(path), unguarded = ahead - kerf_give_between(a, b);
    kerf_contact_query query = {
        .a = place_around(a, b),
        .b = place_around(b, b),
        .hint = vec3_widen(pair->axis),
        .witness = pair->witness,
        .leeway = {.path = path, .margin = margin + real_max(real_max(turning, unguarded), 0), .reach = margin + ahead},
        .smooth_rims = a->motion != KERF_DYNAMIC || b->motion != KERF_DYNAMIC,
        .siblings = a->family == b->family};
    kerf_contact contact;
    kerf_contact_find(&query, &worker->collision, &contact);
    untangle(pair, a, b, &contact);
    adopt(pair, a, b, &contact);
    if (pair->tangled) kerf_pair_manifolds(pair)->friction = 0;
    pair->slack = (float)(contact.count ? real_min(0.5 * margin, 0.015 * b->radius) : contact.clearance - 0.5 * margin);
}

/* A pair that must be examined, and how far b moves against a in this tick: its centre, and at most any point. */
typedef struct suspect {
    uint32_t index;
    kerf_vec3 path;
    double travel;
} suspect;

/* Judges a pair by its bodies' courses. True if it must be examined. */
static bool is_suspect(const kerf_dynamics *dynamics, kerf_pair *pair, suspect *found) {
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    kerf_course course_a = kerf_body_course(a), course_b = kerf_body_course(b);
    double speed, time = dynamics->tick_time, margin = kerf_contact_margin(b);
    /* Unless more is found below, nothing is known of them but that their present courses miss. */
    pair->fast = false;
    pair->linked = a->fast || b->fast;
    pair->cover = 0;
    if (!pair->count && !kerf_courses_approach(&course_a, &course_b, a->radius + b->radius + margin, 0, time))
        return false;

    found->path = vec3_scale(kerf_relative_velocity(&course_a, &course_b, &speed), time);
    double travel = found->travel = speed * time, give = kerf_give_between(a, b);
    bool fast = travel > real_max(give, 2 * margin);
    pair->linked |= fast;
    if (!fast) pair->cover = (float)real_max(real_max(give, margin), travel);
    if (pair->count ? travel < pair->slack && kerf_pair_drift(pair, &course_a, &course_b) + travel < pair->slack
                    : kerf_pair_stays_apart(pair, &course_a, &course_b, time, travel))
        return false;
    pair->fast = fast;
    return true;
}

static void examine_suspect(const kerf_dynamics *dynamics, const suspect *found, kerf_worker *worker) {
    kerf_pair *pair = &dynamics->pairs.items[found->index];
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    examine(pair, a, b, found->path, found->travel, worker);
    if (!pair->fast || pair->count) return;
    kerf_course course_a = kerf_body_course(a), course_b = kerf_body_course(b);
    pair->fast = !kerf_pair_stays_apart(pair, &course_a, &course_b, dynamics->tick_time, found->travel);
}

static void conclude(const kerf_dynamics *dynamics, uint32_t index, kerf_worker *worker) {
    kerf_pair *pair = &dynamics->pairs.items[index];
    if (pair->count != pair->colored) kerf_array_push(worker->recolored, index);
    if (!pair->count && !pair->fast) return;
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    /* A level has no inside to push it back from, so what is being pressed through one is swept at any speed. */
    if (a->form == KERF_LEVEL && kerf_pair_depth(pair) > real_max(0.5 * kerf_give_between(a, b), 0.002))
        pair->fast = true;
    const kerf_body *resting = kerf_body_is_awake(a) ? b : a;
    if (!kerf_body_is_awake(resting) && resting->motion == KERF_DYNAMIC)
        kerf_array_push(worker->disturbed, resting == a ? pair->a : pair->b);
}

/* Lists those that must be examined, and is done with the others. */
static size_t sift_pairs(kerf_dynamics *dynamics, size_t first, size_t end, suspect *suspects, kerf_worker *worker) {
    enum { AHEAD = 4 };
    kerf_pair *pairs = dynamics->pairs.items;
    const kerf_body *bodies = dynamics->bodies.items;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (i + (size_t)2 * AHEAD < dynamics->active_count) {
            kerf_prefetch(&pairs[i + (size_t)2 * AHEAD], offsetof(kerf_pair, first));
            kerf_prefetch(&bodies[pairs[i + AHEAD].a], offsetof(kerf_body, shape));
            kerf_prefetch(&bodies[pairs[i + AHEAD].b], offsetof(kerf_body, shape));
        }
        const kerf_body *a = &bodies[pairs[i].a], *b = &bodies[pairs[i].b];
        if ((a->box_moved || b->box_moved) && !box_overlap(&a->box, &b->box)) {
            pairs[i].count = 0;
            pairs[i].fast = false;
            kerf_array_push(worker->parted, (uint32_t)i);
        } else if (is_suspect(dynamics, &pairs[i], &suspects[count])) {
            suspects[count++].index = (uint32_t)i;
            __builtin_prefetch(&a->hull);
            __builtin_prefetch(&b->hull);
            continue;
        }
        conclude(dynamics, (uint32_t)i, worker);
    }
    return count;
}

static void prefetch_shapes(const kerf_dynamics *dynamics, const kerf_pair *pair) {
    kerf_prefetch(pair->more ? pair->more : &pair->first, (pair->count ? pair->count : 1) * sizeof(kerf_manifold));
    const kerf_body *ends[2] = {&dynamics->bodies.items[pair->a], &dynamics->bodies.items[pair->b]};
    for (size_t k = 0; k < 2; k++) {
        kerf_prefetch(&ends[k]->family, 64);
        kerf_prefetch(&ends[k]->shape->parts, 64);
        kerf_prefetch_convex(ends[k]);
        if (ends[k]->hull) kerf_prefetch((const char *)ends[k]->hull + 256, 640);
    }
}

static void update_pairs(void *context, size_t first, size_t end, uint32_t worker_index) {
    kerf_dynamics *dynamics = context;
    kerf_worker *worker = &dynamics->workers[worker_index];
    for (; first < end; first += PAIRS_PER_TASK) {
        suspect suspects[PAIRS_PER_TASK];
        size_t count =
            sift_pairs(dynamics, first, end - first < PAIRS_PER_TASK ? end : first + PAIRS_PER_TASK, suspects, worker);
        for (size_t i = 0; i <= count; i++) {
            if (i < count) prefetch_shapes(dynamics, &dynamics->pairs.items[suspects[i].index]);
            if (!i) continue;
            examine_suspect(dynamics, &suspects[i - 1], worker);
            conclude(dynamics, suspects[i - 1].index, worker);
        }
    }
}

/* Moves one of the other workers' lists to the end of the first's. */
static void drain(kerf_indices *into, kerf_indices *from) {
    while (from->count) kerf_array_push(*into, from->items[--from->count]);
}

static void recolor(kerf_dynamics *dynamics, kerf_indices *changed) {
    kerf_pair *pairs = dynamics->pairs.items;
    kerf_pairs_sort(dynamics, changed->items, changed->count, &dynamics->arena);
    for (size_t i = 0; i < changed->count; i++) kerf_colors_release(dynamics, &pairs[changed->items[i]]);
    for (size_t i = 0; i < changed->count; i++) kerf_colors_assign(dynamics, &pairs[changed->items[i]]);
    changed->count = 0;
}

/* From the highest down, since a removal renumbers only pairs above it. */
static void remove_parted(kerf_dynamics *dynamics, kerf_indices *parted) {
    kerf_keyed *sorted = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, parted->count);
    for (size_t i = 0; i < parted->count; i++) sorted[i] = (kerf_keyed){parted->items[i], parted->items[i]};
    kerf_sort(sorted, parted->count, &dynamics->arena);
    while (parted->count) kerf_pair_remove(dynamics, sorted[--parted->count].index);
}

void kerf_update_contacts(kerf_dynamics *dynamics) {
    kerf_pool_run(dynamics->pool, dynamics->active_count, PAIRS_PER_TASK, update_pairs, dynamics);
    kerf_worker *first = dynamics->workers;
    for (uint32_t w = 1; w < kerf_pool_size(dynamics->pool); w++) {
        drain(&first->recolored, &dynamics->workers[w].recolored);
        drain(&first->parted, &dynamics->workers[w].parted);
    }
    recolor(dynamics, &first->recolored);
    remove_parted(dynamics, &first->parted);
    kerf_wake_disturbed(dynamics);
    while (dynamics->moved.count) {
        kerf_body *body = &dynamics->bodies.items[dynamics->moved.items[--dynamics->moved.count]];
        body->box_moved = body->newly_cut = false;
    }
}
