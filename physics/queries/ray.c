#include "queries/ray.h"

/* A mesh with more triangles is searched cell by cell. */
enum { FEW_TRIANGLES = 256 };

typedef struct ray {
    kerf_vec3 origin, direction;
    kerf_vec3 right, up; /* across it */
    kerf_beam beam;      /* its length is the distance to the best hit so far */
    kerf_vec3 normal;
    bool found;
    kerf_mesh level;
} ray;

static ray ray_of(kerf_vec3 origin, kerf_vec3 direction, double length) {
    kerf_vec3 right = vec3_perpendicular(direction);
    return (ray){.origin = origin,
                 .direction = direction,
                 .right = right,
                 .up = vec3_cross(direction, right),
                 .beam = beam_of((kerf_bounds){origin, origin}, direction, length)};
}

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

/* A ray that starts on the surface and leads away from it hits nothing. */
static void offer_stretch(ray *r, const stretch *s) {
    if (s->enter > s->leave || s->leave <= 0) return;
    if (s->enter < 0)
        start_inside(r);
    else
        offer(r, s->enter, s->normal);
}

static void meet_box(ray *r, kerf_vec3 half) {
    stretch s = whole_line;
    clip_to_slab(&s, r, vec3(1, 0, 0), half.x);
    clip_to_slab(&s, r, vec3(0, 1, 0), half.y);
    clip_to_slab(&s, r, vec3(0, 0, 1), half.z);
    offer_stretch(r, &s);
}

static void meet_ball(ray *r, double height, double radius) {
    stretch s = whole_line;
    clip_to_round(&s, vec3_sub(r->origin, vec3(0, height, 0)), r->direction, radius);
    offer_stretch(r, &s);
}

static void meet_cylinder(ray *r, double half_height, double radius) {
    stretch s = whole_line;
    clip_to_round(&s, vec3(r->origin.x, 0, r->origin.z), vec3(r->direction.x, 0, r->direction.z), radius);
    clip_to_slab(&s, r, vec3(0, 1, 0), half_height);
    offer_stretch(r, &s);
}

static kerf_vec3 seen_along(const ray *r, kerf_vec3 point) {
    kerf_vec3 offset = vec3_sub(point, r->origin);
    return vec3(vec3_dot(offset, r->right), vec3_dot(offset, r->up), vec3_dot(offset, r->direction));
}

/* Both triangles on an edge work out the same product for it, so no ray slips between them (Woop, Benthin and Wald,
 * "Watertight Ray/Triangle Intersection", 2013). */
static void meet_triangle(ray *r, kerf_triangle triangle, bool from_behind_too) {
    kerf_vec3 a = seen_along(r, triangle.a), b = seen_along(r, triangle.b), c = seen_along(r, triangle.c);
    double of_a = c.x * b.y - c.y * b.x, of_b = a.x * c.y - a.y * c.x, of_c = b.x * a.y - b.y * a.x;
    bool front = of_a >= 0 && of_b >= 0 && of_c >= 0, behind = of_a <= 0 && of_b <= 0 && of_c <= 0;
    if (front == behind || (behind && !from_behind_too)) return;
    kerf_vec3 normal = vec3_normalize(triangle_normal(triangle));
    if (vec3_is_zero(normal)) normal = vec3_negate(r->direction);
    offer(r, (of_a * a.z + of_b * b.z + of_c * c.z) / (of_a + of_b + of_c), front ? normal : vec3_negate(normal));
}

static void meet_closed_mesh(ray *r, const kerf_mesh *mesh, kerf_bounds bounds) {
    if (!beam_meets(&r->beam, bounds)) return;
    if (bounds_hold(bounds, (kerf_bounds){r->origin, r->origin}) && kerf_mesh_winding(mesh, r->origin)) {
        start_inside(r);
        return;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) meet_triangle(r, mesh_triangle(mesh, i), false);
}

/* The cells fill the solid exactly, so the first of them that a ray enters, it enters through the solid's surface. */
static void meet_mesh(ray *r, const kerf_solid *solid) {
    if (solid->mesh.triangle_count <= FEW_TRIANGLES) {
        meet_closed_mesh(r, &solid->mesh, solid->bounds);
        return;
    }
    for (size_t i = 0; i < solid->cell_count; i++) {
        const kerf_cell *cell = solid->cells[i];
        meet_closed_mesh(r, cell->mesh.triangle_count ? &cell->mesh : &solid->mesh, cell->bounds);
    }
}

static void meet_solid(ray *r, const kerf_solid *solid) {
    double radius = solid->half.x, straight = solid->half.y - radius;
    switch (solid->kind) {
    case KERF_SOLID_MESH: meet_mesh(r, solid); break;
    case KERF_SOLID_BOX: meet_box(r, solid->half); break;
    case KERF_SOLID_SPHERE: meet_ball(r, 0, radius); break;
    case KERF_SOLID_CYLINDER: meet_cylinder(r, solid->half.y, radius); break;
    case KERF_SOLID_CAPSULE:
        meet_ball(r, straight, radius);
        meet_ball(r, -straight, radius);
        meet_cylinder(r, straight, radius);
        break;
    }
}

static void meet_level(void *context, uint32_t triangle) {
    ray *r = context;
    meet_triangle(r, mesh_triangle(&r->level, triangle), true);
}

bool kerf_shape_ray(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch) {
    kerf_beam beam = beam_of((kerf_bounds){origin, origin}, direction, touch->travel);
    if (!beam_meets(&beam, shape->bounds)) return false;
    bool found = false;
    for (uint32_t index = 0; index < shape->part_count; index++) {
        const kerf_part *part = &shape->parts[index];
        ray r = ray_of(pose_unapply(part->pose, origin), quat_unrotate(part->pose.rotation, direction), touch->travel);
        if (shape->level) {
            r.level = kerf_level_mesh(shape->level);
            kerf_bvh_trace(&shape->tree, &r.beam, meet_level, &r);
        }
        for (size_t i = 0; i < part->solid_count; i++)
            if (beam_meets(&r.beam, part->solids[i]->bounds)) meet_solid(&r, part->solids[i]);
        if (!r.found) continue;
        *touch = (kerf_touch){.travel = r.beam.length,
                              .point = vec3_add_scaled(origin, direction, r.beam.length),
                              .normal = quat_rotate(part->pose.rotation, r.normal),
                              .part = index};
        found = true;
    }
    return found;
}
