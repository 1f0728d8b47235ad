/* Gives a surface an inside: patches its holes or, if it is a sheet, gives it a thickness. */
#ifndef KERF_GEOMETRY_MEND_H
#define KERF_GEOMETRY_MEND_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

typedef struct kerf_mending {
    double hair, thickness;
    bool only_sheets; /* the thickness is the caller's own, and no hole is to be patched */
} kerf_mending;

/* Leaves the shell closed, though perhaps inside out. Returns false if it has no area to speak of. */
bool kerf_mend_shell(kerf_mesh *shell, kerf_mending how, kerf_repairs *repairs, kerf_arena *arena);

#endif
