/* What the searches of particles and of faces against rigid bodies share. Lengths are from the soft body's origin. */
#ifndef KERF_SOFT_CONTACT_RIGID_SEARCH_H
#define KERF_SOFT_CONTACT_RIGID_SEARCH_H

#include "soft/contact/contacts.h"

/* A rigid body at the start of the round. */
typedef struct kerf_soft_obstacle {
    const kerf_body *body;
    kerf_mover *mover;
    kerf_course course; /* its velocities are for the whole round */
    kerf_placed placed;
    kerf_bounds bounds; /* of all that it may touch in the round */
    bool still;
} kerf_soft_obstacle;

/* One of a leaf's particles, against the element at hand. */
typedef struct kerf_soft_corner {
    kerf_vec3 place, path; /* the path is past the obstacle */
    kerf_vec3 normal;
    double distance;
} kerf_soft_corner;

typedef struct kerf_rigid_search {
    const kerf_soft_member *member;
    const kerf_soft_model *model;
    kerf_bough *bough;
    double thickness, steps;

    const kerf_soft_leaf *leaf;
    kerf_soft_corner *corners;
    size_t face_budget; /* the contacts that its faces may still have */

    const kerf_soft_obstacle *obstacle;
    kerf_collider element;
    double slack; /* metres: what is this much further off is listed too */
    double friction;
} kerf_rigid_search;

static inline kerf_vec3 kerf_obstacle_path(const kerf_soft_obstacle *obstacle, kerf_vec3 point) {
    return vec3_add(obstacle->course.velocity,
                    vec3_cross(obstacle->course.spin, vec3_sub(point, obstacle->course.center)));
}

/* Whether the obstacle holds the particle, and so never collides with it. */
static inline bool kerf_is_held_by(const kerf_rigid_search *search, uint32_t particle) {
    uint32_t hold = search->model->hold_of[particle];
    return hold != KERF_NONE && search->member->grips[hold].body == search->obstacle->body;
}

/* Lists a contact that is solved on its own. */
void kerf_list_rigid_contact(const kerf_rigid_search *search, const kerf_soft_obstacle *obstacle, kerf_contact_end end,
                             const kerf_nearness *nearness, double skin, double friction);

/* ---- faces.c ---- */

/* Whether the element is so flat that it can't reach the leaf's faces between their particles. */
bool kerf_element_is_blunt(const kerf_rigid_search *search);
/* Needs all the corners. */
void kerf_meet_faces(kerf_rigid_search *search);

#endif
