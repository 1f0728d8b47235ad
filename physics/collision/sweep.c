/* Conservative advancement along separating axes (after Mirtich, 1996, and Catto, "Continuous Collision", 2013), in
 * the frame of a. Over a stretch in which b's points move on nearly straight lines, the gap along a fixed axis is
 * concave in time, so it stays open wherever it is open at both ends. */
#include "collision/sweep.h"

#include "collision/seams.h"
#include "collision/triangle.h"

enum { MAX_AXES = 32, MAX_STRETCHES = 32, MAX_ROOT_STEPS = 12 };

#define HIT_DEPTH 0.005 /* metres; less for small things */

#define SAME_WAY 0.8 /* cosine */

typedef struct sweep {
    const kerf_course *course_a, *course_b;
    double from, to;
    kerf_vec3 hint;
    double bend; /* bounds the acceleration of b's outline, as a sees it */
    kerf_placed placed_a, placed_b, earlier_b;
    double times[2]; /* of the last two */
    kerf_collider a, b;
    bool b_is_heart; /* a small ball at b's centre stands in for b */
} sweep;

static kerf_vec3 center_in_a(const sweep *s, kerf_quat rotation_a, double time) {
    kerf_vec3 offset = vec3_sub(s->course_b->center, s->course_a->center);
    offset = vec3_add_scaled(offset, vec3_sub(s->course_b->velocity, s->course_a->velocity), time);
    return vec3_add(s->course_a->pivot, quat_unrotate(rotation_a, offset));
}

/* Each element's search starts at one time and most end at another, so the last two placings are kept. */
static void place_b(sweep *s, double time) {
    if (time == s->times[0]) return;
    const kerf_placed last = s->placed_b;
    bool known = time == s->times[1];
    s->placed_b = s->earlier_b;
    s->earlier_b = last;
    s->times[1] = s->times[0];
    s->times[0] = time;
    if (known) return;
    kerf_quat rotation_a = kerf_course_rotation(s->course_a, time);
    kerf_quat rotation = quat_multiply(quat_conjugate(rotation_a), kerf_course_rotation(s->course_b, time));
    s->placed_b.rotation = mat3_from_quat(rotation);
    s->placed_b.origin =
        vec3_sub(center_in_a(s, rotation_a, time), mat3_apply(&s->placed_b.rotation, s->course_b->pivot));
}

static void move_b(sweep *s, double time) {
    place_b(s, time);
    kerf_collider_make(&s->b, &s->placed_b, s->b.element);
    if (!s->b_is_heart) return;
    s->b.core = KERF_CORE_POINT;
    s->b.rounding = 0.4 * s->b.inner_radius;
}

static double gap_at(sweep *s, kerf_vec3 axis, double time) {
    move_b(s, time);
    return kerf_gap_along(&s->a, &s->b, axis);
}

/* A moment, and the gap along the current axis then. */
typedef struct moment {
    double time, gap;
} moment;

/* Moves on until the gap along the axis is within `close` of the target. False if it stays open to the end. */
static bool advance(sweep *s, kerf_vec3 axis, double target, double close, double stretch, moment *open) {
    moment shut;
    for (;;) {
        shut.time = real_min(open->time + stretch, s->to);
        shut.gap = gap_at(s, axis, shut.time);
        if (shut.gap <= target) break;
        if (shut.time == s->to) return false;
        *open = shut;
    }
    for (int step = 0; step < MAX_ROOT_STEPS && open->gap > target + close; step++) {
        double share = step % 2 ? 0.5 : (open->gap - target - 0.5 * close) / (open->gap - shut.gap);
        moment next = {.time = open->time + share * (shut.time - open->time)};
        next.gap = gap_at(s, axis, next.time);
        *(next.gap > target ? open : &shut) = next;
    }
    return true;
}

/* A hit names one element of each shape. This adds the points of the others that face the same way. */
static void widen_patch(sweep *s, kerf_collision_scratch *scratch, kerf_hit *hit) {
    double reach = real_min(s->course_b->spin_radius,
                            vec3_distance(s->course_a->velocity, s->course_b->velocity) * KERF_HIT_FORESIGHT);
    place_b(s, hit->time);
    kerf_contact contact;
    kerf_contact_find(
        &(kerf_contact_query){.a = s->placed_a, .b = s->placed_b, .leeway = {.margin = reach, .reach = reach}}, scratch,
        &contact);
    kerf_patch_point points[(KERF_MAX_PATCHES + 1) * KERF_PATCH_POINTS];
    size_t count = 0;
    double deepest = kerf_patch_gap(&hit->patch);
    for (uint32_t i = 0; i <= contact.count; i++) {
        const kerf_patch *patch = i ? &contact.patches[i - 1] : &hit->patch;
        for (uint32_t k = 0; k < patch->count && vec3_dot(patch->normal, hit->patch.normal) > SAME_WAY; k++)
            points[count++] = (kerf_patch_point){patch->points[k].position, real_max(patch->points[k].gap, deepest)};
    }
    kerf_patch_choose(&hit->patch, points, count);
}

/* From a's frame to the form that kerf_hit has. */
static bool report(const sweep *s, kerf_hit *hit) {
    kerf_quat rotation_a = kerf_course_rotation(s->course_a, hit->time);
    kerf_vec3 center = center_in_a(s, rotation_a, hit->time);
    kerf_patch *patch = &hit->patch;
    patch->normal = quat_rotate(rotation_a, patch->normal);
    for (uint32_t k = 0; k < patch->count; k++)
        patch->points[k].position = quat_rotate(rotation_a, vec3_sub(patch->points[k].position, center));
    return true;
}

