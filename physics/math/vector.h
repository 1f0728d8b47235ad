/* Vectors and rotations. Geometry and poses are doubles; vec3f stores offsets and velocities.
 * Only operations that IEEE 754 fixes are used: from <math.h>, nothing but sqrt, fabs, floor and ceil. */
#ifndef KERF_MATH_VECTOR_H
#define KERF_MATH_VECTOR_H

#include "kerf/types.h"

#include <math.h>

#define KERF_PI 3.14159265358979323846

/* An index that names nothing. */
#define KERF_NONE UINT32_MAX

static inline double real_min(double a, double b) { return a < b ? a : b; }
static inline double real_max(double a, double b) { return a > b ? a : b; }
static inline double real_clamp(double x, double low, double high) { return real_min(real_max(x, low), high); }

#define VEC3_ZERO ((kerf_vec3){0, 0, 0})

static inline kerf_vec3 vec3(double x, double y, double z) { return (kerf_vec3){x, y, z}; }
static inline kerf_vec3 vec3_splat(double k) { return vec3(k, k, k); }
static inline kerf_vec3 vec3_add(kerf_vec3 a, kerf_vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline kerf_vec3 vec3_sub(kerf_vec3 a, kerf_vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline kerf_vec3 vec3_mul(kerf_vec3 a, kerf_vec3 b) { return vec3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline kerf_vec3 vec3_scale(kerf_vec3 a, double k) { return vec3(a.x * k, a.y * k, a.z * k); }
static inline kerf_vec3 vec3_negate(kerf_vec3 a) { return vec3(-a.x, -a.y, -a.z); }
static inline kerf_vec3 vec3_abs(kerf_vec3 a) { return vec3(fabs(a.x), fabs(a.y), fabs(a.z)); }
/* a + b k */
static inline kerf_vec3 vec3_add_scaled(kerf_vec3 a, kerf_vec3 b, double k) { return vec3_add(a, vec3_scale(b, k)); }
static inline kerf_vec3 vec3_lerp(kerf_vec3 a, kerf_vec3 b, double t) { return vec3_add_scaled(a, vec3_sub(b, a), t); }
static inline double vec3_dot(kerf_vec3 a, kerf_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec3_length_squared(kerf_vec3 a) { return vec3_dot(a, a); }
static inline double vec3_length(kerf_vec3 a) { return sqrt(vec3_dot(a, a)); }
static inline double vec3_distance(kerf_vec3 a, kerf_vec3 b) { return vec3_length(vec3_sub(a, b)); }
static inline double vec3_at(kerf_vec3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }
static inline double vec3_largest(kerf_vec3 a) { return real_max(a.x, real_max(a.y, a.z)); }
static inline bool vec3_is_zero(kerf_vec3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }

static inline kerf_vec3 vec3_cross(kerf_vec3 a, kerf_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline kerf_vec3 vec3_min(kerf_vec3 a, kerf_vec3 b) {
    return vec3(real_min(a.x, b.x), real_min(a.y, b.y), real_min(a.z, b.z));
}

static inline kerf_vec3 vec3_max(kerf_vec3 a, kerf_vec3 b) {
    return vec3(real_max(a.x, b.x), real_max(a.y, b.y), real_max(a.z, b.z));
}

/* Zero stays zero. */
static inline kerf_vec3 vec3_normalize(kerf_vec3 a) {
    double length = vec3_length(a);
    return length > 0 ? vec3(a.x / length, a.y / length, a.z / length) : VEC3_ZERO;
}

/* How far along a segment, from 0 to 1, its nearest point to another lies. */
static inline double vec3_share_along(kerf_vec3 from, kerf_vec3 to, kerf_vec3 point) {
    kerf_vec3 edge = vec3_sub(to, from);
    return real_clamp(vec3_dot(vec3_sub(point, from), edge) / (vec3_length_squared(edge) + 1e-300), 0, 1);
}

/* What is left of `a` without its part along a unit vector. */
static inline kerf_vec3 vec3_reject(kerf_vec3 a, kerf_vec3 unit) {
    return vec3_add_scaled(a, unit, -vec3_dot(a, unit));
}

/* A unit vector at right angles to a unit vector. */
static inline kerf_vec3 vec3_perpendicular(kerf_vec3 unit) {
    return vec3_normalize(fabs(unit.x) > 0.57 ? vec3(unit.y, -unit.x, 0) : vec3(0, unit.z, -unit.y));
}

typedef struct vec3f {
    float x, y, z;
} vec3f;

static inline vec3f vec3_narrow(kerf_vec3 a) { return (vec3f){(float)a.x, (float)a.y, (float)a.z}; }
static inline kerf_vec3 vec3_widen(vec3f a) { return vec3(a.x, a.y, a.z); }

#define QUAT_IDENTITY ((kerf_quat){0, 0, 0, 1})

static inline kerf_vec3 quat_vector(kerf_quat q) { return vec3(q.x, q.y, q.z); }
static inline kerf_quat quat_conjugate(kerf_quat q) { return (kerf_quat){-q.x, -q.y, -q.z, q.w}; }
static inline double quat_dot(kerf_quat a, kerf_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static inline kerf_quat quat_normalize(kerf_quat q) {
    double k = 1 / sqrt(quat_dot(q, q));
    return (kerf_quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

/* Turns by b, then by a. */
static inline kerf_quat quat_multiply(kerf_quat a, kerf_quat b) {
    kerf_vec3 u = quat_vector(a), v = quat_vector(b);
    kerf_vec3 vector = vec3_add(vec3_add(vec3_scale(v, a.w), vec3_scale(u, b.w)), vec3_cross(u, v));
    return (kerf_quat){vector.x, vector.y, vector.z, a.w * b.w - vec3_dot(u, v)};
}

static inline kerf_vec3 quat_rotate(kerf_quat q, kerf_vec3 v) {
    kerf_vec3 twice = vec3_scale(vec3_cross(quat_vector(q), v), 2);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(quat_vector(q), twice));
}

static inline kerf_vec3 quat_unrotate(kerf_quat q, kerf_vec3 v) { return quat_rotate(quat_conjugate(q), v); }

static inline kerf_quat quat_widen(const float row[4]) { return (kerf_quat){row[0], row[1], row[2], row[3]}; }

static inline void quat_narrow(float row[4], kerf_quat q) {
    row[0] = (float)q.x;
    row[1] = (float)q.y;
    row[2] = (float)q.z;
    row[3] = (float)q.w;
}

/* The rotation about a vector by its length: a short series for a quarter of the angle, squared twice. It is good to
 * 1e-7 at one radian and to 0.2% at five, and levels off beyond. */
static inline kerf_quat quat_from_turn(kerf_vec3 turn) {
    double square = vec3_length_squared(turn), eighth = square / 64;
    double k = 0.125 * (1 + eighth * (1.0 / 3 + eighth * (2.0 / 15))), w = 1;
    for (int twice = 0; twice < 2; twice++) {
        double next = w * w - k * k * square;
        k = 2 * w * k;
        w = next;
    }
    return quat_normalize((kerf_quat){turn.x * k, turn.y * k, turn.z * k, w});
}

/* Where one frame stands in another. */
typedef struct kerf_pose {
    kerf_vec3 position;
    kerf_quat rotation;
} kerf_pose;

#define POSE_IDENTITY ((kerf_pose){{0, 0, 0}, {0, 0, 0, 1}})

static inline kerf_vec3 pose_apply(kerf_pose pose, kerf_vec3 point) {
    return vec3_add(pose.position, quat_rotate(pose.rotation, point));
}

static inline kerf_vec3 pose_unapply(kerf_pose pose, kerf_vec3 point) {
    return quat_unrotate(pose.rotation, vec3_sub(point, pose.position));
}

/* `inner` is given in the frame of `outer`. */
static inline kerf_pose pose_multiply(kerf_pose outer, kerf_pose inner) {
    return (kerf_pose){pose_apply(outer, inner.position), quat_multiply(outer.rotation, inner.rotation)};
}

/* `pose` as seen from `frame`. */
static inline kerf_pose pose_relative(kerf_pose frame, kerf_pose pose) {
    return (kerf_pose){pose_unapply(frame, pose.position),
                       quat_multiply(quat_conjugate(frame.rotation), pose.rotation)};
}

/* The points p with dot(normal, p) = offset. The normal has unit length. */
typedef struct kerf_plane {
    kerf_vec3 normal;
    double offset;
} kerf_plane;

static inline double plane_distance(kerf_plane plane, kerf_vec3 p) { return vec3_dot(plane.normal, p) - plane.offset; }

#endif
