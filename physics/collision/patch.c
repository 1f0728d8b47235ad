#include "collision/patch.h"

#include "base/memory.h"

#include <string.h>

#define SAME_NORMAL 0.999999 /* cosine: a normal this near to a face's is the face's */
#define FACING 0.9           /* cosine: two faces further than this from the normal meet in one point */
#define GRAZING 0.2          /* cosine: a face further than this from the normal can't bear a segment */
#define PARALLEL 0.99        /* cosine between two segments that meet along a line */
#define SLACK 1e-5           /* metres that a point may lie beside a face */
#define LIFTED 0.002         /* metres above the deepest point within which another is level with it */

typedef struct candidates {
    size_t count;
    kerf_patch_point points[2 * KERF_MAX_HULL_VERTICES + 3];
} candidates;

static double least_gap(const kerf_patch_point *points, size_t count) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++) least = real_min(least, points[i].gap);
    return least;
}

double kerf_patch_gap(const kerf_patch *patch) { return least_gap(patch->points, patch->count); }

/* Keeps the part of a polygon, segment or point that is behind a plane (Sutherland and Hodgman, 1974). */
static void clip_to_plane(kerf_feature *feature, kerf_plane plane) {
    double heights[KERF_COUNT_OF(feature->corners)];
    uint32_t count = feature->count, outside = 0;
    for (uint32_t i = 0; i < count; i++) {
        heights[i] = plane_distance(plane, feature->corners[i]);
        outside += heights[i] > 0;
    }
    if (!outside) return;

    kerf_vec3 corners[KERF_COUNT_OF(feature->corners)];
    memcpy(corners, feature->corners, count * sizeof *corners);
    feature->count = 0;
    for (uint32_t i = 0, before = count - 1; i < count && feature->count + 2 <= KERF_COUNT_OF(corners); before = i++) {
        bool has_edge = count > 2 || i == 1;
        if (has_edge && (heights[before] > 0) != (heights[i] > 0)) {
            double t = heights[before] / (heights[before] - heights[i]);
            feature->corners[feature->count++] = vec3_lerp(corners[before], corners[i], t);
        }
        if (heights[i] <= 0) feature->corners[feature->count++] = corners[i];
    }
}

/* Clips `incident` to the prism over a face along `outwards`, and keeps what is within the margin. */
static void clip_to_face(const kerf_feature *face, kerf_vec3 outwards, kerf_feature *incident, double rounding,
                         double margin, candidates *found) {
    for (uint32_t i = 0, before = face->count - 1; i < face->count && incident->count; before = i++) {
        kerf_vec3 side = vec3_cross(vec3_sub(face->corners[i], face->corners[before]), outwards);
        double slack = SLACK * vec3_largest(vec3_abs(side));
        clip_to_plane(incident, (kerf_plane){side, vec3_dot(side, face->corners[i]) + slack});
    }
    double slant = 1 / vec3_dot(outwards, face->normal);
    for (uint32_t i = 0; i < incident->count; i++) {
        kerf_vec3 corner = incident->corners[i];
        double gap = vec3_dot(vec3_sub(corner, face->corners[0]), face->normal) * slant - rounding;
        if (gap <= margin)
            found->points[found->count++] = (kerf_patch_point){vec3_add_scaled(corner, outwards, -rounding), gap};
    }
}

/* Two segments side by side touch at the ends of the stretch that they share. */
static void clip_to_segment(const kerf_feature *segment, kerf_vec3 normal, kerf_feature *incident,
                            const kerf_collider *a, const kerf_collider *b, double margin, candidates *found) {
    if (fabs(vec3_dot(a->axis, b->axis)) < PARALLEL || fabs(vec3_dot(a->axis, normal)) > GRAZING) return;
    clip_to_plane(incident, (kerf_plane){a->axis, vec3_dot(a->axis, segment->corners[1])});
    clip_to_plane(incident, (kerf_plane){vec3_negate(a->axis), -vec3_dot(a->axis, segment->corners[0])});
    for (uint32_t i = 0; i < incident->count; i++) {
        kerf_vec3 offset = vec3_reject(vec3_sub(incident->corners[i], segment->corners[0]), a->axis);
        double gap = vec3_dot(offset, normal) - a->rounding - b->rounding;
        /* Off the line that they meet in, both curve away. */
        gap += vec3_length_squared(vec3_reject(offset, normal)) / (2 * (a->convex->radius + b->convex->radius));
        kerf_vec3 position = vec3_add_scaled(incident->corners[i], normal, -b->rounding);
        if (gap <= margin) found->points[found->count++] = (kerf_patch_point){position, gap};
    }
}

