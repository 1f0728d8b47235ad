/* The first moment at which two moving, turning shapes run into each other. */
#ifndef KERF_COLLISION_SWEEP_H
#define KERF_COLLISION_SWEEP_H

#include "collision/contact.h"

/* A shape that moves at a steady rate. */
typedef struct kerf_course {
    const kerf_shape *shape;
    kerf_vec3 pivot;  /* the point that it turns about, in its own frame */
    kerf_vec3 center; /* where the pivot is at time 0 */
    kerf_quat rotation;
    kerf_vec3 velocity, spin;
    double spin_radius; /* how far turning by one radian can move its outline */
} kerf_course;

static inline kerf_vec3 kerf_course_center(const kerf_course *course, double time) {
    return vec3_add_scaled(course->center, course->velocity, time);
}

static inline kerf_quat kerf_course_rotation(const kerf_course *course, double time) {
    if (vec3_is_zero(course->spin)) return course->rotation;
    return quat_multiply(quat_from_turn(vec3_scale(course->spin, time)), course->rotation);
}

/* The same course, with its time 0 moved on. */
static inline kerf_course kerf_course_after(const kerf_course *course, double time) {
    kerf_course later = *course;
    later.center = kerf_course_center(course, time);
    later.rotation = kerf_course_rotation(course, time);
    return later;
}

/* Seconds: a hit's patch holds the points that may land this soon after it, too. */
#define KERF_HIT_FORESIGHT 0.02

typedef struct kerf_hit {
    double time;
    kerf_patch patch; /* in the world's axes, with points from b's centre*/
} kerf_hit;

/* Looks between two times for the first at which b sinks a few millimetres into a, or that much deeper than it was:
 * what merely slides or rolls along a is no hit. Only a may be a level. `hint` is a recent normal between two convex
 * shapes, or zero. */
bool kerf_sweep(const kerf_course *a, const kerf_course *b, kerf_vec3 hint, double from, double to,
                kerf_collision_scratch *scratch, kerf_hit *hit);

#endif
