#include "cutting/blade.h"

/* A corner is grown by no more than a right angle's is, so that a sharp tip doesn't become a long spike. */
#define LONGEST_MITRE 1.4142135623730951
/* Corners lie on one line if their area is less than this part of their span squared. */
#define LEAST_AREA 1e-12

static double turn_at(const kerf_vec3 *corners, size_t count, size_t at, kerf_vec3 normal) {
    kerf_vec3 before = corners[(at + count - 1) % count], after = corners[(at + 1) % count];
    return vec3_dot(vec3_cross(vec3_sub(corners[at], before), vec3_sub(after, corners[at])), normal);
}

/* Its length is twice the area. A triangle's fourth corner is its first. */
static kerf_vec3 area_of(const kerf_vec3 *corners, size_t count) {
    return vec3_cross(vec3_sub(corners[2], corners[0]), vec3_sub(corners[count == 4 ? 3 : 0], corners[1]));
}

static bool sides_cross(const kerf_vec3 corners[4]) {
    kerf_vec3 normal = area_of(corners, 4);
    int lefts = 0, rights = 0;
    for (size_t i = 0; i < 4; i++) {
        lefts += turn_at(corners, 4, i, normal) > 0;
        rights += turn_at(corners, 4, i, normal) < 0;
    }
    return rights >= lefts;
}

/* Of the three ways round four corners, the one that doesn't cross itself has the most area. */
static void put_in_order(kerf_vec3 corners[4]) {
    const kerf_vec3 *c = corners;
    const kerf_vec3 ways[3][4] = {{c[0], c[1], c[2], c[3]}, {c[0], c[1], c[3], c[2]}, {c[0], c[2], c[1], c[3]}};
    size_t best = 0;
    for (size_t i = 1; i < 3; i++)
        if (vec3_length_squared(area_of(ways[i], 4)) > vec3_length_squared(area_of(ways[best], 4))) best = i;
    for (size_t i = 0; i < 4; i++) corners[i] = ways[best][i];
}

/* Drops a corner that repeats its neighbour or lies in line with both, since its sides would have no direction. */
static void drop_idle_corner(kerf_blade *blade, double area) {
    size_t least = 0;
    double turns[4];
    for (size_t i = 0; i < 4; i++) {
        turns[i] = fabs(turn_at(blade->corners, 4, i, blade->plane.normal));
        least = turns[i] < turns[least] ? i : least;
    }
    if (turns[least] > 1e-9 * area) return;
    for (size_t i = least; i < 3; i++) blade->corners[i] = blade->corners[i + 1];
    blade->corners[3] = VEC3_ZERO;
    blade->corner_count = 3;
}

bool kerf_blade_make(const kerf_vec3 *corners, size_t count, kerf_blade *blade) {
    *blade = (kerf_blade){.corner_count = (uint32_t)count};
    kerf_vec3 middle = corners[0];
    double span = 0;
    for (size_t i = 0; i < count; i++) {
        blade->corners[i] = corners[i];
        middle = vec3_add_scaled(middle, vec3_sub(corners[i], corners[0]), 1.0 / (double)count);
        span = real_max(span, vec3_distance(corners[i], corners[0]));
    }
    if (count == 4 && sides_cross(blade->corners)) put_in_order(blade->corners);
    kerf_vec3 area = area_of(blade->corners, count);
    if (!(vec3_length(area) > LEAST_AREA * span * span)) return false;
    kerf_vec3 normal = vec3_normalize(area);
    blade->plane = (kerf_plane){normal, vec3_dot(normal, middle)};
    for (size_t i = 0; i < count; i++)
        blade->corners[i] = vec3_add(middle, vec3_reject(vec3_sub(blade->corners[i], middle), normal));
    if (count == 4) drop_idle_corner(blade, vec3_length(area));
    return true;
}

kerf_blade kerf_blade_within(const kerf_blade *blade, kerf_pose frame) {
    kerf_blade seen = *blade;
    seen.plane =
        (kerf_plane){quat_unrotate(frame.rotation, blade->plane.normal), -plane_distance(blade->plane, frame.position)};
    for (size_t i = 0; i < blade->corner_count; i++) seen.corners[i] = pose_unapply(frame, blade->corners[i]);
    return seen;
}

kerf_bounds kerf_blade_bounds(const kerf_blade *blade) {
    if (!blade->corner_count) return bounds_around(VEC3_ZERO, vec3_splat(1e30));
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < blade->corner_count; i++) bounds = bounds_with(bounds, blade->corners[i]);
    /* The end of a bevel lies further out than the middle of it. */
    return bounds_grown(bounds, 2 * real_max(blade->reach, 0) + blade->width / 2);
}