/* Returns the normal, which a face may have put right. */
static kerf_vec3 clip_features(const kerf_collider *a, const kerf_collider *b, kerf_vec3 normal, double margin,
                               candidates *found) {
    kerf_feature of_a, of_b;
    kerf_feature_find(a, normal, &of_a);
    double facing_a = vec3_dot(of_a.normal, normal);
    if (facing_a > SAME_NORMAL) normal = vec3_normalize(of_a.normal);
    kerf_feature_find(b, vec3_negate(normal), &of_b);
    double facing_b = -vec3_dot(of_b.normal, normal);
    double needed = of_a.count > 2 && of_b.count > 2 ? FACING : GRAZING;

    if (of_a.count == 2 && of_b.count == 2) {
        clip_to_segment(&of_a, normal, &of_b, a, b, margin, found);
    } else if (facing_a > needed && facing_a + 1e-4 >= facing_b) {
        clip_to_face(&of_a, normal, &of_b, b->rounding, margin, found);
    } else if (facing_b > needed) {
        if (facing_b > SAME_NORMAL) {
            normal = vec3_negate(vec3_normalize(of_b.normal));
            if (a->core == KERF_CORE_CYLINDER) kerf_feature_find(a, normal, &of_a);
        }
        clip_to_face(&of_b, vec3_negate(normal), &of_a, a->rounding, margin, found);
        for (kerf_patch_point *point = found->points; point < found->points + found->count; point++)
            point->position = vec3_add_scaled(point->position, normal, point->gap);
    }
    return normal;
}

static void start_patch(const kerf_collider *a, const kerf_collider *b, kerf_vec3 normal, kerf_patch *patch) {
    patch->normal = normal;
    patch->lead = VEC3_ZERO;
    patch->roundness = b->convex->radius > 0 || !a->convex ? b->convex->radius : a->convex->radius;
    patch->part_a = kerf_collider_part(a);
    patch->part_b = kerf_collider_part(b);
}

void kerf_patch_around(const kerf_collider *a, const kerf_collider *b, const kerf_separation *separation, double margin,
                       kerf_patch *patch) {
    candidates found;
    found.count = 0;
    bool has_features = a->core != KERF_CORE_POINT && b->core != KERF_CORE_POINT;
    start_patch(a, b, has_features ? clip_features(a, b, separation->normal, margin, &found) : separation->normal,
                patch);
    if (least_gap(found.points, found.count) > separation->distance + 0.1 * LIFTED)
        found.points[found.count++] = (kerf_patch_point){separation->on_b, separation->distance};
    kerf_patch_choose(patch, found.points, found.count);
}

void kerf_patch_over_face(const kerf_collider *a, const kerf_collider *b, kerf_vec3 normal, double margin,
                          kerf_patch *patch) {
    kerf_feature face, incident;
    kerf_feature_find(a, normal, &face);
    kerf_feature_find(b, vec3_negate(normal), &incident);
    candidates found;
    found.count = 0;
    clip_to_face(&face, normal, &incident, b->rounding, margin, &found);
    start_patch(a, b, vec3_normalize(normal), patch);
    kerf_patch_choose(patch, found.points, found.count);
}

/* How much a point would widen the patch: its distance from the one point, or the area that it adds. */
static double widening(const kerf_patch *patch, kerf_vec3 position) {
    const kerf_patch_point *points = patch->points;
    if (patch->count == 1) return vec3_length_squared(vec3_sub(position, points[0].position));
    double most = 0;
    for (uint32_t i = 0, before = patch->count - 1; i < patch->count; before = i++) {
        kerf_vec3 edge = vec3_sub(points[i].position, points[before].position);
        most = real_max(most, vec3_dot(vec3_cross(vec3_sub(position, points[i].position), edge), patch->normal));
    }
    return most;
}

static void wind_counter_clockwise(kerf_patch *patch) {
    kerf_patch_point *points = patch->points, second = points[1];
    kerf_vec3 u = vec3_sub(points[1].position, points[0].position),
              v = vec3_sub(points[2].position, points[0].position);
    if (vec3_dot(vec3_cross(u, v), patch->normal) >= 0) return;
    points[1] = points[2];
    points[2] = second;
}

void kerf_patch_choose(kerf_patch *patch, const kerf_patch_point *points, size_t count) {
    patch->count = count ? 1 : 0;
    if (!count) return;
    patch->points[0] = points[0];
    if (count == 1) return;

    /* Points that are nearly level count alike, and the choice among them goes by their places alone. Otherwise it
     * would flicker as a stack sways, and each change would jolt the stack. */
    double level = least_gap(points, count) + LIFTED, furthest = -HUGE_VAL, worthwhile = 4 * SLACK * 4 * SLACK;
    kerf_vec3 u = vec3_perpendicular(patch->normal), outwards = vec3_add_scaled(u, vec3_cross(patch->normal, u), 0.37);
    for (size_t i = 0; i < count; i++) {
        double reach = vec3_dot(outwards, points[i].position);
        if (points[i].gap > level || reach <= furthest) continue;
        furthest = reach;
        patch->points[0] = points[i];
    }

    while (patch->count < KERF_PATCH_POINTS && patch->count < count) {
        const kerf_patch_point *best = NULL;
        double best_gain = 0, best_discount = 1;
        for (const kerf_patch_point *point = points; point < points + count; point++) {
            double gain = widening(patch, point->position), lift = 1 + real_max(point->gap - level, 0) * (1 / LIFTED);
            if (gain <= worthwhile || gain * best_discount <= best_gain * lift * lift) continue;
            best_gain = gain;
            best_discount = lift * lift;
            best = point;
        }
        if (!best) return;
        if (patch->count == 1) worthwhile += 1e-4 * best_gain;
        patch->points[patch->count++] = *best;
        if (patch->count == 3) wind_counter_clockwise(patch);
    }
}
