#include "math/matrix.h"

enum { MAX_JACOBI_TURNS = 32 };

/* Jacobi's method: each turn is about the axis whose off-diagonal entry is largest, and clears that entry. */
kerf_quat kerf_principal_axes(mat3 a, kerf_vec3 *values) {
    kerf_quat axes = QUAT_IDENTITY;
    for (int turn = 0;; turn++) {
        mat3 local = mat3_turned(a, quat_conjugate(axes));
        *values = vec3(local.x.x, local.y.y, local.z.z);
        kerf_vec3 off = vec3(local.y.z, local.z.x, local.x.y);
        double largest = vec3_largest(vec3_abs(off));
        if (turn == MAX_JACOBI_TURNS || largest <= 1e-14 * vec3_largest(vec3_abs(*values))) return axes;

        int axis = fabs(off.x) == largest ? 0 : fabs(off.y) == largest ? 1 : 2;
        double cotangent =
            (vec3_at(*values, (axis + 1) % 3) - vec3_at(*values, (axis + 2) % 3)) / (2 * vec3_at(off, axis));
        double tangent = (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
        double half = tangent / (1 + sqrt(tangent * tangent + 1));
        kerf_quat step = {axis == 0 ? half : 0, axis == 1 ? half : 0, axis == 2 ? half : 0, 1};
        axes = quat_normalize(quat_multiply(axes, step));
    }
}
