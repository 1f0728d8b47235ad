/* Where two things are nearest, and the plane that keeps them apart through a round. */
#ifndef KERF_SOFT_CONTACT_NEARNESS_H
#define KERF_SOFT_CONTACT_NEARNESS_H

#include "collision/collider.h"

/* The weights of the corners in a triangle's nearest point to another. Any of them may coincide. */
kerf_vec3 kerf_nearest_weights(const kerf_vec3 corners[3], kerf_vec3 point);
/* How far along each of two segments their nearest points lie, from 0 to 1. */
void kerf_nearest_shares(const kerf_vec3 one[2], const kerf_vec3 other[2], double shares[2]);
/* A point's distance from a rigid element, which is below 0 inside, and the way out. */
double kerf_distance_beside(const kerf_collider *element, kerf_vec3 point, kerf_vec3 *normal);

static inline kerf_vec3 kerf_blend(const kerf_vec3 corners[3], kerf_vec3 weights) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(corners[0], weights.x), corners[1], weights.y), corners[2],
                           weights.z);
}

/* A plane between a part of a soft body and another thing. Time runs from 0 to 1 through the round, and along the
 * normal they are `distance` less `closing` times that apart. */
typedef struct kerf_nearness {
    kerf_vec3 normal; /* of unit length, towards the soft body */
    kerf_vec3 point;  /* on the other, at time 0 */
    kerf_vec3 weights, other_weights;
    double distance, closing;
    double travel; /* of the one point past the other */
} kerf_nearness;

/* Finds the plane at their nearest points as they stand at a time. */
typedef void kerf_measure(void *context, double time, kerf_nearness *nearness);

/* Whether they may come within `room`, if the round doesn't go quite as foreseen. */
static inline bool kerf_may_touch(const kerf_nearness *nearness, double room) {
    return nearness->distance - real_max(nearness->closing, 0) < room + 0.5 * nearness->travel;
}

/* Whether the plane of time 0 might stop what would only pass by. */
static inline bool kerf_may_mislead(const kerf_nearness *nearness, double skin) {
    return nearness->distance - nearness->closing < skin && nearness->distance > 0.5 * skin &&
           nearness->travel * nearness->travel - nearness->closing * nearness->closing > 0.25 * skin * skin;
}

/* Replaces the plane of time 0 by that of the moment when they meet, or by one that lets them pass. */
void kerf_approach(kerf_measure *measure, void *context, double skin, kerf_nearness *nearness);

/* Whether one plane makes another needless: it is nearer, and the other's point lies on or behind it. That drops the
 * seams between triangles and between tiles, which a particle would catch on. */
static inline bool kerf_covers(const kerf_nearness *one, const kerf_nearness *other, double skin) {
    double height = vec3_dot(one->normal, vec3_sub(other->point, one->point));
    if (height > 0.01 * skin) return false;
    return one->distance <= other->distance ||
           (height > -0.01 * skin && vec3_dot(one->normal, other->normal) > 0.99999);
}

#define KERF_PARTICLE_PLANES 4

/* The planes that one particle is to keep to. Only those of one party can cover each other. */
typedef struct kerf_planes {
    kerf_nearness planes[KERF_PARTICLE_PLANES];
    struct kerf_plane_source {
        const void *party, *owner;
        double friction;
    } sources[KERF_PARTICLE_PLANES];
    size_t count;
} kerf_planes;

/* Of too many, it keeps those that will be nearest. */
void kerf_planes_offer(kerf_planes *kept, const kerf_nearness *nearness, struct kerf_plane_source source, double skin);

#endif
