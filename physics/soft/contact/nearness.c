#include "soft/contact/nearness.h"

#include "collision/closest.h"

enum { MAX_ADVANCES = 6 };

#define TOUCHING 1e-12 /* metres: a shorter distance has no direction */

kerf_vec3 kerf_nearest_weights(const kerf_vec3 corners[3], kerf_vec3 point) {
    kerf_vec3 u = vec3_sub(corners[1], corners[0]), v = vec3_sub(corners[2], corners[0]),
              w = vec3_sub(point, corners[0]);
    double uu = vec3_dot(u, u), uv = vec3_dot(u, v), vv = vec3_dot(v, v), uw = vec3_dot(u, w), vw = vec3_dot(v, w);
    double area = uu * vv - uv * uv, second = vv * uw - uv * vw, third = uu * vw - uv * uw;
    const double across[3] = {third, area - second - third, second}; /* from the edge that starts at each corner */
    bool sliver = area <= 1e-12 * uu * vv;
    if (!sliver && across[0] >= 0 && across[1] >= 0 && across[2] >= 0)
        return vec3_scale(vec3(across[1], second, third), 1 / area);
    kerf_vec3 weights = {1, 0, 0};
    double least = HUGE_VAL;
    for (size_t k = 0; k < 3; k++) {
        if (!sliver && across[k] >= 0) continue;
        kerf_vec3 from = corners[k], to = corners[(k + 1) % 3];
        double t = vec3_share_along(from, to, point),
               square = vec3_length_squared(vec3_sub(vec3_lerp(from, to, t), point));
        if (square >= least) continue;
        least = square;
        weights = k == 0 ? vec3(1 - t, t, 0) : k == 1 ? vec3(0, 1 - t, t) : vec3(t, 0, 1 - t);
    }
    return weights;
}

void kerf_nearest_shares(const kerf_vec3 one[2], const kerf_vec3 other[2], double shares[2]) {
    kerf_vec3 u = vec3_sub(one[1], one[0]), v = vec3_sub(other[1], other[0]), w = vec3_sub(other[0], one[0]);
    double uu = vec3_dot(u, u), uv = vec3_dot(u, v), vv = vec3_dot(v, v), skew = uu * vv - uv * uv;
    double first = skew > 1e-9 * uu * vv ? real_clamp((vv * vec3_dot(u, w) - uv * vec3_dot(v, w)) / skew, 0, 1) : 0.5;
    shares[1] = vec3_share_along(other[0], other[1], vec3_lerp(one[0], one[1], first));
    shares[0] = vec3_share_along(one[0], one[1], vec3_lerp(other[0], other[1], shares[1]));
}

static double length_and_way(kerf_vec3 offset, kerf_vec3 otherwise, kerf_vec3 *normal) {
    double length = vec3_length(offset);
    *normal = length > TOUCHING ? vec3_scale(offset, 1 / length) : otherwise;
    return length;
}

static double beside_cylinder(const kerf_collider *element, kerf_vec3 offset, kerf_vec3 *normal) {
    double along = vec3_dot(offset, element->axis);
    kerf_vec3 up = along < 0 ? vec3_negate(element->axis) : element->axis, out;
    double side = length_and_way(vec3_reject(offset, element->axis), VEC3_ZERO, &out) - element->convex->radius;
    double end = fabs(along) - element->convex->half_length;
    if (side > 0 && end > 0) return length_and_way(vec3_add_scaled(vec3_scale(out, side), up, end), up, normal);
    *normal = end > side ? up : vec3_is_zero(out) ? vec3_perpendicular(up) : out;
    return real_max(side, end);
}

/* The highest face tells, unless the point is outside several. */
static double beside_hull(const kerf_collider *element, kerf_vec3 point, kerf_vec3 *normal) {
    const kerf_hull *hull = element->convex->hull;
    kerf_vec3 local = mat3_unapply(&element->placed->rotation, vec3_sub(point, element->center));
    uint32_t highest = 0, outside = 0;
    double height = -HUGE_VAL;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        double above = vec3_dot(vec3_widen(hull->faces[i].normal), local) - hull->faces[i].offset;
        highest = above > height ? i : highest;
        height = real_max(above, height);
        outside += above > 0;
    }
    *normal = mat3_apply(&element->placed->rotation, vec3_widen(hull->faces[highest].normal));
    if (outside < 2) return height;
    kerf_collider dot = {.core = KERF_CORE_POINT, .center = point};
    kerf_closest closest;
    if (!kerf_closest_find(element, &dot, VEC3_ZERO, *normal, (kerf_witness){0}, HUGE_VAL, &closest)) return height;
    *normal = closest.normal;
    return closest.gap;
}