static kerf_plane side_between(const kerf_blade *blade, kerf_vec3 from, kerf_vec3 to) {
    kerf_vec3 outwards = vec3_normalize(vec3_cross(vec3_sub(to, from), blade->plane.normal));
    return (kerf_plane){outwards, vec3_dot(outwards, from) + blade->reach};
}

static kerf_leaf leaf_around(const kerf_blade *blade, const kerf_vec3 *corners, size_t count) {
    kerf_leaf leaf = {.side_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) leaf.sides[i] = side_between(blade, corners[i], corners[(i + 1) % count]);
    for (size_t i = 0; i < count && blade->reach > 0; i++) {
        kerf_vec3 before = leaf.sides[(i + count - 1) % count].normal, after = leaf.sides[i].normal;
        if (vec3_dot(before, after) > -1e-6) continue;
        kerf_vec3 tip = vec3_normalize(vec3_cross(vec3_sub(after, before), blade->plane.normal));
        leaf.sides[leaf.side_count++] = (kerf_plane){tip, vec3_dot(tip, corners[i]) + LONGEST_MITRE * blade->reach};
    }
    return leaf;
}

kerf_swath kerf_blade_swath(const kerf_blade *blade) {
    const kerf_vec3 *corners = blade->corners;
    for (size_t i = 0; blade->corner_count == 4 && i < 4; i++) {
        if (turn_at(corners, 4, i, blade->plane.normal) >= 0) continue;
        const kerf_vec3 others[3] = {corners[(i + 1) % 4], corners[(i + 2) % 4], corners[(i + 3) % 4]};
        kerf_leaf whole = leaf_around(blade, others, 3);
        kerf_swath swath = {{whole, whole}, 2};
        swath.leaves[0].sides[swath.leaves[0].side_count++] = side_between(blade, others[2], corners[i]);
        swath.leaves[1].sides[swath.leaves[1].side_count++] = side_between(blade, corners[i], others[0]);
        return swath;
    }
    return (kerf_swath){{leaf_around(blade, corners, blade->corner_count)}, 1};
}

static bool clip(const kerf_leaf *leaf, kerf_vec3 from, kerf_vec3 to, kerf_stretch *stretch) {
    *stretch = (kerf_stretch){0, 1};
    for (const kerf_plane *side = leaf->sides; side < leaf->sides + leaf->side_count; side++) {
        double start = plane_distance(*side, from), end = plane_distance(*side, to);
        if (start > 0 && end > 0) return false;
        if (start > 0) stretch->from = real_max(stretch->from, start / (start - end));
        if (end > 0) stretch->to = real_min(stretch->to, start / (start - end));
    }
    return stretch->from <= stretch->to;
}

size_t kerf_swath_stretches(const kerf_swath *swath, kerf_vec3 from, kerf_vec3 to, kerf_stretch stretches[2]) {
    kerf_stretch one, other;
    bool in_one = clip(&swath->leaves[0], from, to, &one);
    if (swath->leaf_count < 2 || !clip(&swath->leaves[1], from, to, &other)) {
        stretches[0] = one;
        return in_one;
    }
    if (!in_one) one = other;
    kerf_stretch first = other.from < one.from ? other : one, second = other.from < one.from ? one : other;
    stretches[0] = first;
    stretches[1] = second;
    if (second.from > first.to) return 2;
    stretches[0].to = real_max(first.to, second.to);
    return 1;
}

bool kerf_swath_covers_segment(const kerf_swath *swath, kerf_vec3 from, kerf_vec3 to) {
    kerf_stretch stretches[2];
    return kerf_swath_stretches(swath, from, to, stretches) && stretches[0].from == 0 && stretches[0].to == 1;
}

bool kerf_swath_covers(const kerf_swath *swath, kerf_vec3 point) {
    return kerf_swath_covers_segment(swath, point, point);
}

static double least_height(kerf_plane plane, kerf_bounds bounds) {
    return plane_distance(plane, bounds_center(bounds)) - vec3_dot(vec3_abs(plane.normal), bounds_half(bounds));
}

bool kerf_blade_may_meet(const kerf_blade *blade, kerf_bounds bounds) {
    kerf_plane turned = {vec3_negate(blade->plane.normal), -blade->plane.offset};
    if (real_max(least_height(blade->plane, bounds), least_height(turned, bounds)) > blade->width / 2) return false;
    kerf_swath swath = kerf_blade_swath(blade);
    for (const kerf_leaf *leaf = swath.leaves; leaf < swath.leaves + swath.leaf_count; leaf++) {
        size_t i = 0;
        while (i < leaf->side_count && least_height(leaf->sides[i], bounds) <= 0) i++;
        if (i == leaf->side_count) return bounds_overlap(kerf_blade_bounds(blade), bounds);
    }
    return false;
}
