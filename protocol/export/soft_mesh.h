/* A soft body's triangles in a glTF: its surface, and a tube around each segment of a rope or a frame. */
#ifndef KERF_EXPORT_SOFT_MESH_H
#define KERF_EXPORT_SOFT_MESH_H

#include "export/curve.h"
#include "export/glb.h"

/* Triangles that cuts made, with one look. */
typedef struct kerf_soft_lining {
    const char *look; /* a JSON object, or NULL */
    size_t material;  /* the caller's to set */
} kerf_soft_lining;

/* What a description says of them. Its lists lie in an arena. */
typedef struct kerf_soft_form {
    size_t particle_count, triangle_count, segment_count;
    const uint32_t *triangles, *segments;
    const double *uvs; /* or NULL */
    double thickness;
    kerf_soft_lining *linings;
    size_t lining_count;
    uint8_t *coats; /* for each triangle: 0, or 1 plus its lining */
} kerf_soft_form;

/* It leaves out what names a particle that there is not. */
kerf_soft_form kerf_soft_form_of(const kerf_value *description, size_t particle_count, kerf_arena *arena);
/* Of its mesh, roughly; 0 if there is nothing to draw. */
size_t kerf_soft_form_vertices(const kerf_soft_form *form);

/* Adds a mesh as the curve's key `last` has it, with a morph target for each earlier key from `first` on. Returns its
 * index. */
size_t kerf_glb_add_soft_mesh(kerf_glb *glb, const kerf_soft_form *form, const kerf_curve *curve, size_t first,
                              size_t last, const char *name, size_t material);

#endif
