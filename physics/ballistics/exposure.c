/* The blast meets a body as a flat front. Parallel rays find points of the side that it shows, each of which stands for
 * some area, and one more ray from the explosion to each point says whether it is covered. */
#include "ballistics/exposure.h"

#include "character/characters.h"
#include "cuts/hazards.h"
#include "queries/nearby.h"
#include "queries/ray.h"
#include "vehicles/airframe.h"

#define GOLDEN_FRACTION 0.6180339887498949

/* ---- Cover ---- */

typedef struct sight {
    const kerf_world *world;
    uint32_t slot;
    kerf_vec3 origin, direction;
    kerf_beam beam; /* its length is below 0 once it is blocked */
    uint32_t cover; /* the slot of what has blocked it */
} sight;

/* Hit boxes collide with nothing, and they and their character stand for the same flesh. */
static bool is_cover(const sight *s, const kerf_body *body) {
    if (body->sensor || !body->collides_with) return false;
    bool for_hit_box = s->slot != KERF_NONE && !s->world->dynamics.bodies.items[s->slot].collides_with;
    return !for_hit_box || body->motion != KERF_KINEMATIC || !kerf_character_find(s->world, body->id);
}

static void try_cover(void *context, uint32_t slot) {
    sight *s = context;
    const kerf_body *body = &s->world->dynamics.bodies.items[slot];
    kerf_touch touch = {.travel = s->beam.length};
    if (s->beam.length < 0 || slot == s->slot || !is_cover(s, body) ||
        !kerf_shape_entry(body->shape, pose_unapply(kerf_body_pose(body), s->origin),
                          quat_unrotate(body->rotation, s->direction), &touch))
        return;
    s->beam.length = -1;
    s->cover = slot;
}

/* What has hidden one point mostly hides the next too. So `*cover` is tried before any search, unless it is KERF_NONE.
 */
static double share_at(const kerf_world *world, const kerf_charge *charge, kerf_vec3 point, uint32_t slot,
                       uint32_t *cover) {
    kerf_vec3 way = vec3_sub(point, charge->position);
    double distance = vec3_length(way);
    if (distance >= charge->blast.radius) return 0;
    if (distance < KERF_MIN_SIZE) return 1;
    sight s = {world, slot, charge->position, vec3_scale(way, 1 / distance), {.length = 0}, *cover};
    /* It stops short, so that a neighbour whose face is flush with the point is no cover. */
    s.beam = beam_of((kerf_bounds){s.origin, s.origin}, s.direction, distance - KERF_MIN_SIZE / 2);
    if (*cover != KERF_NONE) try_cover(&s, *cover);
    if (s.beam.length >= 0) kerf_bodies_along(world, &s.beam, try_cover, &s);
    *cover = s.cover;
    return s.beam.length < 0 ? 0 : 1 - distance / charge->blast.radius;
}

double kerf_blast_share(const kerf_world *world, const kerf_charge *charge, kerf_vec3 point, uint32_t slot) {
    return share_at(world, charge, point, slot, &(uint32_t){KERF_NONE});
}

/* ---- The side that a body shows ---- */

/* In the body's frame. */
typedef struct survey {
    const kerf_world *world;
    const kerf_charge *charge;
    uint32_t slot;
    const kerf_body *body;
    kerf_bounds bounds; /* of all of it that is within reach */
    kerf_vec3 direction;
    uint32_t cover; /* of the last point that had any */

    double area, reached; /* m², and the same times each point's share */
    kerf_vec3 lever;      /* the sum of the points' arms, times what reaches them */
    double greatest;      /* share */
    kerf_exposure result;
} survey;

/* The front runs to the nearest point of the body's core: the middle of a crate, but the axis of a plank. */
static kerf_vec3 direction_of(kerf_bounds bounds, kerf_vec3 origin) {
    double thinnest = -vec3_largest(vec3_negate(bounds_half(bounds)));
    kerf_bounds core = bounds_grown(bounds, -thinnest);
    kerf_vec3 way = vec3_sub(vec3_min(vec3_max(origin, core.low), core.high), origin);
    return vec3_length(way) > 1e-3 * thinnest ? vec3_normalize(way) : VEC3_ZERO;
}

static void note_hazards(survey *s, uint32_t part) {
    size_t count;
    const kerf_hazard_def *hazards = kerf_hazards_of(s->world, s->slot, &count);
    const char *name = s->body->shape->parts[part].name;
    for (size_t i = 0; i < count; i++) {
        /* One that explodes again and again would keep setting itself off. */
        if (hazards[i].repeats && hazards[i].explosion.radius > 0) continue;
        if (!hazards[i].part || (name && strcmp(name, hazards[i].part) == 0)) s->result.hazards |= (uint64_t)1 << i;
    }
}

