#include "dynamics/pair.h"

#include "base/memory.h"

void kerf_pair_reserve(kerf_pair *pair, uint32_t count) {
    if (count <= 1 || count <= pair->capacity) return;
    pair->capacity = count <= KERF_MAX_PATCHES / 3 ? KERF_MAX_PATCHES / 3 : KERF_MAX_PATCHES;
    pair->more = kerf_reallocate(pair->more, pair->capacity, sizeof *pair->more);
}

double kerf_pair_depth(const kerf_pair *pair) {
    const kerf_manifold *manifolds = pair->more ? pair->more : &pair->first;
    double depth = 0;
    for (const kerf_manifold *manifold = manifolds; manifold < manifolds + pair->count; manifold++)
        for (uint32_t k = 0; k < manifold->count; k++) depth = real_max(depth, -manifold->gaps[k]);
    return depth;
}

/* Close to the angle between two rotations, and exactly 0 if nothing has turned. */
static inline double turned_by(kerf_quat now, const float then[4]) {
    float x = (float)now.x - then[0], y = (float)now.y - then[1], z = (float)now.z - then[2],
          w = (float)now.w - then[3];
    return 2.1 * sqrtf(x * x + y * y + z * z + w * w);
}

double kerf_pair_drift(const kerf_pair *pair, const kerf_course *a, const kerf_course *b) {
    kerf_vec3 offset = vec3_sub(b->center, a->center);
    double lever_a = real_min(a->spin_radius, vec3_length(offset) + b->spin_radius);
    return vec3_distance(vec3_widen(vec3_narrow(offset)), vec3_widen(pair->offset)) +
           turned_by(a->rotation, pair->rotation_a) * lever_a +
           turned_by(b->rotation, pair->rotation_b) * b->spin_radius;
}

bool kerf_pair_stays_apart(const kerf_pair *pair, const kerf_course *a, const kerf_course *b, double time,
                           double travel) {
    kerf_vec3 axis = vec3_widen(pair->axis);
    if (!vec3_is_zero(axis)) {
        /* Moving across the axis, or away along it, closes nothing. */
        kerf_vec3 offset = vec3_sub(b->center, a->center), path = vec3_scale(vec3_sub(b->velocity, a->velocity), time);
        double closed = real_max(-vec3_dot(path, axis), 0) - vec3_dot(vec3_sub(offset, vec3_widen(pair->offset)), axis);
        double turn_a = turned_by(a->rotation, pair->rotation_a) + vec3_length(a->spin) * time,
               turn_b = turned_by(b->rotation, pair->rotation_b) + vec3_length(b->spin) * time;
        if (closed + turn_a * a->spin_radius + turn_b * b->spin_radius < pair->slack) return true;
    }
    return travel < pair->slack && kerf_pair_drift(pair, a, b) + travel < pair->slack;
}