double kerf_distance_beside(const kerf_collider *element, kerf_vec3 point, kerf_vec3 *normal) {
    kerf_vec3 offset = vec3_sub(point, element->center);
    switch (element->core) {
    case KERF_CORE_POINT: break;
    case KERF_CORE_SEGMENT: {
        double half = element->convex->half_length;
        offset = vec3_add_scaled(offset, element->axis, -real_clamp(vec3_dot(offset, element->axis), -half, half));
        if (vec3_length_squared(offset) > TOUCHING * TOUCHING) break;
        *normal = vec3_perpendicular(element->axis);
        return -element->rounding;
    }
    case KERF_CORE_CYLINDER: return beside_cylinder(element, offset, normal);
    case KERF_CORE_HULL: return beside_hull(element, point, normal);
    case KERF_CORE_TRIANGLE: {
        kerf_vec3 nearest = kerf_blend(element->corners, kerf_nearest_weights(element->corners, point));
        offset = vec3_sub(point, nearest);
        return length_and_way(vec3_length(offset) > 1e-8 ? offset : VEC3_ZERO, element->axis, normal);
    }
    }
    return length_and_way(offset, vec3(0, 1, 0), normal) - element->rounding;
}

/* Between a plane that they close on and one that they leave lies one that they pass along. */
static void pass_between(kerf_nearness *closing, const kerf_nearness *leaving) {
    double t = closing->closing / (closing->closing - leaving->closing);
    kerf_vec3 normal = vec3_lerp(closing->normal, leaving->normal, t);
    double length = vec3_length(normal);
    if (length < 1e-3) return;
    *closing = (kerf_nearness){.normal = vec3_scale(normal, 1 / length),
                               .point = vec3_lerp(closing->point, leaving->point, t),
                               .weights = vec3_lerp(closing->weights, leaving->weights, t),
                               .other_weights = vec3_lerp(closing->other_weights, leaving->other_weights, t),
                               .distance = (closing->distance + t * (leaving->distance - closing->distance)) / length,
                               .travel = closing->travel};
}

/* Conservative advancement (Mirtich, 1996), to half of the skin. */
void kerf_approach(kerf_measure *measure, void *context, double skin, kerf_nearness *nearness) {
    double time = 0;
    for (int round = 0; round < MAX_ADVANCES && nearness->closing > 0; round++) {
        double next = real_min((nearness->distance - 0.5 * skin) / nearness->closing, 1);
        if ((next - time) * nearness->travel < 0.1 * skin) return;
        kerf_nearness later;
        measure(context, time = next, &later);
        if (later.closing < 0 && later.distance < skin) {
            pass_between(nearness, &later);
            return;
        }
        *nearness = later;
    }
}

static double soonest(const kerf_nearness *nearness) { return nearness->distance - real_max(nearness->closing, 0); }

void kerf_planes_offer(kerf_planes *kept, const kerf_nearness *nearness, struct kerf_plane_source source, double skin) {
    for (size_t i = 0; i < kept->count; i++)
        if (kept->sources[i].party == source.party && kerf_covers(&kept->planes[i], nearness, skin)) return;
    for (size_t i = kept->count; i--;) {
        if (kept->sources[i].party != source.party || !kerf_covers(nearness, &kept->planes[i], skin)) continue;
        kept->planes[i] = kept->planes[--kept->count];
        kept->sources[i] = kept->sources[kept->count];
    }
    size_t place = kept->count;
    if (place == KERF_PARTICLE_PLANES) {
        place = 0;
        for (size_t i = 1; i < kept->count; i++)
            if (soonest(&kept->planes[i]) > soonest(&kept->planes[place])) place = i;
        if (soonest(nearness) >= soonest(&kept->planes[place])) return;
    } else {
        kept->count++;
    }
    kept->planes[place] = *nearness;
    kept->sources[place] = source;
}
