/* Rays, sweeps and overlaps against a world. */
#include "kerf/query.h"

#include "base/error.h"
#include "math/float_mode.h"
#include "queries/nearby.h"
#include "queries/ray.h"
#include "soft/keeping/queries.h"

/* Metres. Shapes that overlap by less only touch. */
#define TOUCHING 1e-6

static const kerf_query_filter every_solid = {.layers = UINT32_MAX};

kerf_ray_def kerf_ray_def_default(void) {
    return (kerf_ray_def){.max_distance = KERF_MAX_QUERY_DISTANCE, .filter = every_solid};
}

kerf_sweep_def kerf_sweep_def_default(void) {
    return (kerf_sweep_def){.rotation = QUAT_IDENTITY, .max_distance = KERF_MAX_QUERY_DISTANCE, .filter = every_solid};
}

kerf_overlap_def kerf_overlap_def_default(void) {
    return (kerf_overlap_def){.rotation = QUAT_IDENTITY, .filter = every_solid};
}

typedef struct query {
    const kerf_world *world;
    kerf_query_filter filter;
    kerf_vec3 origin, direction; /* an overlap has no direction */
    kerf_placed mover;           /* around the origin; a ray's has no shape */
    kerf_beam beam;
    kerf_query_hit *hits; /* once it is full, a heap with the furthest on top */
    size_t capacity, count;
} query;

static bool comes_before(const kerf_query_hit *a, const kerf_query_hit *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->depth != b->depth ? a->depth > b->depth : a->body < b->body;
}

