/* Sine, cosine and arctangent from exact arithmetic alone, since the C library's differ between platforms.
 * Each is good to about 1e-15 for angles of a few turns. */
#ifndef KERF_MATH_ANGLES_H
#define KERF_MATH_ANGLES_H

#include "math/vector.h"

double kerf_sin(double angle);
double kerf_cos(double angle);
/* From -π to π; 0 for the origin. */
double kerf_atan2(double y, double x);

/* The same direction, as an angle from -π to π. */
static inline double kerf_wrap_angle(double angle) { return angle - 2 * KERF_PI * floor(angle / (2 * KERF_PI) + 0.5); }

/* About a unit axis. */
static inline kerf_quat quat_about(kerf_vec3 axis, double angle) {
    kerf_vec3 vector = vec3_scale(axis, kerf_sin(angle / 2));
    return (kerf_quat){vector.x, vector.y, vector.z, kerf_cos(angle / 2)};
}

/* The rotation as an axis times an angle, the shorter way round. */
static inline kerf_vec3 quat_to_turn(kerf_quat q) {
    double sine = vec3_length(quat_vector(q)), angle = 2 * kerf_atan2(sine, fabs(q.w));
    return sine > 0 ? vec3_scale(quat_vector(q), (q.w < 0 ? -angle : angle) / sine) : VEC3_ZERO;
}

#endif
