/* What a soft shape holds: a soft body of 1 kg, with no material, in its own frame. */
#ifndef KERF_SOFT_MAKING_SOFT_SHAPE_H
#define KERF_SOFT_MAKING_SOFT_SHAPE_H

#include "kerf/soft.h"
#include "soft/topology/elements.h"

#include <stdatomic.h>

struct kerf_soft_shape {
    atomic_uint references;
    kerf_soft_body body;
    kerf_uvs uvs;
    double volume_ratio;
};

/* Starts a shape whose particles rest at these points. */
kerf_soft_shape *kerf_soft_shape_start(kerf_soft_form form, const kerf_vec3 *points, size_t count);

/* Refuses too few or too many points, those that are not finite, and a spread past KERF_MAX_SOFT_SIZE. */
kerf_status kerf_soft_check_points(const kerf_vec3 *points, size_t count, const char *place, kerf_error *error);
/* Refuses too many triangles, an index out of range, and the same one twice in a triangle. */
kerf_status kerf_soft_check_triangles(const uint32_t *triangles, size_t count, size_t point_count, kerf_error *error);

#endif
