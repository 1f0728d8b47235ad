/* 3 × 3 matrices, for rotations and inertia. */
#ifndef KERF_MATH_MATRIX_H
#define KERF_MATH_MATRIX_H

#include "math/vector.h"

/* Stored as columns. */
typedef struct mat3 {
    kerf_vec3 x, y, z;
} mat3;

static inline mat3 mat3_diagonal(kerf_vec3 d) { return (mat3){{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
static inline mat3 mat3_add(mat3 a, mat3 b) {
    return (mat3){vec3_add(a.x, b.x), vec3_add(a.y, b.y), vec3_add(a.z, b.z)};
}
static inline mat3 mat3_scale(mat3 a, double k) {
    return (mat3){vec3_scale(a.x, k), vec3_scale(a.y, k), vec3_scale(a.z, k)};
}
/* a bᵀ */
static inline mat3 mat3_outer(kerf_vec3 a, kerf_vec3 b) {
    return (mat3){vec3_scale(a, b.x), vec3_scale(a, b.y), vec3_scale(a, b.z)};
}

static inline mat3 mat3_transpose(mat3 a) {
    return (mat3){{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

static inline kerf_vec3 mat3_apply(const mat3 *a, kerf_vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(a->x, v.x), a->y, v.y), a->z, v.z);
}

/* aᵀ v: the way back through a rotation. */
static inline kerf_vec3 mat3_unapply(const mat3 *a, kerf_vec3 v) {
    return vec3(vec3_dot(a->x, v), vec3_dot(a->y, v), vec3_dot(a->z, v));
}

/* a⁻¹ b, or zero unless the determinant is positive. */
static inline kerf_vec3 mat3_solve(mat3 a, kerf_vec3 b) {
    mat3 cofactors = {vec3_cross(a.y, a.z), vec3_cross(a.z, a.x), vec3_cross(a.x, a.y)};
    double determinant = vec3_dot(a.x, cofactors.x);
    return determinant > 0 ? vec3_scale(mat3_unapply(&cofactors, b), 1 / determinant) : VEC3_ZERO;
}

static inline mat3 mat3_multiply(mat3 a, mat3 b) {
    return (mat3){mat3_apply(&a, b.x), mat3_apply(&a, b.y), mat3_apply(&a, b.z)};
}

static inline mat3 mat3_from_quat(kerf_quat q) {
    double xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    double xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    double wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (mat3){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                  {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                  {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

/* R a Rᵀ: a tensor, turned. */
static inline mat3 mat3_turned(mat3 a, kerf_quat rotation) {
    mat3 turn = mat3_from_quat(rotation);
    return mat3_multiply(mat3_multiply(turn, a), mat3_transpose(turn));
}

/* Finds the axes in which a symmetric matrix is diagonal: a = mat3_turned(mat3_diagonal(*values), result). */
kerf_quat kerf_principal_axes(mat3 a, kerf_vec3 *values);

#endif
