#include "broadcast/interest.h"

#include "math/angles.h"

#define DRIFT 1.0        /* metres that a centre may move before all tiles are looked at again */
#define LEAST_MARGIN 4.0 /* metres */
#define MARGIN_SHARE 0.1 /* of the distance; beside a frustum that is about 6° */
#define MAX_RADIUS (4 * KERF_MAX_COORDINATE)

#define ROW(kind, ...) KERF_MEMBER_ROW(kind, kerf_interest, __VA_ARGS__)

static const kerf_field fields[] = {
    ROW(VECTOR, center, "Of the ball, or the camera's place", .high = KERF_MAX_COORDINATE),
    ROW(NUMBER, radius, "Metres; of a frustum, how far it sees", .presence = KERF_REQUIRED, .low = 0.001,
        .high = MAX_RADIUS),
    ROW(U64, follow, "The id of a body whose place is the centre, for as long as it lasts", .presence = KERF_OPTIONAL,
        .low = 1, .high = KERF_MAX_EXACT_INTEGER),
    ROW(NUMBER, fov, "Makes it a frustum: the angle from its bottom to its top", .presence = KERF_OPTIONAL,
        .low = 0.001, .high = 3.14),
    ROW(NUMBER, aspect, "The frustum's width over its height", .fallback = {2}, .low = 0.01, .high = 100),
    ROW(ROTATION, rotation, "Of the camera, which looks along its own -z, with +y up", .fallback = {0, 0, 0, 1}),
    ROW(NUMBER, around, "Metres within which a camera is told of what is behind it too", .high = MAX_RADIUS),
};

const kerf_schema kerf_interest_schema = {.name = "interest", .size = sizeof(kerf_interest), KERF_FIELDS(fields)};

kerf_region kerf_region_of(kerf_interest wanted, kerf_interest bound) {
    kerf_region region = {.wanted = wanted, .bound = bound};
    if (wanted.fov == 0) return region;
    double sine = kerf_sin(wanted.fov / 2), cosine = kerf_cos(wanted.fov / 2);
    for (int i = 0; i < 4; i++) {
        double side = i % 2 ? cosine : -cosine;
        kerf_vec3 normal = i < 2 ? vec3(0, side, sine) : vec3(side, 0, sine * wanted.aspect);
        region.sides[i] = quat_rotate(quat_normalize(wanted.rotation), vec3_normalize(normal));
    }
    return region;
}

bool kerf_region_is_everywhere(const kerf_region *region) {
    return region->wanted.radius == 0 && region->bound.radius == 0;
}

static bool is_like(const kerf_interest *a, const kerf_interest *b) {
    return a->radius == b->radius && a->fov == b->fov && a->around == b->around &&
           vec3_distance(a->center, b->center) <= DRIFT;
}

bool kerf_region_is_like(const kerf_region *a, const kerf_region *b) {
    for (int i = 0; i < 4; i++)
        if (!vec3_is_zero(vec3_sub(a->sides[i], b->sides[i]))) return false;
    return is_like(&a->wanted, &b->wanted) && is_like(&a->bound, &b->bound);
}

static double distance_to(kerf_vec3 point, kerf_bounds bounds) {
    return vec3_distance(point, vec3_min(vec3_max(point, bounds.low), bounds.high));
}

static double slack_at(double distance, bool held) {
    return DRIFT + (held ? real_max(LEAST_MARGIN, MARGIN_SHARE * distance) : 0);
}

bool kerf_region_reaches(const kerf_region *region, kerf_bounds bounds, bool held) {
    const kerf_interest *wanted = &region->wanted, *bound = &region->bound;
    if (bound->radius > 0 && distance_to(bound->center, bounds) > bound->radius + slack_at(bound->radius, held))
        return false;
    if (wanted->radius == 0) return true;
    double distance = distance_to(wanted->center, bounds);
    if (distance > wanted->radius + slack_at(wanted->radius, held)) return false;
    double slack = slack_at(distance, held);
    if (wanted->fov == 0 || distance <= wanted->around + slack) return true;
    kerf_vec3 offset = vec3_sub(bounds_center(bounds), wanted->center), half = bounds_half(bounds);
    for (int i = 0; i < 4; i++)
        if (vec3_dot(region->sides[i], offset) - vec3_dot(vec3_abs(region->sides[i]), half) > slack) return false;
    return true;
}

double kerf_region_distance(const kerf_region *region, kerf_bounds bounds) {
    return distance_to(region->wanted.radius > 0 ? region->wanted.center : region->bound.center, bounds);
}
