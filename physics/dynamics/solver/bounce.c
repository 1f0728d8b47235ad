/* Restitution for contacts that have manifolds. Each blow is resolved on its own at its moment in the substep, so no
 * time is lost, and it passes along a row of balls as it does in Newton's cradle. */
#include "dynamics/solver/impact.h"

enum { MAX_ROUNDS = 16 };

#define STRUCK_GAP 0.001 /* metres: the points that are this near when the first one lands take the blow with it */

static const kerf_twist at_rest;

static const kerf_twist *unconstrained(const kerf_batch *batch, uint32_t index) {
    return index == KERF_NONE ? &at_rest : &batch->progress[index].unconstrained;
}

/* How fast, or how far, a twist of each body takes a point of the manifold apart. */
static double opening(const kerf_manifold *manifold, kerf_vec3 point, const kerf_twist *a, const kerf_twist *b) {
    kerf_vec3 of_a = vec3_add(vec3_widen(a->linear),
                              vec3_cross(vec3_widen(a->angular), vec3_add(point, vec3_widen(manifold->offset))));
    kerf_vec3 of_b = vec3_add(vec3_widen(b->linear), vec3_cross(vec3_widen(b->angular), point));
    return vec3_dot(vec3_sub(of_b, of_a), vec3_widen(manifold->normal));
}

/* What the solver takes the gap to be: it doesn't see the detours of this substep's blows. */
static double gap_in_solver(const kerf_batch *batch, const kerf_contact_entry *contact, uint32_t k) {
    const kerf_twist *a = contact->a == KERF_NONE ? &at_rest : &batch->progress[contact->a].total,
                     *b = contact->b == KERF_NONE ? &at_rest : &batch->progress[contact->b].total;
    return contact->manifold->gaps[k] + opening(contact->manifold, kerf_manifold_point(contact->manifold, k), a, b);
}

/* At the start of the substep, on the bodies' present courses. */
static double gap_now(const kerf_batch *batch, const kerf_contact_entry *contact, uint32_t k) {
    const kerf_twist *a = contact->a == KERF_NONE ? &at_rest : &batch->steps[contact->a],
                     *b = contact->b == KERF_NONE ? &at_rest : &batch->steps[contact->b];
    return gap_in_solver(batch, contact, k) +
           opening(contact->manifold, kerf_manifold_point(contact->manifold, k), a, b);
}

static void set_side(const kerf_batch *batch, uint32_t index, size_t side, kerf_impact *impact) {
    const kerf_twist *velocity = unconstrained(batch, index);
    bool dynamic = index < batch->member_count;
    impact->members[side] = dynamic ? index : KERF_NONE;
    impact->courses[side] =
        dynamic ? kerf_member_course(batch, index, velocity)
                : (kerf_course){.velocity = vec3_widen(velocity->linear), .spin = vec3_widen(velocity->angular)};
}

static bool was_struck(const kerf_batch *batch, uint32_t index) {
    return index < batch->member_count && batch->members[index].off_course;
}

static bool bounce_contact(kerf_batch *batch, const kerf_contact_entry *contact, bool late) {
    if (late && !was_struck(batch, contact->a) && !was_struck(batch, contact->b)) return false;
    bool at_end = false;
    const kerf_manifold *manifold = contact->manifold;
    double speeds[KERF_PATCH_POINTS], time = batch->substep, travel = 0;
    for (uint32_t k = 0; k < manifold->count; k++) {
        speeds[k] = opening(manifold, kerf_manifold_point(manifold, k), unconstrained(batch, contact->a),
                            unconstrained(batch, contact->b));
        if (speeds[k] >= -batch->bounce_threshold) continue;
        double gap = real_max(gap_now(batch, contact, k), 0);
        /* The solver would absorb these blows, so they fall at the end of the substep. */
        double seen = gap_in_solver(batch, contact, k);
        at_end |=
            late ? gap <= -speeds[k] * batch->substep : seen <= KERF_BOUNCE_GAP && seen < -speeds[k] * batch->substep;
        if (late || gap / -speeds[k] >= time) continue;
        time = gap / -speeds[k];
        travel = gap;
    }
    if (time >= batch->substep && !at_end) return false;

    const kerf_pair *pair = &batch->dynamics->pairs.items[contact->pair];
    const kerf_body *bodies = batch->dynamics->bodies.items;
    /* A blow within the substep moves the start of the new course back, by about this travel. Further than its give,
     * that could put a body behind a wall. So a near blow falls at once instead, and a far one is left to the sweeps.
     */
    bool timed = travel <= 0.5 * kerf_give_between(&bodies[pair->a], &bodies[pair->b]);
    if (!timed && travel > KERF_BOUNCE_GAP) return false;
    kerf_impact impact = {.ids = {bodies[pair->a].id, bodies[pair->b].id},
                          .time = timed ? time : 0,
                          .offset = vec3_widen(manifold->offset),
                          .patch.normal = vec3_normalize(vec3_widen(manifold->normal)),
                          .friction = manifold->friction,
                          .restitution = manifold->restitution};
    for (uint32_t k = 0; k < manifold->count; k++)
        if (real_min(gap_now(batch, contact, k), time < batch->substep ? HUGE_VAL : gap_in_solver(batch, contact, k)) +
                speeds[k] * time <
            STRUCK_GAP)
            impact.patch.points[impact.patch.count++].position = kerf_manifold_point(manifold, k);
    set_side(batch, contact->a, 0, &impact);
    set_side(batch, contact->b, 1, &impact);
    return kerf_impact_resolve(batch, &impact);
}

void kerf_bounce(kerf_batch *batch, bool late) {
    bool bounced = true;
    for (int round = 0; bounced && round < MAX_ROUNDS; round++) {
        bounced = false;
        for (size_t i = 0; i < batch->bouncy_count; i++) bounced |= bounce_contact(batch, &batch->bouncy[i], late);
    }
}
