/* Splits the cells whose hulls cover up what has been carved out of them. */
#ifndef KERF_CUTTING_WOUNDS_H
#define KERF_CUTTING_WOUNDS_H

#include "geometry/decompose.h"

/* The empty room that a hull may have in a solid: a dent, but not a doorway in a wall, however large the wall. */
double kerf_harmless_excess(const kerf_fragment *solid);

/* The same for a wound that things could fall into or through, which is judged by its own volume; else HUGE_VAL. */
double kerf_gaping_excess(const kerf_mesh *tool, double removed, kerf_bounds solid);

typedef struct kerf_wound_care {
    kerf_bounds where; /* cells elsewhere are left alone */
    double allowed;    /* excess */
    size_t cell_limit, splits;
    bool evenly; /* a curved wall is only ever halved: that opens it soonest, though nothing would fit it closely */
} kerf_wound_care;

/* Counts `care->splits` down. */
void kerf_open_wounds(kerf_cells *cells, const kerf_fragment *solid, kerf_wound_care *care, double hair,
                      kerf_arena *scratch);

#endif
