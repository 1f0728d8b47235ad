/* Gives a surface an inside: patches its holes or, if it is a sheet, gives it a thickness. */
#ifndef KERF_GEOMETRY_MEND_H
#define KERF_GEOMETRY_MEND_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

typedef struct kerf_mending {
    double hair, size; /* the model's */
    double thickness;  /* kerf_mesh_def's */
} kerf_mending;

typedef struct kerf_mended {
    kerf_mesh *items; /* closed, though perhaps inside out */
    uint32_t count;   /* 0 if it has no area to speak of */
    bool sheets;      /* there is one for each that met in the surface */
} kerf_mended;

/* The result may be `shell` itself. */
kerf_mended kerf_mend_shell(kerf_mesh *shell, kerf_mending how, kerf_repairs *repairs, kerf_arena *arena);

#endif