/* Puts a hit in the heap's place `at`, or below it. */
static void sift_down(kerf_query_hit *heap, size_t count, size_t at, kerf_query_hit hit) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child], &heap[child + 1]);
        if (!comes_before(&hit, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void make_heap(query *q) {
    for (size_t at = q->count / 2; at--;) sift_down(q->hits, q->count, at, q->hits[at]);
}

static void keep_hit(query *q, kerf_query_hit hit) {
    if (q->count < q->capacity) {
        q->hits[q->count++] = hit;
        if (q->count < q->capacity) return;
        make_heap(q);
    } else if (comes_before(&hit, q->hits)) {
        sift_down(q->hits, q->count, 0, hit);
    }
    q->beam.length = q->hits[0].distance;
}

static void sort_hits(query *q) {
    make_heap(q);
    for (size_t left = q->count; left-- > 1;) {
        kerf_query_hit last = q->hits[left];
        q->hits[left] = q->hits[0];
        sift_down(q->hits, left, 0, last);
    }
}

static bool meet_with_ray(const query *q, const kerf_body *body, kerf_touch *touch) {
    if (!kerf_shape_ray(body->shape, pose_unapply(kerf_body_pose(body), q->origin),
                        quat_unrotate(body->rotation, q->direction), touch))
        return false;
    touch->point = vec3_scale(q->direction, touch->travel);
    touch->normal = quat_rotate(body->rotation, touch->normal);
    return true;
}

static bool meet_with_shape(const query *q, const kerf_body *body, kerf_touch *touch) {
    kerf_placed target = kerf_place_from(body, q->origin);
    touch->gap = -TOUCHING;
    if (kerf_shape_nearest(&target, &q->mover, touch)) return true;
    if (vec3_is_zero(q->direction) || !kerf_shape_cast(&target, &q->mover, q->direction, touch)) return false;
    touch->gap = 0;
    return true;
}

static void keep_touch(query *q, kerf_id body, const char *part, const kerf_touch *touch) {
    keep_hit(q, (kerf_query_hit){.body = body,
                                 .part = part,
                                 .point = vec3_add(q->origin, touch->point),
                                 .normal = vec3_add(touch->normal, VEC3_ZERO), /* the sum turns -0 into 0 */
                                 .distance = fabs(touch->travel),
                                 .depth = fabs(touch->gap)});
}

static void meet_body(void *context, uint32_t slot) {
    query *q = context;
    const kerf_body *body = &q->world->dynamics.bodies.items[slot];
    if (!(body->layers & q->filter.layers) || body->id == q->filter.ignore || (body->sensor && !q->filter.sensors))
        return;
    kerf_touch touch = {.travel = q->beam.length};
    if (!(q->mover.shape ? meet_with_shape : meet_with_ray)(q, body, &touch)) return;
    keep_touch(q, body->id, body->shape->parts[touch.part].name, &touch);
}

static void meet_soft_bodies(query *q, kerf_bounds start) {
    kerf_soft_list near = {0};
    kerf_softs_near(q->world, bounds_swept(start, vec3_scale(q->direction, q->beam.length)), &near);
    for (size_t i = 0; i < near.count; i++) {
        const kerf_soft_body *body = near.items[i];
        if (!(body->layers & q->filter.layers) || body->id == q->filter.ignore ||
            !beam_meets(&q->beam, kerf_soft_bounds(body)))
            continue;
        kerf_touch touch = {.travel = q->beam.length, .gap = -TOUCHING};
        if (q->mover.shape ? kerf_soft_meet_shape(body, &q->mover, q->origin, q->direction, &touch)
                           : kerf_soft_meet_ray(body, q->origin, q->direction, &touch))
            keep_touch(q, body->id, NULL, &touch);
    }
    kerf_array_free(near);
}

static kerf_status search(query *q, double length, size_t *count) {
    kerf_bounds start = {q->origin, q->origin};
    if (q->mover.shape) start = bounds_placed(q->mover.shape->bounds, &q->mover.rotation, q->origin);
    q->beam = beam_of(start, q->direction, real_min(length, KERF_MAX_QUERY_DISTANCE));
    if (q->capacity) kerf_bodies_along(q->world, &q->beam, meet_body, q);
    if (q->capacity) meet_soft_bodies(q, start);
    sort_hits(q);
    *count = q->count;
    return KERF_OK;
}

static kerf_status take_line(query *q, kerf_vec3 direction, double length, kerf_error *error) {
    q->direction = direction;
    KERF_TRY(kerf_check_direction(&q->direction, "direction", error));
    return length >= 0 ? KERF_OK : kerf_fail(error, KERF_INVALID, "max_distance", "must be 0 or more, not %g", length);
}

static kerf_status take_shape(query *q, const kerf_shape *shape, kerf_quat rotation, kerf_error *error) {
    if (!shape) return kerf_fail(error, KERF_INVALID, "shape", "is missing");
    if (!shape->convex_count) return kerf_fail(error, KERF_INVALID, "shape", "must be a solid, not level geometry");
    KERF_TRY(kerf_check_vector(q->origin, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(&rotation, "rotation", error));
    q->mover = kerf_place(shape, (kerf_pose){VEC3_ZERO, rotation});
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status raycast(query *q, const kerf_ray_def *def, size_t *count, kerf_error *error) {
    KERF_TRY(kerf_check_vector(q->origin, KERF_MAX_COORDINATE, "origin", error));
    KERF_TRY(take_line(q, def->direction, def->max_distance, error));
    return search(q, def->max_distance, count);
}

KERF_IN_FLOAT_MODE static kerf_status sweep_shape(query *q, const kerf_sweep_def *def, size_t *count,
                                                  kerf_error *error) {
    KERF_TRY(take_shape(q, def->shape, def->rotation, error));
    KERF_TRY(take_line(q, def->direction, def->max_distance, error));
    return search(q, def->max_distance, count);
}

KERF_IN_FLOAT_MODE static kerf_status overlap_shape(query *q, const kerf_overlap_def *def, size_t *count,
                                                    kerf_error *error) {
    KERF_TRY(take_shape(q, def->shape, def->rotation, error));
    return search(q, 0, count);
}

kerf_status kerf_world_raycast(const kerf_world *world, const kerf_ray_def *ray, kerf_query_hit *hits, size_t capacity,
                               size_t *count, kerf_error *error) {
    query q = {.world = world, .filter = ray->filter, .origin = ray->origin, .hits = hits, .capacity = capacity};
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, raycast(&q, ray, count, error));
}

kerf_status kerf_world_sweep(const kerf_world *world, const kerf_sweep_def *sweep, kerf_query_hit *hits,
                             size_t capacity, size_t *count, kerf_error *error) {
    query q = {.world = world, .filter = sweep->filter, .origin = sweep->position, .hits = hits, .capacity = capacity};
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, sweep_shape(&q, sweep, count, error));
}

kerf_status kerf_world_overlap(const kerf_world *world, const kerf_overlap_def *overlap, kerf_query_hit *hits,
                               size_t capacity, size_t *count, kerf_error *error) {
    query q = {
        .world = world, .filter = overlap->filter, .origin = overlap->position, .hits = hits, .capacity = capacity};
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, overlap_shape(&q, overlap, count, error));
}
