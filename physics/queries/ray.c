#include "queries/ray.h"

#include "queries/surface.h"

enum { FEW_VERTICES = 32 };

typedef enum crossing { ANY_SOLID, WAY_IN, WAY_OUT } crossing;

typedef struct ray {
    crossing wanted;
    kerf_vec3 origin, direction;
    kerf_beam beam; /* its length is the distance to the best hit so far */
    kerf_vec3 normal;
    bool found;

    /* While it is among triangles. */
    kerf_mesh mesh;
    bool fronts, backs;    /* the sides that count */
    kerf_vec3 right, up;   /* across it */
    const kerf_vec3 *seen; /* each vertex as seen along it, if the mesh is small; or NULL */
} ray;

static void offer(ray *r, double distance, kerf_vec3 normal) {
    if (distance < 0 || distance > r->beam.length || (r->found && distance == r->beam.length)) return;
    r->beam.length = distance;
    r->normal = normal;
    r->found = true;
}

static void start_inside(ray *r) { offer(r, 0, vec3_negate(r->direction)); }

/* The stretch of a line that lies in a convex solid. */
typedef struct stretch {
    double enter, leave;
    kerf_vec3 normal; /* where it enters */
} stretch;

static const stretch whole_line = {.enter = -HUGE_VAL, .leave = HUGE_VAL};

static void narrow(stretch *s, double enter, double leave, kerf_vec3 normal) {
    if (enter > s->enter) {
        s->enter = enter;
        s->normal = normal;
    }
    s->leave = real_min(s->leave, leave);
}

static void clip_to_slab(stretch *s, const ray *r, kerf_vec3 axis, double half) {
    double at = vec3_dot(r->origin, axis), rate = vec3_dot(r->direction, axis), side = rate > 0 ? -1 : 1;
    if (fabs(rate) > 1e-100)
        narrow(s, (side * half - at) / rate, (-side * half - at) / rate, vec3_scale(axis, side));
    else if (fabs(at) > half)
        s->leave = -HUGE_VAL;
}

/* To a ball around the origin or, for a line flattened into a plane, to a circle. It starts from the point of closest
 * approach, which keeps its digits at any distance. */
static void clip_to_round(stretch *s, kerf_vec3 origin, kerf_vec3 direction, double radius) {
    double rate = vec3_length_squared(direction), middle = rate > 1e-100 ? -vec3_dot(origin, direction) / rate : 0;
    kerf_vec3 closest = vec3_add_scaled(origin, direction, middle);
    double room = radius * radius - vec3_length_squared(closest);
    if (room < 0) {
        s->leave = -HUGE_VAL;
    } else if (rate > 1e-100) {
        double half = sqrt(room / rate);
        narrow(s, middle - half, middle + half, vec3_normalize(vec3_add_scaled(closest, direction, -half)));
    }
}

static bool is_empty(const stretch *s) { return s->enter > s->leave || s->leave == -HUGE_VAL; }

/* A ray that starts on the surface and leads away from it hits nothing. */
static void offer_stretch(ray *r, stretch s) {
    if (is_empty(&s) || s.leave <= 0) return;
    if (r->wanted == WAY_OUT)
        offer(r, s.leave, r->direction);
    else if (s.enter >= 0)
        offer(r, s.enter, s.normal);
    else if (r->wanted == ANY_SOLID)
        start_inside(r);
}

static stretch through_box(const ray *r, kerf_vec3 half) {
    stretch s = whole_line;
    clip_to_slab(&s, r, vec3(1, 0, 0), half.x);
    clip_to_slab(&s, r, vec3(0, 1, 0), half.y);
    clip_to_slab(&s, r, vec3(0, 0, 1), half.z);
    return s;
}

static stretch through_ball(const ray *r, double height, double radius) {
    stretch s = whole_line;
    clip_to_round(&s, vec3_sub(r->origin, vec3(0, height, 0)), r->direction, radius);
    return s;
}

static stretch through_cylinder(const ray *r, double half_height, double radius) {
    stretch s = whole_line;
    clip_to_round(&s, vec3(r->origin.x, 0, r->origin.z), vec3(r->direction.x, 0, r->direction.z), radius);
    clip_to_slab(&s, r, vec3(0, 1, 0), half_height);
    return s;
}

/* Of two parts of one convex solid. */
static stretch join(stretch a, stretch b) {
    if (is_empty(&a) || is_empty(&b)) return is_empty(&a) ? b : a;
    stretch first = b.enter < a.enter ? b : a;
    first.leave = real_max(a.leave, b.leave);
    return first;
}

static stretch through_capsule(const ray *r, double straight, double radius) {
    stretch ends = join(through_ball(r, straight, radius), through_ball(r, -straight, radius));
    return join(ends, through_cylinder(r, straight, radius));
}

static kerf_vec3 seen_along(const ray *r, kerf_vec3 point) {
    kerf_vec3 offset = vec3_sub(point, r->origin);
    return vec3(vec3_dot(offset, r->right), vec3_dot(offset, r->up), vec3_dot(offset, r->direction));
}

static inline kerf_vec3 vertex_seen(const ray *r, uint32_t vertex) {
    return r->seen ? r->seen[vertex] : seen_along(r, r->mesh.vertices[vertex]);
}

