/* A shape as a game draws it: with UVs, in groups of one material, and tied to the model that it was cut from. */
#ifndef KERF_DRAWING_H
#define KERF_DRAWING_H

#include "kerf/shape.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kerf_model_type {
    KERF_MODEL_MESH,
    KERF_MODEL_BOX,
    KERF_MODEL_SPHERE,
    KERF_MODEL_CAPSULE,
    KERF_MODEL_CYLINDER
} kerf_model_type;

/* The bounds of a part before any cut, in the body's frame: where a solid texture belongs. */
typedef struct kerf_drawing_model {
    kerf_model_type type;
    kerf_vec3 center, size; /* full lengths, along its own axes */
    kerf_quat rotation;
} kerf_drawing_model;

/* A run of triangles: what is left of one part's own surface, with its patches; or one flat cap of it. */
typedef struct kerf_drawing_group {
    size_t first_triangle, triangle_count;
    const char *part;              /* its name, or NULL */
    const kerf_material *material; /* the part's; NULL for the body's own */
    bool cap;
    /* Of a cap, between its normal and its material's `axis`: 0 for a cut across the axis, and π/2 for one along it. */
    double angle;
    bool uvs_from_top; /* as kerf_mesh_def has it; false for the UVs that Kerf makes */
    kerf_drawing_model model;
} kerf_drawing_group;

/* A vertex is repeated where UVs or groups meet, so the triangles are closed by position, not by index. */
typedef struct kerf_drawing {
    kerf_vec3 *vertices; /* in the body's frame */
    double *uvs;         /* u and v for each vertex, to seven decimals */
    size_t vertex_count;
    uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    uint32_t *sources;   /* as kerf_surface has them */
    /* Three for each triangle with a source: each corner as weights of the source's three corners. Where their
     * determinant is negative, the triangle faces away from its source. */
    kerf_vec3 *barycentrics;
    size_t triangle_count;
    kerf_drawing_group *groups; /* in the triangles' order; each part's caps follow the rest of it */
    size_t group_count;
} kerf_drawing;

/* `material` is the body's, or NULL for the default. The groups point into the shape, and hold as long as it does.
 * Free the result with kerf_drawing_free, which allows NULL. */
kerf_drawing *kerf_shape_drawing(const kerf_shape *shape, const kerf_material *material);
void kerf_drawing_free(kerf_drawing *drawing);

#ifdef __cplusplus
}
#endif

#endif
