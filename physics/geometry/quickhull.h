/* The convex hull of points, as triangles, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
 * The points are stretched to fill a cube and rounded to integers, so every test is exact and slivers are no harder
 * than balls. */
#ifndef KERF_GEOMETRY_QUICKHULL_H
#define KERF_GEOMETRY_QUICKHULL_H

#include "geometry/mesh.h"

/* Points, with a box around them that lies along their long, middle and thin directions. */
typedef struct kerf_cloud {
    const kerf_vec3 *points;
    uint32_t count;
    uint32_t corners[4]; /* four of them, far apart */
    mat3 axes;
    kerf_vec3 middle; /* from the first corner, along the axes */
    kerf_vec3 size;
} kerf_cloud;

/* Needs at least one point. */
kerf_cloud kerf_cloud_measure(const kerf_vec3 *points, size_t count);

/* A flat cloud has no hull. */
static inline bool cloud_is_flat(const kerf_cloud *cloud) {
    return !(real_min(cloud->size.y, cloud->size.z) > 1e-7 * cloud->size.x + 1e-30);
}

typedef struct kerf_facet {
    uint32_t corners[3];    /* indices of points, counter-clockwise from outside */
    uint32_t neighbours[3]; /* across the edge from each corner to the next */
    kerf_vec3 normal;       /* twice the area long, and sound even for a sliver */
} kerf_facet;

typedef struct kerf_polytope {
    kerf_facet *facets;
    uint32_t facet_count;
    double volume;
} kerf_polytope;

/* Takes in the furthest point first, until it has `max_vertices` (at least 4) or none is further out than `tolerance`,
 * a fraction of the cloud's size in that direction. */
kerf_polytope kerf_quickhull(const kerf_cloud *cloud, uint32_t max_vertices, double tolerance, kerf_arena *arena);

#endif
