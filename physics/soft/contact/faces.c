/* Contacts of a leaf's triangles and segments with what might pass between their particles. */
#include "collision/patch.h"
#include "soft/contact/rigid_search.h"

#define SAME_NORMAL 0.99999 /* cosine */
#define AT_PARTICLE 0.95    /* weight: nearer to a corner, the particle's own contact serves */
#define LEAST_FREEDOM 0.1   /* the weight of its free particles, for a contact with what can't move */

static double skin_of(const kerf_rigid_search *s) {
    return s->thickness * (s->model->body->triangles.count ? KERF_FACE_SKIN : KERF_SEGMENT_SKIN);
}

/* The sine of the sharpest turn to a level triangle's neighbours. */
static double sharpness_of(const kerf_collider *triangle) {
    const kerf_level *level = triangle->placed->shape->level;
    double sharpest = 0;
    for (size_t k = 0; k < 3; k++) {
        uint32_t far = level->across[3 * (size_t)triangle->element + k];
        if (far == KERF_NONE) return 1;
        kerf_vec3 from = triangle->corners[k], to = triangle->corners[(k + 1) % 3];
        kerf_vec3 beyond = kerf_placed_point(triangle->placed, level->vertices[far]);
        kerf_vec3 normal = vec3_normalize(vec3_cross(vec3_sub(beyond, from), vec3_sub(to, from)));
        double cosine = real_clamp(vec3_dot(normal, triangle->axis), 0, 1);
        sharpest = real_max(sharpest, 1 - cosine * cosine);
    }
    return sqrt(sharpest);
}

bool kerf_element_is_blunt(const kerf_rigid_search *s) {
    double radius = s->leaf->face_radius, room = s->thickness - skin_of(s), rounding = s->element.rounding;
    if (!s->leaf->face_count) return true;
    if (s->element.convex) return rounding > 4 * radius && radius * radius < 2 * room * rounding;
    /* Over a fine mesh, the turns of many edges add up. */
    double size = vec3_distance(s->element.corners[0], s->element.center);
    return 0.5 * radius * sharpness_of(&s->element) * real_max(radius / size, 1) < room;
}

/* Whether a plane at one of its corners shows that the face stays clear, or that its particles will stop it. */
static bool is_covered(const kerf_rigid_search *s, const kerf_soft_corner *const corners[3], double room) {
    if (vec3_dot(corners[0]->normal, corners[1]->normal) > SAME_NORMAL &&
        vec3_dot(corners[0]->normal, corners[2]->normal) > SAME_NORMAL && s->element.core != KERF_CORE_POINT &&
        s->element.core != KERF_CORE_SEGMENT)
        return true;
    for (size_t i = 0; i < 3; i++) {
        double least = HUGE_VAL;
        for (size_t k = 0; k < 3; k++) {
            double height = vec3_dot(corners[i]->normal, vec3_sub(corners[k]->place, corners[i]->place));
            least = real_min(least, height + 1.5 * real_min(vec3_dot(corners[i]->normal, corners[k]->path), 0));
        }
        if (corners[i]->distance + least > room) return true;
    }
    return false;
}

typedef struct face_probe {
    const kerf_collider *element;
    kerf_vec3 places[3], paths[3];
    kerf_vec3 hint;
    /* As it was last measured. */
    kerf_collider face;
    kerf_separation separation;
} face_probe;

/* `normal` leads to the face, from a point of the element. */
static kerf_nearness nearness_at(const face_probe *probe, kerf_vec3 normal, kerf_vec3 point, kerf_vec3 on_face) {
    kerf_vec3 weights = kerf_nearest_weights(probe->face.corners, on_face), path = kerf_blend(probe->paths, weights);
    return (kerf_nearness){.normal = normal,
                           .point = point,
                           .weights = weights,
                           .distance = vec3_dot(normal, vec3_sub(kerf_blend(probe->places, weights), point)),
                           .closing = -vec3_dot(normal, path),
                           .travel = vec3_length(path)};
}

