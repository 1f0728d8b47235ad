/* Questions about where bodies are. None of them changes a later result.
 *
 * Each writes the nearest `capacity` hits to `hits`, nearest first and one for each body, and their number to `*count`.
 * Equal hits are in order of id. A small capacity makes a query faster. Any number of threads may query a world while
 * none of them changes it. */
#ifndef KERF_QUERY_H
#define KERF_QUERY_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_QUERY_DISTANCE 1e11 /* metres: further than across any world */

typedef struct kerf_query_filter {
    uint32_t layers; /* only bodies in one of these are found. Default: all */
    kerf_id ignore;  /* a body to leave out. Default: 0, none */
    bool sensors;    /* whether sensors are found too. Default: false */
} kerf_query_filter;

typedef struct kerf_query_hit {
    kerf_id body;
    const char *part; /* the name of the compound's part, or NULL; it holds until the world next changes */
    kerf_vec3 point;  /* on the body, in the world */
    kerf_vec3 normal; /* out of the body, of unit length */
    double distance;  /* metres travelled; 0 for what overlaps from the start */
    double depth;     /* metres by which a shape overlaps from the start; the deepest comes first */
} kerf_query_hit;

typedef struct kerf_ray_def {
    kerf_vec3 origin;
    kerf_vec3 direction; /* need not have unit length */
    double max_distance; /* metres. Default: KERF_MAX_QUERY_DISTANCE, which any larger value stands for */
    kerf_query_filter filter;
} kerf_ray_def;

kerf_ray_def kerf_ray_def_default(void);

/* Rays meet the true surface, and level geometry from either side. One that starts inside a solid hits it at its
 * origin, with a distance of 0 and a normal against its direction. */
kerf_status kerf_world_raycast(const kerf_world *world, const kerf_ray_def *ray, kerf_query_hit *hits, size_t capacity,
                               size_t *count, kerf_error *error);

typedef struct kerf_sweep_def {
    const kerf_shape *shape; /* any but level geometry */
    kerf_vec3 position;      /* where it starts */
    kerf_quat rotation;
    kerf_vec3 direction;
    double max_distance; /* as a ray's */
    kerf_query_filter filter;
} kerf_sweep_def;

kerf_sweep_def kerf_sweep_def_default(void);

/* Moves a shape along a line, without turning it. Sweeps and overlaps see what collisions see: a concave mesh is the
 * convex hulls that stand in for it. */
kerf_status kerf_world_sweep(const kerf_world *world, const kerf_sweep_def *sweep, kerf_query_hit *hits,
                             size_t capacity, size_t *count, kerf_error *error);

typedef struct kerf_overlap_def {
    const kerf_shape *shape; /* any but level geometry */
    kerf_vec3 position;
    kerf_quat rotation;
    kerf_query_filter filter;
} kerf_overlap_def;

kerf_overlap_def kerf_overlap_def_default(void);

/* Finds the bodies that a shape overlaps. A hit's normal and depth are the way out of its deepest overlap. */
kerf_status kerf_world_overlap(const kerf_world *world, const kerf_overlap_def *overlap, kerf_query_hit *hits,
                               size_t capacity, size_t *count, kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