/* The separation at the start. Each hit lets b sink a little further, so once it is in deep its heart takes over:
 * that may meet a, but never passes it. */
static kerf_separation start(sweep *s) {
    s->b_is_heart = false;
    move_b(s, s->from);
    kerf_vec3 hint = s->a.convex ? s->hint : kerf_triangle_side(&s->a, &s->b);
    kerf_separation separation;
    kerf_witness witness = {0};
    if (s->a.convex || !kerf_triangle_separates(&s->a, &s->b, hint, &(kerf_leeway){0}, &separation, &witness))
        separation = kerf_separate_again(&s->a, &s->b, hint, 0, &witness);
    if (separation.distance > -0.5 * s->b.inner_radius) return separation;
    s->b_is_heart = true;
    move_b(s, s->from);
    return kerf_separate(&s->a, &s->b, VEC3_ZERO, 0);
}

/* Sweeps one element of each. A hit also shortens the search. */
static bool sweep_elements(sweep *s, kerf_hit *hit) {
    kerf_separation separation = start(s);
    double depth = real_min(HIT_DEPTH, 0.2 * real_min(s->a.inner_radius + s->b.inner_radius,
                                                      s->course_b->shape->convexes[s->b.element].outer_radius));
    if (s->b_is_heart) {
        double room = separation.distance + s->b.rounding;
        if (room <= 1e-9) return false; /* It began inside, and must be free to leave. */
        depth = real_min(depth, 0.1 * real_min(room, s->b.rounding));
    }
    double target = real_min(separation.distance, 0) - depth;
    double stretch = s->bend > 0 ? real_max(sqrt(8 * depth / s->bend), (s->to - s->from) / MAX_STRETCHES) : HUGE_VAL;
    moment now = {s->from, separation.distance};
    bool crossed_seam = false;
    for (int round = 0; round < MAX_AXES; round++) {
        if (!advance(s, separation.normal, target, 0.25 * depth, stretch, &now)) return false;
        move_b(s, now.time);
        separation = kerf_separate(&s->a, &s->b, separation.normal, HUGE_VAL);
        if (separation.distance < target + 0.5 * depth) {
            /* It may have come in by a rim and still lie on the face, as it does from one tile to the next. */
            kerf_separation fresh = kerf_separate(&s->a, &s->b, VEC3_ZERO, HUGE_VAL);
            if (fresh.distance > separation.distance) separation = fresh;
        }
        now.gap = separation.distance;
        if (now.gap >= target + 0.5 * depth) continue;
        if (s->a.convex || crossed_seam) break;

        kerf_vec3 side = kerf_triangle_side(&s->a, &s->b);
        double height = kerf_gap_along(&s->a, &s->b, side);
        if (height < -0.5 * s->b.inner_radius || s->b_is_heart || !kerf_meets_seam(&s->a, side, &separation)) break;
        crossed_seam = true;
        separation.normal = side;
        now.gap = height;
        target = real_min(target, height - depth);
    }
    kerf_patch_around(&s->a, &s->b, &separation, HUGE_VAL, &hit->patch);
    hit->time = s->to = now.time;
    return true;
}

bool kerf_sweep(const kerf_course *a, const kerf_course *b, kerf_vec3 hint, double from, double to,
                kerf_collision_scratch *scratch, kerf_hit *hit) {
    if (from >= to) return false;
    sweep s = {.course_a = a,
               .course_b = b,
               .from = from,
               .to = to,
               .placed_b.shape = b->shape,
               .earlier_b.shape = b->shape,
               .times = {-HUGE_VAL, -HUGE_VAL}};
    s.placed_a = kerf_place(a->shape, POSE_IDENTITY);
    kerf_vec3 first = center_in_a(&s, kerf_course_rotation(a, from), from);
    kerf_vec3 path = vec3_sub(center_in_a(&s, kerf_course_rotation(a, to), to), first);

    double time = to - from, spin_a = vec3_length(a->spin), spin = spin_a + vec3_length(b->spin);
    double speed = vec3_distance(a->velocity, b->velocity);
    double swerve = spin_a * (spin_a * (vec3_distance(first, a->pivot) + speed * time) + 2 * speed);
    double stray = real_min(spin * time, 2) * b->spin_radius + swerve * time * time / 8;
    s.bend = swerve + spin * spin * b->spin_radius;

    if (a->shape->convex_count == 1 && b->shape->convex_count == 1) {
        s.hint = quat_unrotate(a->rotation, hint);
        kerf_collider_make(&s.a, &s.placed_a, 0);
        return sweep_elements(&s, hit) && report(&s, hit);
    }
    place_b(&s, from);
    const kerf_placed at_start = s.placed_b;
    kerf_convexes_near(&s.placed_a, &at_start, vec3_length(path) + stray, scratch);
    bool found = false;
    for (size_t j = 0; j < scratch->of_b.count; j++) {
        kerf_collider_make(&s.b, &at_start, scratch->of_b.items[j]);
        kerf_bounds swept = bounds_grown(bounds_swept(kerf_collider_bounds_in(&s.b, &s.placed_a), path), stray);
        scratch->of_a.count = 0;
        kerf_elements_near(a->shape, swept, &scratch->of_a);
        for (size_t i = 0; i < scratch->of_a.count && s.from < s.to; i++) {
            kerf_collider_make(&s.a, &s.placed_a, scratch->of_a.items[i]);
            found |= sweep_elements(&s, hit);
        }
    }
    if (found && b->spin_radius > 0) widen_patch(&s, scratch, hit);
    return found && report(&s, hit);
}