static void measure_face(void *context, double time, kerf_nearness *nearness) {
    face_probe *probe = context;
    const kerf_collider *element = probe->element;
    kerf_collider *face = &probe->face;
    for (size_t k = 0; k < 3; k++) face->corners[k] = vec3_add_scaled(probe->places[k], probe->paths[k], time);
    face->center = kerf_blend(face->corners, vec3_splat(1.0 / 3));
    kerf_vec3 edge = vec3_sub(face->corners[1], face->corners[0]);
    face->axis = vec3_normalize(vec3_cross(edge, vec3_sub(face->corners[2], face->corners[0])));
    if (vec3_is_zero(face->axis))
        face->axis = vec3_is_zero(edge) ? vec3(0, 1, 0) : vec3_perpendicular(vec3_normalize(edge));
    kerf_separation *found = &probe->separation;
    if (element->core == KERF_CORE_POINT) {
        kerf_distance_beside(face, element->center, &found->normal);
        found->on_a = element->center;
        found->on_b = vec3_add_scaled(element->center, found->normal, -element->rounding);
    } else {
        *found = kerf_separate(face, element, probe->hint, HUGE_VAL);
        probe->hint = found->distance > 0 ? found->normal : VEC3_ZERO;
    }
    *nearness = nearness_at(probe, vec3_negate(found->normal), found->on_b, found->on_a);
}

static void list_face(kerf_rigid_search *s, const kerf_soft_face *face, const kerf_nearness *nearness) {
    double skin = skin_of(s), freedom = 0;
    kerf_contact_end end = kerf_contact_end_of(face->particles, nearness->weights);
    for (uint32_t k = 0; k < end.count; k++) {
        if (end.weights[k] > AT_PARTICLE) return;
        freedom += s->model->rows.shifts[end.particles[k]].w > 0 ? end.weights[k] : 0;
    }
    if (!s->face_budget || !kerf_may_touch(nearness, skin + s->slack)) return;
    if (!s->obstacle->mover && freedom < LEAST_FREEDOM) return;
    s->face_budget--;
    kerf_list_rigid_contact(s, s->obstacle, end, nearness, skin, s->friction);
}

/* A box that is smaller than a triangle needs several points to stand on. */
static void list_patch(kerf_rigid_search *s, const kerf_soft_face *face, const face_probe *probe) {
    kerf_patch patch;
    kerf_patch_around(&probe->face, probe->element, &probe->separation,
                      real_max(probe->separation.distance, 0) + s->thickness + s->slack, &patch);
    for (const kerf_patch_point *point = patch.points; point < patch.points + patch.count; point++) {
        kerf_vec3 on_face = vec3_add_scaled(point->position, patch.normal, -point->gap);
        kerf_nearness nearness = nearness_at(probe, vec3_negate(patch.normal), point->position, on_face);
        list_face(s, face, &nearness);
    }
}

static void meet_face(kerf_rigid_search *s, const kerf_soft_face *face, const kerf_soft_corner *const corners[3]) {
    double skin = skin_of(s);
    face_probe probe = {.element = &s->element, .face = {.core = KERF_CORE_TRIANGLE, .inner_radius = skin}};
    for (size_t k = 0; k < 3; k++) {
        /* A face may be meant to enter what it is fixed to. */
        bool held = s->model->hold_of[face->particles[k]] != KERF_NONE;
        bool fixed_to = kerf_is_held_by(s, face->particles[k]) || (held && !s->obstacle->mover);
        if (fixed_to && corners[k]->distance < skin) return;
        probe.places[k] = corners[k]->place;
        probe.paths[k] = corners[k]->path;
    }
    kerf_nearness nearness;
    measure_face(&probe, 0, &nearness);
    /* A level has no inside to leave, and what is inside a solid is let out. */
    if (!s->element.convex && nearness.distance <= 0) return;
    if (s->model->body->form == KERF_FORM_SOLID && vec3_dot(nearness.normal, probe.face.axis) > 0.1) return;
    if (kerf_may_mislead(&nearness, skin)) kerf_approach(measure_face, &probe, skin, &nearness);
    bool as_measured = vec3_is_zero(vec3_add(nearness.normal, probe.separation.normal));
    bool broad = s->element.convex && s->element.core != KERF_CORE_POINT && !kerf_face_is_segment(face);
    if (!broad || !as_measured)
        list_face(s, face, &nearness);
    else if (kerf_may_touch(&nearness, skin + s->slack))
        list_patch(s, face, &probe);
}

void kerf_meet_faces(kerf_rigid_search *s) {
    for (const kerf_soft_face *face = s->leaf->faces; face < s->leaf->faces + s->leaf->face_count; face++) {
        const kerf_soft_corner *const corners[3] = {&s->corners[face->corners[0]], &s->corners[face->corners[1]],
                                                    &s->corners[face->corners[2]]};
        if (s->face_budget && !is_covered(s, corners, skin_of(s) + s->slack)) meet_face(s, face, corners);
    }
}
