#include "soft/topology/elements.h"

#include "base/memory.h"

#include <string.h>

static double size_at_rest(const kerf_soft_body *body, size_t element, double (*size)(const kerf_vec3 *, uint32_t)) {
    kerf_vec3 points[4] = {0};
    uint32_t order = kerf_soft_order(body);
    const uint32_t *corners = kerf_soft_element(body, element);
    for (uint32_t k = 0; k < order; k++) points[k] = vec3_widen(body->particles.items[corners[k]].rest);
    return fabs(size(points, order));
}

double kerf_soft_measure(const kerf_soft_body *body) {
    double sum = 0;
    for (size_t i = 0; i < kerf_soft_element_count(body); i++) sum += size_at_rest(body, i, kerf_simplex_measure);
    return sum;
}

double kerf_soft_grain(const kerf_soft_body *body) {
    size_t count = kerf_soft_element_count(body);
    double mean = 0;
    for (size_t i = 0; i < count; i++) mean += size_at_rest(body, i, kerf_simplex_altitude) / (double)count;
    return mean;
}

void kerf_soft_spread_mass(kerf_soft_body *body, double mass) {
    uint32_t order = kerf_soft_order(body);
    double *shares = KERF_NEW(double, body->particles.count), total = 0;
    for (size_t i = 0; i < kerf_soft_element_count(body); i++) {
        double size = size_at_rest(body, i, kerf_simplex_measure);
        for (uint32_t k = 0; k < order; k++) shares[kerf_soft_element(body, i)[k]] += size;
        total += order * size;
    }
    for (size_t i = 0; i < body->particles.count; i++) {
        double share = total > 0 ? shares[i] / total : 1 / (double)body->particles.count;
        body->particles.items[i].mass = (float)real_max(mass * share, KERF_LEAST_PARTICLE_MASS);
    }
    free(shares);
}

void kerf_soft_set_triangles(kerf_soft_body *body, const uint32_t *corners, size_t count) {
    kerf_array_resize(body->triangles, count);
    if (count) memcpy(body->triangles.items, corners, count * sizeof *body->triangles.items);
}

void kerf_soft_copy_arrays(kerf_soft_body *copy, const kerf_soft_body *body) {
    KERF_SOFT_COPY(copy->particles, body->particles);
    KERF_SOFT_COPY(copy->holds, body->holds);
    KERF_SOFT_COPY(copy->segments, body->segments);
    KERF_SOFT_COPY(copy->triangles, body->triangles);
    KERF_SOFT_COPY(copy->tetrahedra, body->tetrahedra);
    KERF_SOFT_COPY(copy->caps, body->caps);
}

void kerf_soft_free_arrays(kerf_soft_body *body) {
    kerf_array_free(body->particles);
    kerf_array_free(body->holds);
    kerf_array_free(body->segments);
    kerf_array_free(body->triangles);
    kerf_array_free(body->tetrahedra);
    kerf_array_free(body->caps);
}
