/* Each primitive and triangle is convex, with a nearest point in closed form. So its distance is a convex function of
 * the travel, which Newton's method closes from one side. */
#include "queries/ball.h"

#include "collision/triangle.h"

#include "queries/surface.h"

enum { MAX_ADVANCES = 40 };

#define EXACT 1e-9      /* metres */
#define OVERLAPPED 1e-5 /* metres: a ball that starts no deeper is only touching */
#define PARALLEL 1e-9   /* sine */

/* A search of one part, in that part's frame. */
typedef struct search {
    const kerf_part *part;
    uint32_t part_index;
    kerf_vec3 origin, direction;
    double radius;
    kerf_beam beam;
    void (*meet)(struct search *s);
    kerf_touch_visit *visit;
    void *context;

    /* What is being met: a primitive, or else a triangle. */
    const kerf_solid *primitive;
    kerf_mesh mesh;
    kerf_triangle triangle;
    bool two_sided;
} search;

static double sign_of(double value) { return value < 0 ? -1 : 1; }

static kerf_touch beside_box(kerf_vec3 half, kerf_vec3 point) {
    kerf_vec3 out = vec3_sub(vec3_abs(point), half), signs = vec3(sign_of(point.x), sign_of(point.y), sign_of(point.z));
    double most = vec3_largest(out);
    if (most > 0) {
        out = vec3_mul(vec3_max(out, VEC3_ZERO), signs);
        return (kerf_touch){.gap = vec3_length(out), .normal = vec3_normalize(out)};
    }
    kerf_vec3 axis = out.y == most ? vec3(0, 1, 0) : out.x == most ? vec3(1, 0, 0) : vec3(0, 0, 1);
    return (kerf_touch){.gap = most, .normal = vec3_mul(axis, signs)};
}

/* Seen from the side, a cylinder is a rectangle. */
static kerf_touch beside_cylinder(kerf_vec3 half, kerf_vec3 point) {
    kerf_vec3 flat = vec3(point.x, 0, point.z), outwards = vec3_is_zero(flat) ? vec3(1, 0, 0) : vec3_normalize(flat);
    kerf_touch touch = beside_box(vec3(half.x, half.y, HUGE_VAL), vec3(vec3_length(flat), point.y, 0));
    touch.normal = vec3_add_scaled(vec3(0, touch.normal.y, 0), outwards, touch.normal.x);
    return touch;
}

static kerf_touch beside_capsule(double straight, double radius, kerf_vec3 point) {
    kerf_vec3 out = vec3(point.x, point.y - real_clamp(point.y, -straight, straight), point.z);
    return (kerf_touch){.gap = vec3_length(out) - radius,
                        .normal = vec3_is_zero(out) ? vec3(1, 0, 0) : vec3_normalize(out)};
}

static kerf_touch beside_triangle(kerf_triangle triangle, kerf_vec3 point) {
    kerf_vec3 corners[3] = {triangle.a, triangle.b, triangle.c}, normal = vec3_normalize(triangle_normal(triangle));
    kerf_vec3 out = vec3_sub(point, kerf_triangle_nearest(corners, normal, point));
    double gap = vec3_length(out);
    return (kerf_touch){.gap = gap, .normal = gap > EXACT ? vec3_normalize(out) : normal};
}

/* The gap and the normal. */
static kerf_touch beside(const search *s, kerf_vec3 point) {
    if (!s->primitive) return beside_triangle(s->triangle, point);
    kerf_vec3 half = s->primitive->half;
    if (s->primitive->kind == KERF_SOLID_BOX) return beside_box(half, point);
    if (s->primitive->kind == KERF_SOLID_CYLINDER) return beside_cylinder(half, point);
    return beside_capsule(half.y - half.x, half.x, point);
}

static void report(search *s, kerf_touch touch, double travel) {
    if (!s->primitive && !s->two_sided && vec3_dot(touch.normal, triangle_normal(s->triangle)) <= 0) return;
    kerf_vec3 center = vec3_add_scaled(s->origin, s->direction, travel);
    touch.travel = s->beam.length = travel;
    touch.point = pose_apply(s->part->pose, vec3_add_scaled(center, touch.normal, -touch.gap));
    touch.normal = quat_rotate(s->part->pose.rotation, touch.normal);
    touch.part = s->part_index;
    s->visit(s->context, &touch);
}

static void roll_up(search *s) {
    double travel = 0;
    for (int round = 0; round < MAX_ADVANCES && travel <= s->beam.length; round++) {
        kerf_touch touch = beside(s, vec3_add_scaled(s->origin, s->direction, travel));
        double room = touch.gap - s->radius, closing = -vec3_dot(touch.normal, s->direction);
        if (closing <= PARALLEL || (!round && room < -OVERLAPPED)) return;
        if (room < EXACT * (1 + 1e-3 * travel)) {
            report(s, touch, travel);
            return;
        }
        travel += room / closing;
    }
}

static void look_around(search *s) {
    kerf_touch touch = beside(s, s->origin);
    if (touch.gap <= s->radius) report(s, touch, 0);
}

static void meet_triangle(void *context, uint32_t index) {
    search *s = context;
    s->triangle = mesh_triangle(&s->mesh, index);
    s->meet(s);
}

static void search_part(search *s, const kerf_shape *shape) {
    s->two_sided = shape->level;
    if (shape->level) {
        s->mesh = kerf_level_mesh(shape->level);
        kerf_bvh_trace(&shape->tree, &s->beam, meet_triangle, s);
    }
    for (size_t i = 0; i < s->part->solid_count; i++) {
        const kerf_solid *solid = s->part->solids[i];
        if (!beam_meets(&s->beam, solid->bounds)) continue;
        s->primitive = solid->kind == KERF_SOLID_MESH ? NULL : solid;
        s->mesh = solid->mesh;
        if (s->primitive)
            s->meet(s);
        else
            kerf_solid_trace(solid, &s->beam, meet_triangle, s);
    }
}

static void search_parts(search *s, const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, double length) {
    for (s->part_index = 0; s->part_index < shape->part_count; s->part_index++) {
        s->part = &shape->parts[s->part_index];
        s->origin = pose_unapply(s->part->pose, origin);
        s->direction = quat_unrotate(s->part->pose.rotation, direction);
        s->beam = beam_of(bounds_around(s->origin, vec3_splat(s->radius)), s->direction, length);
        search_part(s, shape);
        length = s->beam.length;
    }
}

static void keep(void *context, const kerf_touch *touch) { *(kerf_touch *)context = *touch; }

bool kerf_shape_ball(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, double radius, kerf_touch *touch) {
    kerf_touch first = {.part = KERF_NONE};
    search s = {.radius = radius, .meet = roll_up, .visit = keep, .context = &first};
    search_parts(&s, shape, origin, direction, touch->travel);
    if (first.part == KERF_NONE) return false;
    *touch = first;
    touch->gap = 0;
    return true;
}

void kerf_shape_around(const kerf_shape *shape, kerf_vec3 point, double reach, kerf_touch_visit *visit, void *context) {
    search s = {.radius = reach, .meet = look_around, .visit = visit, .context = context};
    search_parts(&s, shape, point, VEC3_ZERO, 0);
}
