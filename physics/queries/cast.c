/* The gap between two convex forms is a convex function of the travel, so Newton's method closes it from one side and
 * never overshoots (van den Bergen, "Ray Casting against General Convex Objects", 2004). */
#include "queries/cast.h"

#include "collision/seams.h"

enum { MAX_ADVANCES = 48, MAX_REFINEMENTS = 4 };

#define GRAZE_DEPTH 2e-4 /* metres: a path that never gets deeper only grazes; less for small things */
#define PARALLEL 1e-6    /* sine */
#define EXACT 1e-9       /* metres */

typedef struct search {
    const kerf_placed *target;
    const kerf_collider *mover;
    kerf_vec3 direction;
    double gap;
    kerf_beam beam; /* in the target's own frame */
    kerf_touch *touch;
    bool found;
} search;

static bool run(search *s, double margin, double length, kerf_beam_visit *visit) {
    const kerf_shape *shape = s->target->shape;
    s->beam = beam_of(bounds_grown(kerf_collider_bounds_in(s->mover, s->target), real_max(margin, 0)),
                      mat3_unapply(&s->target->rotation, s->direction), length);
    if (shape->convex_count != 1)
        kerf_bvh_trace(&shape->tree, &s->beam, visit, s);
    else if (beam_meets(&s->beam, shape->bounds))
        visit(s, 0);
    return s->found;
}

static void keep(search *s, const kerf_collider *element, const kerf_separation *separation, double travel) {
    *s->touch =
        (kerf_touch){travel, separation->distance, separation->on_a, separation->normal, kerf_collider_part(element)};
    s->beam.length = travel;
    s->found = true;
}

static void measure_element(void *context, uint32_t index) {
    search *s = context;
    kerf_collider element;
    kerf_collider_make(&element, s->target, index);
    kerf_separation separation = kerf_separate(&element, s->mover, VEC3_ZERO, real_max(s->touch->gap, 0));
    if (!element.convex && separation.distance < EXACT - s->mover->rounding) {
        /* The shortest way out of one triangle may lead into the next. */
        kerf_vec3 side = kerf_triangle_side(&element, s->mover);
        if (kerf_meets_seam(&element, side, &separation)) {
            separation.normal = side;
            separation.distance = kerf_gap_along(&element, s->mover, side);
        }
    }
    if (separation.distance < s->touch->gap) keep(s, &element, &separation, 0);
}

bool kerf_nearest(const kerf_placed *target, const kerf_collider *mover, kerf_touch *touch) {
    search s = {.target = target, .mover = mover, .touch = touch};
    return run(&s, touch->gap, 0, measure_element);
}

static kerf_separation separation_at(const search *s, const kerf_collider *element, double travel, kerf_vec3 hint) {
    kerf_collider moved = *s->mover;
    moved.center = vec3_add_scaled(moved.center, s->direction, travel);
    return kerf_separate(element, &moved, hint, HUGE_VAL);
}

/* Follows the path until it is clearly past the gap, and leaves a travel at which the gap is not yet passed. */
static bool runs_into(const search *s, const kerf_collider *element, double *travel, kerf_vec3 *normal) {
    double graze = real_min(GRAZE_DEPTH, 0.01 * s->mover->inner_radius), goal = s->gap - graze, at = 0;
    for (int round = 0; round < MAX_ADVANCES; round++) {
        kerf_separation separation = separation_at(s, element, at, VEC3_ZERO);
        double closing = -vec3_dot(separation.normal, s->direction);
        bool pierced = !round && !element->convex && separation.distance < -s->mover->rounding - graze;
        if (closing <= PARALLEL || pierced) return false;
        *travel = real_max(*travel, at + (separation.distance - s->gap) / closing);
        *normal = separation.normal;
        if (*travel > s->touch->travel) return false;
        if (separation.distance < goal + 0.25 * graze) break;
        at += (separation.distance - goal) / closing;
    }
    return true;
}

static void cast_element(void *context, uint32_t index) {
    search *s = context;
    kerf_collider element;
    kerf_collider_make(&element, s->target, index);
    double travel = 0;
    kerf_separation separation = {0};
    if (!runs_into(s, &element, &travel, &separation.normal)) return;
    for (int round = 0; round < MAX_REFINEMENTS; round++) {
        separation = separation_at(s, &element, travel, separation.normal);
        double room = separation.distance - s->gap, closing = -vec3_dot(separation.normal, s->direction);
        if (room < EXACT || closing <= PARALLEL) break;
        travel += room / closing;
    }
    if (s->found ? travel < s->touch->travel : travel <= s->touch->travel) keep(s, &element, &separation, travel);
}

bool kerf_cast(const kerf_placed *target, const kerf_collider *mover, kerf_vec3 direction, double gap,
               kerf_touch *touch) {
    search s = {.target = target, .mover = mover, .direction = direction, .gap = gap, .touch = touch};
    return run(&s, gap, touch->travel, cast_element);
}

bool kerf_shape_nearest(const kerf_placed *target, const kerf_placed *mover, kerf_touch *touch) {
    bool found = false;
    for (uint32_t i = 0; i < mover->shape->convex_count; i++) {
        kerf_collider convex;
        kerf_collider_make(&convex, mover, i);
        found |= kerf_nearest(target, &convex, touch);
    }
    return found;
}

bool kerf_shape_cast(const kerf_placed *target, const kerf_placed *mover, kerf_vec3 direction, kerf_touch *touch) {
    bool found = false;
    for (uint32_t i = 0; i < mover->shape->convex_count; i++) {
        kerf_collider convex;
        kerf_collider_make(&convex, mover, i);
        found |= kerf_cast(target, &convex, direction, 0, touch);
    }
    return found;
}
