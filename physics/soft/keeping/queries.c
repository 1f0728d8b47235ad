#include "soft/keeping/queries.h"

#include "geometry/key_map.h"
#include "kerf/query.h"

typedef struct meeting {
    const kerf_soft_body *body;
    const kerf_placed *mover;
    kerf_vec3 shift; /* from the query's origin to the body's */
    kerf_vec3 direction;
    kerf_beam beam; /* from the query's origin */
    kerf_touch overlap, sweep;
    bool overlaps, swept;
} meeting;

static kerf_vec3 place_of(const kerf_soft_body *body, uint32_t particle, kerf_vec3 shift) {
    return vec3_add(shift, vec3_widen(body->particles.items[particle].position));
}

static kerf_triangle triangle_of(const kerf_soft_body *body, uint32_t index, kerf_vec3 shift) {
    const uint32_t *at = body->triangles.items[index].particles;
    return (kerf_triangle){place_of(body, at[0], shift), place_of(body, at[1], shift), place_of(body, at[2], shift)};
}

/* From inside, the first triangle in any direction is seen from behind. */
static bool encloses(const kerf_soft_body *body, kerf_vec3 point, kerf_vec3 direction) {
    kerf_soft_hit hit;
    return (body->form == KERF_FORM_SOLID || body->form == KERF_FORM_BALLOON) &&
           bounds_overlap(kerf_soft_bounds(body), (kerf_bounds){point, point}) &&
           kerf_soft_cast(body, point, direction, KERF_MAX_QUERY_DISTANCE, 0, &hit) && hit.distance > 0 &&
           vec3_dot(triangle_normal(triangle_of(body, hit.element, VEC3_ZERO)), direction) > 0;
}

bool kerf_soft_meet_ray(const kerf_soft_body *body, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    kerf_soft_hit hit = {.normal = vec3_negate(direction)};
    if (!encloses(body, origin, direction) && !kerf_soft_cast(body, origin, direction, touch->travel, 0, &hit))
        return false;
    *touch = (kerf_touch){.travel = hit.distance, .point = vec3_scale(direction, hit.distance), .normal = hit.normal};
    return true;
}

static void meet(meeting *m, const kerf_shape *shape) {
    kerf_placed target = kerf_place(shape, POSE_IDENTITY);
    m->overlaps |= kerf_shape_nearest(&target, m->mover, &m->overlap);
    if (!m->overlaps && !vec3_is_zero(m->direction))
        m->swept |= kerf_shape_cast(&target, m->mover, m->direction, &m->sweep);
}

static void meet_segment(meeting *m, const kerf_segment *segment) {
    kerf_vec3 from = place_of(m->body, segment->particles[0], m->shift),
              to = place_of(m->body, segment->particles[1], m->shift);
    double radius = m->body->material.thickness, half = vec3_distance(from, to) / 2;
    kerf_convex capsule = {.kind = half > 0 ? KERF_CONVEX_CAPSULE : KERF_CONVEX_SPHERE,
                           .center = vec3_lerp(from, to, 0.5),
                           .axis = vec3_normalize(vec3_sub(to, from)),
                           .half_length = half,
                           .radius = radius,
                           .inner_radius = radius,
                           .outer_radius = half + radius};
    kerf_shape shape = {.bounds = bounds_grown(bounds_with((kerf_bounds){from, from}, to), radius),
                        .convexes = &capsule,
                        .convex_count = 1};
    if (beam_meets(&m->beam, shape.bounds)) meet(m, &shape);
}

/* The triangles in the way are made level geometry, whose seams a shape slides over. */
static void meet_triangles(meeting *m, const kerf_indices *near) {
    kerf_arena arena = {0};
    kerf_mesh mesh = kerf_mesh_reserve(3 * near->count, near->count, &arena);
    kerf_key_map numbers = key_map_make(3 * near->count, &arena);
    for (size_t i = 0; i < near->count; i++) {
        kerf_triangle triangle = triangle_of(m->body, near->items[i], m->shift);
        if (!beam_meets(&m->beam, triangle_bounds(triangle)) || !(vec3_length(triangle_normal(triangle)) > 0)) continue;
        uint32_t corners[3];
        for (size_t k = 0; k < 3; k++) {
            uint32_t particle = m->body->triangles.items[near->items[i]].particles[k],
                     *number = key_map_at(&numbers, particle);
            if (*number == KERF_NONE)
                mesh.vertices[ *number = mesh.vertex_count++] = place_of(m->body, particle, m->shift);
            corners[k] = *number;
        }
        mesh_add_triangle(&mesh, corners[0], corners[1], corners[2], mesh.triangle_count);
    }
    if (mesh.triangle_count) {
        kerf_shape *level = kerf_shape_level(&mesh, NULL, &arena);
        meet(m, level);
        kerf_shape_release(level);
    }
    kerf_arena_free(&arena);
}

/* A shape whose middle is inside leaves by the nearest surface. */
static void meet_from_inside(meeting *m, kerf_vec3 origin) {
    const kerf_convex *convex = m->mover->shape->convexes;
    kerf_vec3 middle = vec3_add(origin, kerf_placed_point(m->mover, convex->center));
    kerf_soft_hit hit;
    if (!encloses(m->body, middle, vec3(0, 1, 0)) || !kerf_soft_nearest(m->body, middle, HUGE_VAL, &hit)) return;
    kerf_collider collider;
    kerf_collider_make(&collider, m->mover, 0);
    double behind =
        vec3_dot(vec3_sub(kerf_support(&collider, hit.normal), collider.center), hit.normal) + collider.rounding;
    m->overlap = (kerf_touch){
        .gap = -hit.distance - behind, .point = vec3_sub(hit.point, origin), .normal = vec3_negate(hit.normal)};
    m->overlaps = true;
}

bool kerf_soft_meet_shape(const kerf_soft_body *body, const kerf_placed *mover, kerf_vec3 origin, kerf_vec3 direction,
                          kerf_touch *touch) {
    kerf_bounds start = bounds_placed(mover->shape->bounds, &mover->rotation, VEC3_ZERO);
    meeting m = {body,
                 mover,
                 vec3_sub(body->origin, origin),
                 direction,
                 beam_of(start, direction, touch->travel),
                 *touch,
                 *touch,
                 false,
                 false};
    kerf_indices near = {0};
    meet_from_inside(&m, origin);
    kerf_bounds path = bounds_swept(start, vec3_scale(direction, touch->travel));
    if (!m.overlaps)
        kerf_soft_elements_near(body, (kerf_bounds){vec3_add(path.low, origin), vec3_add(path.high, origin)}, &near);
    if (body->triangles.count && near.count) meet_triangles(&m, &near);
    for (size_t i = 0; i < near.count && !body->triangles.count; i++)
        meet_segment(&m, &body->segments.items[near.items[i]]);
    kerf_array_free(near);
    m.sweep.gap = 0;
    *touch = m.overlaps ? m.overlap : m.sweep;
    return m.overlaps || m.swept;
}