static void add_point(survey *s, kerf_vec3 local, uint32_t part, double area) {
    kerf_vec3 point = pose_apply(kerf_body_pose(s->body), local);
    double share = share_at(s->world, s->charge, point, s->slot, &s->cover);
    s->area += area;
    if (share == 0) return;
    s->reached += area * share;
    s->lever = vec3_add_scaled(s->lever, vec3_sub(local, s->body->local_center), area * share);
    if (share > s->greatest) s->result.point = point;
    s->greatest = real_max(share, s->greatest);
    note_hazards(s, part);
}

static kerf_vec3 along_axis(int axis, double length) {
    return vec3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

/* The points form a Fibonacci lattice that is symmetric about the face's middle, so an even blast turns nothing. */
static void sample_face(survey *s, int axis, double area, uint32_t count) {
    kerf_vec3 half = bounds_half(s->bounds);
    kerf_vec3 middle = vec3_add(bounds_center(s->bounds),
                                along_axis(axis, vec3_at(half, axis) * (vec3_at(s->direction, axis) > 0 ? -1 : 1)));
    double before = 1e-3 * vec3_largest(half);
    for (uint32_t i = 0; i < count; i++) {
        double rank = i - (count - 1) / 2.0, across = rank * GOLDEN_FRACTION;
        kerf_vec3 offset = vec3_add(along_axis((axis + 1) % 3, 2 * rank / count),
                                    along_axis((axis + 2) % 3, 2 * (across - floor(across + 0.5))));
        kerf_vec3 start = vec3_add_scaled(vec3_add(middle, vec3_mul(offset, half)), s->direction, -before);
        kerf_touch touch = {.travel = before + 2 * vec3_length(half)};
        if (kerf_shape_ray(s->body->shape, start, s->direction, &touch))
            add_point(s, touch.point, touch.part, area / count);
    }
}

static void sample_bounds(survey *s, uint32_t samples) {
    kerf_vec3 size = vec3_sub(s->bounds.high, s->bounds.low);
    kerf_vec3 areas = vec3_mul(vec3(size.y * size.z, size.z * size.x, size.x * size.y), vec3_abs(s->direction));
    double total = areas.x + areas.y + areas.z;
    for (int axis = 0; axis < 3; axis++)
        if (vec3_at(areas, axis) > 1e-6 * total)
            sample_face(s, axis, vec3_at(areas, axis), (uint32_t)ceil(samples * vec3_at(areas, axis) / total - 1e-9));
}

/* A small hazard can lie between the points, so each gets a look of its own. */
static void look_for_hazards(survey *s, kerf_vec3 origin) {
    size_t count;
    const kerf_hazard_def *hazards = kerf_hazards_of(s->world, s->slot, &count);
    const kerf_shape *shape = s->body->shape;
    for (uint32_t index = 0; count && index < shape->part_count; index++) {
        const kerf_part *part = &shape->parts[index];
        bool named = false;
        for (size_t i = 0; i < count && part->name && part->solid_count; i++)
            named |= hazards[i].part && strcmp(hazards[i].part, part->name) == 0;
        if (!named) continue;
        kerf_vec3 way = vec3_sub(pose_apply(part->pose, part->solids[0]->moments.center), origin);
        kerf_touch touch = {.travel = vec3_length(way)};
        if (touch.travel > 0 && kerf_shape_ray(shape, origin, vec3_normalize(way), &touch))
            add_point(s, touch.point, touch.part, 0);
    }
}

kerf_exposure kerf_expose(const kerf_world *world, const kerf_charge *charge, uint32_t slot, uint32_t samples) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    const kerf_shape *shape = body->shape;
    kerf_vec3 origin = pose_unapply(kerf_body_pose(body), charge->position);
    kerf_bounds reach = bounds_around(origin, vec3_splat(charge->blast.radius));
    if (!bounds_overlap(reach, shape->bounds)) return (kerf_exposure){0};
    survey s = {.world = world,
                .charge = charge,
                .slot = slot,
                .body = body,
                .bounds = {vec3_max(reach.low, shape->bounds.low), vec3_min(reach.high, shape->bounds.high)},
                .direction = direction_of(shape->bounds, origin),
                .cover = KERF_NONE};
    /* An explosion in a body's very middle pushes it nowhere. */
    bool within = vec3_is_zero(s.direction), whole = bounds_hold(reach, shape->bounds);
    if (!within) sample_bounds(&s, samples);
    if (s.area == 0) add_point(&s, within ? origin : body->local_center, 0, 1e-12);
    look_for_hazards(&s, origin);

    /* The points only share out the area, where that is known better than they can tell it. */
    double area = s.area;
    if (whole && (shape->convex_count == 1 || area <= 1e-12))
        area =
            kerf_shape_silhouette(shape, shape->convex_count == 1 ? VEC3_ZERO : kerf_shape_outline(shape), s.direction);
    kerf_vec3 push = vec3_scale(s.direction, charge->blast.impulse * area / s.area);
    s.result.share = real_max(s.reached / s.area, s.greatest > 0 ? 1e-9 : 0);
    s.result.impulse = quat_rotate(body->rotation, vec3_scale(push, s.reached));
    s.result.moment = quat_rotate(body->rotation, vec3_cross(s.lever, push));
    return s.result;
}