/* Both triangles on an edge work out the same product for it, so no ray slips between them (Woop, Benthin and Wald,
 * "Watertight Ray/Triangle Intersection", 2013). */
static void meet_triangle(void *context, uint32_t index) {
    ray *r = context;
    const uint32_t *corners = r->mesh.triangles + 3 * (size_t)index;
    kerf_vec3 a = vertex_seen(r, corners[0]), b = vertex_seen(r, corners[1]), c = vertex_seen(r, corners[2]);
    double of_a = c.x * b.y - c.y * b.x, of_b = a.x * c.y - a.y * c.x, of_c = b.x * a.y - b.y * a.x;
    bool front = real_min(of_a, real_min(of_b, of_c)) >= 0, behind = real_max(of_a, real_max(of_b, of_c)) <= 0;
    if (front == behind || !(front ? r->fronts : r->backs)) return;
    kerf_vec3 normal = vec3_normalize(triangle_normal(mesh_triangle(&r->mesh, index)));
    if (vec3_is_zero(normal)) normal = vec3_negate(r->direction);
    offer(r, (of_a * a.z + of_b * b.z + of_c * c.z) / (of_a + of_b + of_c), front ? normal : vec3_negate(normal));
}

static void face_triangles(ray *r, kerf_mesh mesh, bool fronts, bool backs) {
    r->mesh = mesh;
    r->seen = NULL;
    r->fronts = fronts;
    r->backs = backs;
    r->right = vec3_perpendicular(r->direction);
    r->up = vec3_cross(r->direction, r->right);
}

static void meet_mesh(ray *r, const kerf_solid *solid) {
    if (r->wanted == ANY_SOLID && kerf_solid_holds(solid, r->origin)) {
        start_inside(r);
        return;
    }
    face_triangles(r, solid->mesh, r->wanted != WAY_OUT, r->wanted == WAY_OUT);
    if (solid->mesh.vertex_count > FEW_VERTICES) {
        kerf_solid_trace(solid, &r->beam, meet_triangle, r);
        return;
    }
    kerf_vec3 seen[FEW_VERTICES];
    for (size_t i = 0; i < solid->mesh.vertex_count; i++) seen[i] = seen_along(r, solid->mesh.vertices[i]);
    r->seen = seen;
    for (uint32_t i = 0; i < solid->mesh.triangle_count; i++) meet_triangle(r, i);
    r->seen = NULL;
}

static void meet_solid(ray *r, const kerf_solid *solid) {
    double radius = solid->half.x;
    switch (solid->kind) {
    case KERF_SOLID_MESH: meet_mesh(r, solid); break;
    case KERF_SOLID_BOX: offer_stretch(r, through_box(r, solid->half)); break;
    case KERF_SOLID_SPHERE: offer_stretch(r, through_ball(r, 0, radius)); break;
    case KERF_SOLID_CYLINDER: offer_stretch(r, through_cylinder(r, solid->half.y, radius)); break;
    case KERF_SOLID_CAPSULE: offer_stretch(r, through_capsule(r, solid->half.y - radius, radius)); break;
    }
}

static bool meet_part(const kerf_shape *shape, uint32_t index, crossing wanted, kerf_vec3 origin, kerf_vec3 direction,
                      kerf_touch *touch) {
    const kerf_part *part = &shape->parts[index];
    ray r;
    r.wanted = wanted;
    r.origin = pose_unapply(part->pose, origin);
    r.direction = quat_unrotate(part->pose.rotation, direction);
    r.beam = beam_of((kerf_bounds){r.origin, r.origin}, r.direction, touch->travel);
    r.found = false;
    if (shape->level) {
        face_triangles(&r, kerf_level_mesh(shape->level), true, true);
        kerf_bvh_trace(&shape->tree, &r.beam, meet_triangle, &r);
    }
    for (size_t i = 0; i < part->solid_count; i++)
        if (beam_meets(&r.beam, part->solids[i]->bounds)) meet_solid(&r, part->solids[i]);
    if (!r.found) return false;
    *touch = (kerf_touch){.travel = r.beam.length,
                          .point = vec3_add_scaled(origin, direction, r.beam.length),
                          .normal = quat_rotate(part->pose.rotation, r.normal),
                          .part = index};
    return true;
}

static bool meet_parts(const kerf_shape *shape, crossing wanted, kerf_vec3 origin, kerf_vec3 direction,
                       kerf_touch *touch) {
    if (shape->part_count > 1) {
        kerf_beam beam = beam_of((kerf_bounds){origin, origin}, direction, touch->travel);
        if (!beam_meets(&beam, shape->bounds)) return false;
    }
    bool found = false;
    for (uint32_t i = 0; i < shape->part_count; i++) found |= meet_part(shape, i, wanted, origin, direction, touch);
    return found;
}

bool kerf_shape_ray(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    return meet_parts(shape, ANY_SOLID, origin, direction, touch);
}

bool kerf_shape_entry(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    return meet_parts(shape, WAY_IN, origin, direction, touch);
}

bool kerf_shape_exit(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    return meet_part(shape, touch->part, WAY_OUT, origin, direction, touch);
}
